// A GCC or Clang command line, with the role of each argument.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ie {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words &more) {
  llvm::append_range(words, more);
  return words;
}

enum class Role {
  Source,     ///< A C or C++ file.
  Header,     ///< One to precompile.
  OtherInput, ///< An object, a library, standard input, another language.
  Output,
  Language,
  NoLink,        ///< Code is made, and not linked.
  NoCode,        ///< Preprocessing, checking, or a question to the compiler.
  UserDirectory, ///< Searched for headers that ie may edit.
  ForcedInclude,
  Preprocessor, ///< Any other macro or search option.
  Dependencies,
  Record,  ///< Writes down the command, or what the compiler saw of it.
  Profile, ///< Reads one.
  Modules, ///< Turns them on, for a unit that may use none.
  PrefixMap,
  Linker,
  AsWritten, ///< Asks for something that a rewrite would spoil.
  Other,
};

struct Argument {
  Role role;
  Words words;               ///< One word, or an option and its value.
  std::string option;        ///< As the table of options spells it.
  std::string value;         ///< Of the option, or the name of the input.
  std::string language = {}; ///< Of an input, as -x names it.

  bool isInput() const {
    return role == Role::Source || role == Role::Header ||
           role == Role::OtherInput;
  }
  bool isPreprocessed() const {
    return llvm::StringRef(language).ends_with("cpp-output");
  }
};

/// The elements of CPATH, in which an empty one is the current directory.
Words searchPathOfEnvironment();

struct Invocation {
  /// Reads `COMPILER ARGS...` and its response files. Relative paths start at
  /// `directory`.
  Invocation(llvm::ArrayRef<std::string> command, std::string directory);

  std::string directory;
  Words launchers; ///< Such as ccache.
  std::string compiler;
  std::vector<Argument> arguments;

  auto all(Role role) const {
    return llvm::make_filter_range(
        arguments, [role](const Argument &a) { return a.role == role; });
  }
  bool has(Role role) const { return !all(role).empty(); }
  bool has(llvm::StringRef option) const;

  /// Those whose headers ie may edit: of `-I`, `-iquote` and CPATH.
  Words userDirectories() const;
  /// The real paths that `-isystem` names, but for the compiler's own.
  Words libraryDirectories() const;

  bool hasOptionLike(llvm::ArrayRef<llvm::StringRef> prefixes) const;
  bool enablesOpenMP() const;
  /// True if the result is a program or a shared library.
  bool links() const;
  /// True if the compiler writes down what only the plain command can give.
  bool writesRecord() const;
  /// True if the linker itself is given one of these options.
  bool tellsLinker(llvm::ArrayRef<llvm::StringRef> options) const;
  /// The file that the command makes of its first source.
  std::string output() const;

  /// If every source is preprocessed, the same command with the preprocessor
  /// turned on again, as rewritten text needs, and no macro to expand twice.
  Invocation preprocessingAgain() const;

  std::string absolute(llvm::StringRef path) const;
  /// The arguments that have none of these roles.
  Words wordsWithout(llvm::ArrayRef<Role> roles) const;
  /// The whole command, but for the arguments with these roles.
  Words commandWithout(llvm::ArrayRef<Role> roles) const;
};

} // namespace ie
