#include "wrap/Mirror.h"
#include "base/Paths.h"
#include "wrap/Includes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace fs = sys::fs;

namespace ie {
namespace {

/// Makes each directory on the way to `path` a real one under `root`. Through
/// a link, `..` would lead out of the mirror.
std::error_code openWayTo(StringRef path, const std::string &root) {
  for (; !path.empty(); path = sys::path::parent_path(path)) {
    SmallString<256> real;
    if (fs::real_path(path, real) || !fs::is_directory(real))
      continue;
    if (const auto error = fs::create_directories(root + real))
      return error;
  }
  return {};
}

/// Links whatever `path` has and its mirror lacks, and so on downwards.
std::error_code linkEntries(const std::string &path, const std::string &root) {
  std::error_code error;
  for (fs::directory_iterator entry(root + path, error, false), end;
       !error && entry != end; entry.increment(error))
    if (fs::get_file_type(entry->path(), false) ==
        fs::file_type::directory_file)
      if (const auto failure =
              linkEntries(entry->path().substr(root.size()), root))
        return failure;

  // An ancestor that may be entered but not listed has nothing to offer.
  std::error_code unlisted;
  for (fs::directory_iterator entry(path.empty() ? "/" : path, unlisted, false),
       end;
       !error && !unlisted && entry != end; entry.increment(unlisted)) {
    std::string target = entry->path();
    SmallString<256> real;
    if (entry->type() == fs::file_type::symlink_file &&
        !fs::real_path(target, real))
      target = root + real.str().str();
    error = fs::create_link(target, root + entry->path());
    if (error == std::errc::file_exists)
      error.clear();
  }
  return error;
}

} // namespace

Mirror::~Mirror() {
  if (!directory.empty())
    (void)fs::remove_directories(directory);
}

Error Mirror::create(const Invocation &invocation) {
  SmallString<256> path;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, path);
  std::string command = invocation.directory;
  for (const Argument &source : invocation.all(Role::Source))
    command += " " + source.value;
  const std::string name =
      invocation.absolute(path) + "/ie-wrap-" + utohexstr(xxh3_64bits(command));
  for (unsigned attempt = 0;; ++attempt) {
    const std::string candidate = name + "-" + utostr(attempt);
    const std::error_code error = fs::create_directory(
        candidate, /*IgnoreExisting=*/false, fs::owner_all);
    if (!error)
      directory = candidate;
    if (error != std::errc::file_exists)
      return error ? createFileError(candidate, error) : Error::success();
  }
}

bool Mirror::has(StringRef name) const { return fs::exists(scratch(name)); }

std::error_code Mirror::redirectIncludesOf(const std::string &file) const {
  const std::string real = realPath("/", file), copy = root() + real,
                    text = textOf(fs::exists(copy) ? copy : real),
                    redirected = withAbsoluteIncludesUnder(root(), text);
  if (redirected == text)
    return {};
  return errorToErrorCode(writeToOutput(copy, [&](raw_ostream &out) {
    out << redirected;
    return Error::success();
  }));
}

std::error_code Mirror::keepTimeOf(const std::string &file) const {
  const std::string real = realPath("/", file);
  int copy = -1;
  fs::file_status status;
  if (fs::status(real, status) || fs::openFileForRead(root() + real, copy))
    return {};
  const std::error_code error = fs::setLastAccessAndModificationTime(
      copy, status.getLastModificationTime());
  (void)fs::closeFile(copy);
  return error;
}

Error Mirror::complete(const Invocation &invocation,
                       ArrayRef<std::string> files) {
  for (const std::string &library : invocation.libraryDirectories())
    if (fs::is_directory(root() + library))
      editedLibraries.push_back(library);

  std::vector<std::string> ways = files;
  for (const Argument &searched : invocation.arguments)
    if (searchesEditedLibrary(invocation, searched))
      ways.push_back(invocation.absolute(searched.value));
  ways.push_back(invocation.directory);
  for (const std::string &searched : invocation.userDirectories())
    ways.push_back(invocation.absolute(searched));

  SmallString<256> current;
  std::error_code error = fs::real_path(invocation.directory, current);
  for (const std::string &way : ways)
    if (!error)
      error = openWayTo(way, root());
  for (const std::string &file : files)
    if (!error && !(error = redirectIncludesOf(file)))
      error = keepTimeOf(file);
  if (!error)
    error = linkEntries("", root());
  if (!error)
    error = fs::create_link(root() + current, scratch("current"));
  return error ? createFileError(directory, error) : Error::success();
}

bool Mirror::searchesEditedLibrary(const Invocation &invocation,
                                   const Argument &argument) const {
  return (argument.option == "-isystem" || argument.option == "-I") &&
         any_of(editedLibraries, [&](const std::string &library) {
           return fs::equivalent(invocation.absolute(argument.value), library);
         });
}

/// Relative and absolute paths get different prefixes, to be told apart again.
std::string Mirror::mirrored(StringRef path) const {
  return (sys::path::is_absolute(path) ? root() : scratch("current/")) +
         path.str();
}

std::string Mirror::withUsersNames(StringRef message) const {
  std::string text = message.str();
  for (const std::string &prefix : {mirrored(""), root()})
    for (size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;)
      text.erase(at, prefix.size());
  return text;
}

Words Mirror::redirect(const Invocation &invocation,
                       StringRef runtimeIncludes) const {
  Invocation redirected = invocation.preprocessingAgain();
  Words added = {"-isystem", runtimeIncludes.str(),
                 "-ffile-prefix-map=" + mirrored("") + "=",
                 "-ffile-prefix-map=" + root() + "="};
  for (Argument &argument : redirected.arguments) {
    const std::string path = mirrored(argument.value);
    if (argument.role == Role::Source && fs::is_regular_file(path))
      argument.words.back() = path;
    else if ((argument.role == Role::UserDirectory ||
              argument.role == Role::ForcedInclude ||
              searchesEditedLibrary(invocation, argument)) &&
             fs::exists(path))
      argument.words = {argument.option, path};
    else if (argument.role == Role::PrefixMap) // Maps do not compose.
      added.push_back(argument.option + path);
  }
  // A prefix map would make Clang tidy the dots out of __FILE__.
  if (has(sameCompilerName) && !invocation.has(Role::PrefixMap))
    added.emplace_back("-fno-file-reproducible");
  // GCC would follow a system header's link, and seek its neighbours there.
  if (has(gccName) && !editedLibraries.empty())
    added.emplace_back("-fno-canonical-system-headers");
  // Link-time optimisation does not carry that header's weak declarations.
  if (has(noCxxLibraryName) && !invocation.hasOptionLike({"-flto"}))
    added.emplace_back("-DIE_NEEDS_NO_CXX_LIBRARY");

  Words environment, searched = searchPathOfEnvironment();
  const Words editable = invocation.userDirectories();
  for (std::string &each : searched)
    each = is_contained(editable, each) ? mirrored(each) : each;
  if (!searched.empty() || invocation.writesRecord())
    environment = {"env", "-uDEPENDENCIES_OUTPUT", "-uSUNPRO_DEPENDENCIES",
                   "CPATH=" + join(searched, ":")};
  return environment +
         redirected.commandWithout({Role::Dependencies, Role::Record}) + added;
}

} // namespace ie
