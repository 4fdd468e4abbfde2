// What types say about which accesses can overlap.
#pragma once

#include "clang/AST/Decl.h"

namespace ie {

/// Calls `visit` with the type of each base and member, until it returns false.
bool allParts(const clang::RecordDecl &record,
              llvm::function_ref<bool(clang::QualType)> visit);

/// True if the class itself declares an `operator()`. False for null.
bool hasCallOperator(const clang::CXXRecordDecl *record);

/// True for a type with the attribute `may_alias`.
bool mayAlias(clang::QualType type);

/// Under the aliasing rules, accesses of different classes never overlap. The
/// empty class overlaps any.
std::string aliasClassOf(clang::QualType type, const clang::ASTContext &ast);
constexpr llvm::StringLiteral pointerClass = "pointer";
/// Of the world outside the program, which overlaps no memory.
constexpr llvm::StringLiteral outputClass = "output";

/// The alias class of what a pointer, container or view leads to.
std::string elementClassOf(clang::QualType type, const clang::ASTContext &ast);

} // namespace ie
