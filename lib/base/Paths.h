// Paths as users and compilers spell them.
#pragma once

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ie {

std::string currentDirectory();
/// With no `.`, and with its links as they are.
std::string absolutePath(llvm::StringRef base, llvm::StringRef path);
/// With every link resolved, as far as the path exists.
std::string realPath(llvm::StringRef directory, llvm::StringRef path);

llvm::Expected<std::string> readFile(llvm::StringRef path);
/// Empty if it cannot be read.
std::string textOf(const std::string &path);
/// In order.
llvm::Expected<std::vector<std::string>> jsonFilesIn(llvm::StringRef directory);

} // namespace ie
