#include "summary/Cache.h"
#include "summary/Json.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ie {

SummaryCache::SummaryCache(std::string directory)
    : directory(std::move(directory)) {
  sys::fs::file_status tool;
  if (!this->directory.empty() &&
      !sys::fs::create_directories(this->directory) &&
      !sys::fs::status(sys::fs::getMainExecutable("", nullptr), tool))
    toolStamp = std::to_string(
        tool.getLastModificationTime().time_since_epoch().count());
}

std::string SummaryCache::pathFor(const Command &command) const {
  std::vector<std::string> parts = {toolStamp, command.directory, command.file,
                                    command.sameCompiler ? "same" : "other"};
  append_range(parts, command.flags);
  return directory + "/" +
         utohexstr(xxh3_64bits(join(parts, StringRef("\0", 1)))) + ".json";
}

bool SummaryCache::isUnchanged(const InputFile &input) {
  const std::lock_guard lock(hashesMutex);
  const auto [entry, isNew] = hashes.try_emplace(input.path);
  if (isNew)
    if (const auto text = MemoryBuffer::getFile(input.path))
      entry->second = xxh3_64bits((*text)->getBuffer());
  return entry->second == input.hash;
}

std::optional<Summary> SummaryCache::load(const std::string &path) {
  const auto text = MemoryBuffer::getFile(path);
  std::optional<Summary> summary =
      text ? readSummary((*text)->getBuffer()) : std::nullopt;
  if (summary && all_of(summary->inputs, [&](const InputFile &input) {
        return isUnchanged(input);
      }))
    return summary;
  return std::nullopt;
}

std::optional<Expected<Summary>> SummaryCache::get(const Command &command,
                                                   Maker make, bool mayWait) {
  if (toolStamp.empty())
    return make(command);
  const std::string path = pathFor(command);
  if (std::optional<Summary> kept = load(path))
    return std::move(*kept);

  // The lock only spares work, and ends with its process. Readers need none,
  // since a summary is renamed into place.
  int lock = -1;
  if (sys::fs::openFileForWrite(path + ".lock", lock, sys::fs::CD_OpenAlways))
    return make(command);
  const auto unlock = make_scope_exit(
      [&] { consumeError(errorCodeToError(sys::fs::closeFile(lock))); });
  if ((mayWait ? sys::fs::lockFile(lock) : sys::fs::tryLockFile(lock)) &&
      !mayWait)
    return std::nullopt;
  if (std::optional<Summary> kept = load(path))
    return std::move(*kept);

  Expected<Summary> made = make(command);
  if (made)
    consumeError(writeToOutput(path, [&](raw_ostream &out) {
      out << writeSummary(*made);
      return Error::success();
    }));
  return made;
}

} // namespace ie
