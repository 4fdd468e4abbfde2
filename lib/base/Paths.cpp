#include "base/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {

std::string absolutePath(StringRef base, StringRef path) {
  SmallString<256> result = sys::path::is_absolute(path) ? "" : base;
  sys::path::append(result, path);
  sys::path::remove_dots(result);
  return result.str().str();
}

std::string currentDirectory() {
  SmallString<256> directory;
  return sys::fs::current_path(directory) ? "." : directory.str().str();
}

std::string realPath(StringRef directory, StringRef path) {
  const std::string whole = absolutePath(directory, path);
  SmallString<256> real;
  if (!sys::fs::real_path(whole, real))
    return real.str().str();
  real = realPath(directory, sys::path::parent_path(whole));
  sys::path::append(real, sys::path::filename(whole));
  sys::path::remove_dots(real, /*remove_dot_dot=*/true);
  return real.str().str();
}

Expected<std::string> readFile(StringRef path) {
  const auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

std::string textOf(const std::string &path) {
  return expectedToStdOptional(readFile(path)).value_or("");
}

Expected<std::vector<std::string>> jsonFilesIn(StringRef directory) {
  std::vector<std::string> files;
  std::error_code error;
  for (sys::fs::directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error))
    if (sys::path::extension(entry->path()) == ".json")
      files.push_back(entry->path());
  if (error)
    return createFileError(directory, error);
  sort(files);
  return files;
}

} // namespace ie
