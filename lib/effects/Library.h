// What is known of the standard library, Eigen and the C library by contract.
// Their bodies hide what they touch behind pointers, so their signatures speak.
#ifndef IE_EFFECTS_LIBRARY_H
#define IE_EFFECTS_LIBRARY_H

#include "clang/AST/Decl.h"

namespace ie {

/// True for a declaration in `std`, its implementation, or `Eigen`.
bool isLibrary(const clang::Decl &decl);

/// A library function that only finds an object or a size, such as `v[i]` or
/// `++it`, and touches no element.
bool isAccessor(const clang::FunctionDecl &function);

enum class Holding {
  Itself, ///< Has no pointers: all its data lies inside it.
  Owns,   ///< A library container, whose storage no other object shares.
  Views,  ///< May point anywhere.
};
Holding holdingOf(clang::QualType type);

/// True for a library container or view whose data is all in `data()[0,
/// size())`.
bool isContiguous(clang::QualType type);

/// True for a library container or view whose elements may lie apart.
bool isSegmented(clang::QualType type);

enum class External {
  Unknown,
  Pure,
  TouchesArguments, ///< Only what its pointer arguments point to.
  AsksThread,
  Synchronises,
};
/// For a function without a body.
External externalBehaviour(const clang::FunctionDecl &function);

/// Accesses of different classes never overlap. The empty class overlaps any;
/// `noAliasClass` none that we scatter to or gather from.
std::string aliasClassOf(clang::QualType type, const clang::ASTContext &ast);
constexpr llvm::StringLiteral noAliasClass = "pointer";

/// The alias class of what a pointer, container or view leads to.
std::string elementClassOf(clang::QualType type, const clang::ASTContext &ast);

} // namespace ie

#endif
