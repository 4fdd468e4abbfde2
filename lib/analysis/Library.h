// What is known of the standard libraries, OpenMP and Eigen by contract, from
// the table in Library.def. Their bodies hide what they touch behind pointers,
// so their signatures speak.
#pragma once

#include "clang/AST/Decl.h"

namespace ie {

/// True for a declaration in the standard library's or Eigen's own headers. A
/// user's specialisation in their namespaces is not one.
bool isLibrary(const clang::Decl &decl);
/// The declaration that has the body, unless that is the library's. Null gives
/// null.
const clang::FunctionDecl *
usersDefinitionOf(const clang::FunctionDecl *function);

/// That argument of a class template's instance; null if it is no type.
clang::QualType typeArgument(clang::QualType type, unsigned position);

/// True for the library class of that qualified name, or an instance of it.
bool isLibraryClass(clang::QualType type, llvm::StringRef name);

enum class Behaviour {
  Unknown,
  Pure,
  Allocates,        ///< Gives a block that nothing else points into.
  TouchesArguments, ///< Only what its pointer arguments point to.
  Outputs,          ///< That too, and each call shows outside the program.
  AsksThread,
  Synchronises,
  SetsLock,
  UnsetsLock,
  StartsThread,
  Minimum, ///< Gives one of its two arguments; the first on a tie.
  Maximum,
  RealMinimum, ///< As fmin does.
  RealMaximum,
  GivesArgument, ///< Or its address.
  Locates, ///< Finds an element or a size, if its argument is a listed class.
};
Behaviour behaviourOf(const clang::FunctionDecl &function);

inline bool isAllocator(const clang::FunctionDecl &function) {
  return behaviourOf(function) == Behaviour::Allocates;
}

/// A library function that only finds an object or a size, such as `v[i]` or
/// `++it`, and touches no element.
bool isAccessor(const clang::FunctionDecl &function);

enum class Holding {
  Itself, ///< Has no pointers: all its data lies inside it.
  Owns,   ///< A library container, whose storage no other object shares.
  Views,  ///< May point anywhere.
};
Holding holdingOf(clang::QualType type);

/// True for a library iterator.
bool isCursor(clang::QualType type);

/// True for a library container or view whose data is all in `data()[0,
/// size())`.
bool isContiguous(clang::QualType type);

/// True for a library container or view whose elements may lie apart.
bool isSegmented(clang::QualType type);

/// True for a container whose elements lie in no other object of the program.
bool ownsHeapMemory(clang::QualType type);

/// What a pointer, or a listed container, view or iterator, leads to at last;
/// null if that may be several things, or pointers.
clang::QualType elementTypeOf(clang::QualType type);

} // namespace ie
