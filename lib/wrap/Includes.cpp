#include "wrap/Includes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace ie {
namespace {

/// A form's word stands somewhere, even if macros put its loop together.
bool mayHoldLoop(StringRef text) {
  const auto extendsWord = [](char c) { return isAlnum(c) || c == '_'; };
  static const std::set<StringRef> words = {
#define IE_FORM(name, word) word,
#include "Registry.def"
  };
  for (const StringRef word : words)
    for (size_t at = text.find(word); at != StringRef::npos;
         at = text.find(word, at + 1)) {
      const StringRef after = text.substr(at + word.size());
      if ((at == 0 || !extendsWord(text[at - 1])) && !after.starts_with(".h") &&
          (after.empty() || !extendsWord(after.front())))
        return true;
    }
  return false;
}

/// Calls that a unit must make itself, for anything in it to get a shim.
bool mayCallRemotely(StringRef text) {
  return any_of(
      ArrayRef<StringRef>{"shmem_", "MPI_Win", "MPI_Rget", "MPI_Accumulate"},
      [&](StringRef prefix) { return text.contains(prefix); });
}

bool isLibraryHeader(StringRef name) {
  return is_contained({"mpi.h", "mpio.h", "mpi_proto.h", "mpicxx.h", "shmem.h",
                       "shmem-compat.h"},
                      name);
}

/// Gives the `"` or `<` and the name, which is a part of `text`. Where a macro
/// names the header there is neither.
void forEachInclude(StringRef text, function_ref<void(char, StringRef)> visit) {
  for (size_t at = text.find('#'); at != StringRef::npos;
       at = text.find('#', at + 1)) {
    StringRef rest = text.substr(at + 1).ltrim(" \t");
    if (!rest.consume_front("include_next") && !rest.consume_front("include"))
      continue;
    rest = rest.ltrim(" \t");
    if (rest.consume_front("\""))
      visit('"', rest.split('"').first);
    else if (rest.consume_front("<"))
      visit('<', rest.split('>').first);
    else if (text.slice(text.rfind('\n', at) + 1, at).trim().empty())
      visit(0, "");
  }
}

class Scanner {
public:
  /// With `libraries`, it searches those too, and only for a parallel region.
  Scanner(const Invocation &invocation, const Words &libraries)
      : invocation(invocation), directories(libraries),
        readsLibraries(!libraries.empty()) {
    for (const std::string &directory : invocation.userDirectories())
      directories.push_back(invocation.absolute(directory));
  }

  UserFiles scan(StringRef source) {
    add(invocation.absolute(source));
    for (const Argument &forced : invocation.all(Role::ForcedInclude))
      include(forced.value, invocation.directory);
    for (const Argument &macro : invocation.all(Role::Preprocessor))
      found.mayHoldLoop |= macro.option == "-D" && mayHoldLoop(macro.value);
    for (size_t next = 0; next < found.paths.size(); ++next)
      read(std::string(found.paths[next]));
    return found;
  }

private:
  /// Pipes are left unread: their text is the compiler's.
  void add(const std::string &path) {
    sys::fs::file_status status;
    if (!sys::fs::status(path, status) && sys::fs::is_regular_file(status) &&
        seen.insert(status.getUniqueID()).second)
      found.paths.push_back(path);
  }

  /// Takes every match, so that the order of the search cannot matter.
  void include(StringRef name, StringRef beside) {
    if (sys::path::is_absolute(name)) {
      add(name.str());
      return;
    }
    if (!beside.empty())
      add((beside + "/" + name).str());
    if (searched.insert(name.str()).second)
      for (const std::string &directory : directories)
        add(directory + "/" + name.str());
  }

  void read(const std::string &path) {
    // Of Eigen's own loops, only the sparse ones are irregular.
    if (readsLibraries &&
        (found.mayHoldLoop || (StringRef(path).contains("Eigen/src/") &&
                               !StringRef(path).contains("/SparseCore/"))))
      return;
    const auto buffer = MemoryBuffer::getFile(path);
    if (!buffer)
      return;
    const StringRef text = (*buffer)->getBuffer();
    found.mayHoldLoop =
        found.mayHoldLoop ||
        (readsLibraries ? text.contains("omp parallel") : mayHoldLoop(text));
    // The libraries' own headers may be found as the user's.
    found.mayCallRemotely =
        found.mayCallRemotely ||
        (!isLibraryHeader(sys::path::filename(path)) && mayCallRemotely(text));
    forEachInclude(text, [&](char delimiter, StringRef name) {
      if (delimiter)
        include(name, delimiter == '"' ? sys::path::parent_path(path) : "");
      else if (!readsLibraries)
        found.mayHoldLoop = true;
    });
  }

  const Invocation &invocation;
  Words directories;
  const bool readsLibraries;
  UserFiles found;
  std::set<sys::fs::UniqueID> seen;
  std::set<std::string> searched;
};

} // namespace

UserFiles scanUserFiles(const Invocation &invocation, StringRef source) {
  return Scanner(invocation, {}).scan(source);
}

std::string withAbsoluteIncludesUnder(StringRef root, StringRef text) {
  std::string result;
  size_t copied = 0;
  forEachInclude(text, [&](char, StringRef name) {
    if (!sys::path::is_absolute(name) || !sys::fs::is_regular_file(name))
      return;
    const auto at = size_t(name.data() - text.data());
    if (!text.slice(text.rfind('\n', at) + 1, at)
             .ltrim(" \t\xef\xbb\xbf")
             .starts_with("#"))
      return;
    result += (text.slice(copied, at) + root).str();
    copied = at;
  });
  return result + text.substr(copied).str();
}

bool mayUseLibraryLoop(const Invocation &invocation, const Argument &source) {
  const Words libraries = invocation.libraryDirectories();
  return !libraries.empty() && StringRef(source.language).starts_with("c++") &&
         Scanner(invocation, libraries).scan(source.value).mayHoldLoop;
}

} // namespace ie
