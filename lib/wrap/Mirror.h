// GCC has no virtual file system, so the compiler reads rewritten files from a
// temporary mirror of the real one, in which all else is a symbolic link. Every
// #include then finds what it would have found, and options map the names back.
#pragma once

#include "command/Invocation.h"
#include "llvm/Support/Error.h"

namespace ie {

class Mirror {
public:
  /// What ie-rewrite leaves in the temporary directory: each rewritten file at
  /// its real path under the root; UnitResult::reliesOn, one a line; and each
  /// source's report.
  static constexpr const char *rootName = "root", *reliesOnName = "relies-on";
  static std::string reportName(size_t source) {
    return "report-" + std::to_string(source);
  }
  /// And an empty file for each of Command::sameCompiler, Command::isForGcc,
  /// UnitResult::needsNoCxxLibrary, and a header that sources dispute.
  static constexpr const char *sameCompilerName = "same-compiler",
                              *gccName = "gcc",
                              *noCxxLibraryName = "no-cxx-library",
                              *disputeName = "dispute";

  Mirror() = default;
  Mirror(const Mirror &) = delete;
  Mirror &operator=(const Mirror &) = delete;
  ~Mirror();

  /// Makes the temporary directory. One source gets one name, so that what
  /// records it (LTO, sanitizers, ccache, and Clang's OpenMP locations) sees
  /// the same in each build.
  llvm::Error create(const Invocation &invocation);

  /// A file beside the mirror, removed with it.
  std::string scratch(llvm::StringRef name) const {
    return directory + "/" + name.str();
  }
  std::string root() const { return scratch(rootName); }
  bool has(llvm::StringRef name) const;

  /// Adds the links. `files` are the user's files that the compiler will read.
  llvm::Error complete(const Invocation &invocation,
                       llvm::ArrayRef<std::string> files);

  /// A compiler's message, with the mirror's files under their own names.
  std::string withUsersNames(llvm::StringRef message) const;

  /// The command that reads from the mirror. It writes no record, and no
  /// dependency file.
  Words redirect(const Invocation &invocation,
                 llvm::StringRef runtimeIncludes) const;

private:
  std::error_code redirectIncludesOf(const std::string &file) const;
  /// Dates any copy of the file as the file is, for `__TIMESTAMP__`.
  std::error_code keepTimeOf(const std::string &file) const;
  std::string mirrored(llvm::StringRef path) const;
  bool searchesEditedLibrary(const Invocation &invocation,
                             const Argument &argument) const;

  std::string directory;
  Words editedLibraries; ///< Among Invocation::libraryDirectories.
};

} // namespace ie
