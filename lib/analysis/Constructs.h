// The allow-list of syntax: the statements, expressions and declarations whose
// every effect a Scan accounts for. A later Clang's new nodes are not on it.
#pragma once

#include <string>

namespace clang {
class Stmt;
} // namespace clang

namespace ie {

/// Clang's name for the part of this node that is not understood; empty if all
/// of it is. Its children are judged by themselves.
std::string unknownConstructIn(const clang::Stmt &stmt);

} // namespace ie
