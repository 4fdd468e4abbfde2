#include "rewrite/Outputs.h"
#include "report/Formats.h"
#include "wrap/Includes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
namespace fs = sys::fs;

namespace ie {
namespace {

bool isUnder(StringRef path, StringRef directory) {
  return directory == "/" ||
         (path.consume_front(directory) && path.starts_with("/"));
}

std::error_code write(StringRef path, StringRef text) {
  std::error_code error;
  raw_fd_ostream out(path, error);
  if (error)
    return error;
  out << text;
  out.flush();
  error = out.error();
  out.clear_error();
  return error;
}

/// Files written beside their destinations, and removed unless committed.
class Drafts {
public:
  Drafts() = default;
  Drafts(const Drafts &) = delete;
  Drafts &operator=(const Drafts &) = delete;
  ~Drafts() {
    for (const auto &[destination, draft] : drafts)
      (void)fs::remove(draft);
  }

  std::error_code add(const std::string &destination, StringRef text) {
    SmallString<256> draft;
    if (const auto error =
            fs::create_directories(sys::path::parent_path(destination)))
      return error;
    if (const auto error = fs::createUniqueFile(destination + ".%%%%%%", draft))
      return error;
    sys::RemoveFileOnSignal(draft);
    drafts[destination] = draft.str();
    return write(draft, text);
  }

  Error commit() {
    for (const auto &[destination, draft] : drafts)
      if (const auto error = fs::rename(draft, destination))
        return createFileError(destination, error);
    return Error::success();
  }

private:
  std::map<std::string, std::string> drafts;
};

} // namespace

void warnOfStrayComments(StringRef tool, const UnitResult &result) {
  for (const Position &comment : result.strayComments)
    errs() << tool << ": warning: " << describe(comment)
           << ": this 'ie: off' is at no loop; put it before the pragma\n";
}

FileTexts editedFiles(ArrayRef<UnitResult> results) {
  FileTexts edited;
  for (const UnitResult &result : results)
    for (const auto &[path, text] : result.files)
      edited[realPath("/", path)] = text;
  return edited;
}

std::set<std::string> userFiles(ArrayRef<Input> inputs) {
  std::set<std::string> files;
  for (const Input &input : inputs)
    for (const std::string &path :
         scanUserFiles(input.invocation, input.source.value).paths)
      files.insert(realPath("/", path));
  return files;
}

Expected<FileTexts> layOut(StringRef directory, ArrayRef<Input> inputs,
                           const FileTexts &edited) {
  std::set<std::string> files;
  for (const Input &input : inputs)
    files.insert(input.realPath());
  for (const auto &[path, text] : edited)
    files.insert(path);
  if (files.empty())
    return FileTexts();

  // The first and the last in order have the least in common.
  StringRef first = *files.begin();
  while (!isUnder(*files.rbegin(), first))
    first = sys::path::parent_path(first);
  const std::string ancestor = first.str();
  files.merge(userFiles(inputs));

  FileTexts tree;
  for (const std::string &file : files) {
    if (!isUnder(file, ancestor))
      continue;
    Expected<std::string> text =
        edited.count(file) ? edited.at(file) : readFile(file);
    if (!text)
      return text.takeError();
    SmallString<256> path = directory;
    sys::path::append(path, file.substr(ancestor.size()));
    tree[path.str().str()] = std::move(*text);
  }
  return tree;
}

Error writeAll(const FileTexts &files, const std::set<std::string> &kept) {
  const std::string here = currentDirectory();
  const auto isStream = [](StringRef path) {
    return path == "-" || path.starts_with("/dev/std") ||
           (fs::exists(path) && !fs::is_regular_file(path));
  };
  for (const auto &[path, text] : files) {
    if (kept.count(realPath(here, path)))
      return createStringError(path + ": is an input; ie never edits in place");
    if (fs::is_directory(path))
      return createStringError(path + ": is a directory");
  }

  Drafts drafts;
  for (const auto &[path, text] : files)
    if (!isStream(path))
      if (const auto error = drafts.add(realPath(here, path), text))
        return createFileError(path, error);
  for (const auto &[path, text] : files)
    if (isStream(path))
      if (const auto error = write(path, text))
        return createFileError(path == "-" ? "standard output" : path, error);
  return drafts.commit();
}

} // namespace ie
