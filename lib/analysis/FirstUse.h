// Whether a piece of code can see a value that a variable had before it.
#pragma once

namespace clang {
class Stmt;
class VarDecl;
} // namespace clang

namespace ie {

/// True if every path through `code` assigns the variable before it names it
/// otherwise.
bool assignsBeforeUse(const clang::Stmt &code, const clang::VarDecl &variable);

} // namespace ie
