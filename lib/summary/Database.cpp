#include "summary/Database.h"
#include "base/JsonText.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace ie {
namespace {

/// As Clang's own reader splits it.
std::vector<std::string> wordsOf(const std::string &command) {
  const json::Value entries = json::Array{
      json::Object{{"directory", "/"}, {"file", "/"}, {"command", command}}};
  const std::string text = formatv("{0}", entries);
  std::string error;
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      text, error, clang::tooling::JSONCommandLineSyntax::Gnu);
  return database && !StringRef(command).trim().empty()
             ? database->getAllCompileCommands().front().CommandLine
             : std::vector<std::string>();
}

// That reader does not say which entry it dislikes.
Expected<DatabaseEntry> readEntry(const json::Value &value, StringRef base) {
  DatabaseEntry entry;
  std::string command;
  json::Path::Root root("entry");
  json::ObjectMapper fields(value, root);
  if (!fields || !fields.map("directory", entry.directory) ||
      !fields.map("file", entry.file) ||
      !fields.mapOptional("arguments", entry.arguments) ||
      !fields.mapOptional("command", command))
    return root.getError();
  if (entry.arguments.empty())
    entry.arguments = wordsOf(command);
  if (entry.arguments.empty())
    return createStringError("it has neither a command nor arguments");
  entry.directory = absolutePath(base, entry.directory);
  entry.file = absolutePath(entry.directory, entry.file);
  return entry;
}

} // namespace

Expected<std::vector<DatabaseEntry>> readDatabase(StringRef path) {
  SmallString<256> file = path;
  if (!file.str().ends_with_insensitive(".json") || sys::fs::is_directory(file))
    sys::path::append(file, "compile_commands.json");
  const auto text = MemoryBuffer::getFile(file);
  if (!text)
    return createFileError(file, text.getError());
  Expected<json::Value> document = parseJson((*text)->getBuffer());
  if (!document)
    return createFileError(file, document.takeError());
  const json::Array *values = document->getAsArray();
  if (!values)
    return createFileError(file,
                           createStringError("expected an array of entries"));

  SmallString<256> base = sys::path::parent_path(file);
  if (const std::error_code error = sys::fs::make_absolute(base))
    return createFileError(file, error);
  std::vector<DatabaseEntry> entries;
  std::set<std::tuple<std::string, std::string, std::vector<std::string>>> seen;
  for (const auto &[index, value] : enumerate(*values)) {
    Expected<DatabaseEntry> entry = readEntry(value, base);
    if (!entry)
      return createStringError(formatv("'{0}': entry {1}: {2}: {3}", file,
                                       index + 1, toString(entry.takeError()),
                                       value));
    if (seen.emplace(entry->directory, entry->file, entry->arguments).second)
      entries.push_back(std::move(*entry));
  }
  return entries;
}

} // namespace ie
