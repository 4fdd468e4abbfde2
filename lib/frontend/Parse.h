// Turns a compile command into a Unit.
#ifndef IE_FRONTEND_PARSE_H
#define IE_FRONTEND_PARSE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace ie {

struct Unit;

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
};

/// Calls `use` once, unless the unit has errors: the Error then holds Clang's
/// diagnostics. Prints nothing. `overlay` replaces files on disk.
llvm::Error parse(const Command &command, const FileTexts &overlay,
                  llvm::function_ref<void(const Unit &)> use);

} // namespace ie

#endif
