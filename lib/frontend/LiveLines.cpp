#include "frontend/LiveLines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ie {
namespace {

/// Takes the rest of a C string from the front of `text`.
std::string takePath(StringRef &text) {
  std::string path;
  while (!text.empty() && !text.consume_front("\"")) {
    unsigned octal = 0;
    const bool isOctal =
        text.consume_front("\\") && !text.take_front(3).getAsInteger(8, octal);
    path += isOctal ? char(octal) : text.empty() ? '\\' : text.front();
    text = text.substr(isOctal ? 3 : 1);
  }
  return path;
}

} // namespace

// A line marker is `# NUMBER "PATH" FLAGS`, where the flag 3 marks a system
// header.
LiveLines::LiveLines(StringRef output, std::string directory)
    : directory(std::move(directory)) {
  std::set<unsigned> *file = nullptr;
  unsigned number = 0;
  for (const StringRef line : split(output, '\n')) {
    StringRef rest = line;
    if (rest.consume_front("# ") && !rest.consumeInteger(10, number) &&
        rest.consume_front(" \"")) {
      const std::string &key = keyOf(takePath(rest));
      file = &lines[key];
      if (rest.trim() == "1" && sys::fs::is_regular_file(key))
        userFiles.insert(key);
      continue;
    }
    if (file && !line.trim().empty())
      file->insert(number);
    ++number;
  }
}

const std::string &LiveLines::keyOf(StringRef path) const {
  const auto [entry, isNew] = keys.try_emplace(path, path.str());
  SmallString<256> absolute(path), real;
  sys::fs::make_absolute(directory, absolute);
  if (isNew && !sys::fs::real_path(absolute, real))
    entry->second = real.str();
  return entry->second;
}

bool LiveLines::hasLineBetween(StringRef path, unsigned above,
                               unsigned below) const {
  const auto file = lines.find(keyOf(path));
  return file != lines.end() &&
         file->second.upper_bound(above) !=
             file->second.lower_bound(std::max(below, above + 1));
}

} // namespace ie
