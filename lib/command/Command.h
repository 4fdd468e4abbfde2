// How one unit is compiled.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ie {

/// Text by the absolute path of the file that it stands in for.
using FileTexts = std::map<std::string, std::string>;

struct Command {
  std::string directory;
  std::string file; ///< As the command spells it.
  /// The user's options, without the compiler, the inputs and the output.
  std::vector<std::string> flags;
  /// The unit will be compiled by the Clang that we link.
  bool sameCompiler = false;
  /// Has the build's own compiler preprocess the unit. Empty if it is not
  /// known.
  std::vector<std::string> preprocessor = {};
  /// Real paths of system directories whose templates may be edited.
  std::vector<std::string> libraryDirectories = {};
  /// For edited text: what that compiler made of the conditions that choose a
  /// pragma, by their spelling.
  std::map<std::string, bool> pragmaChoices = {};
  bool isForGcc = false;
  /// Declarations that the build's compiler has built in, and Clang lacks.
  std::string prelude = {};
};

} // namespace ie
