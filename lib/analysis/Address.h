// The one model of addresses: how an expression's address follows from its
// operands'. Whatever walks an address walks it by these steps.
#pragma once

#include "clang/AST/Expr.h"

namespace ie {

/// What an lvalue denotes, or what a pointer points to, in terms of `base`.
struct Step {
  enum class Kind {
    Unknown,    ///< Any form that is not listed here.
    Temporary,  ///< An object without a name; `base`, if any, is its value.
    Allocation, ///< The result of `new`.
    Null,
    Variable,
    This,
    Member,    ///< Part of the object `base`, or of what it points to.
    Element,   ///< `base[other]`, of an array.
    Subscript, ///< `base[other]`, of a pointer.
    Pointee,   ///< `*base`
    AddressOf, ///< `&base`
    Decayed,   ///< The first element of the array `base`.
    Loaded,    ///< The value in the lvalue `base`.
    Changed,   ///< The lvalue `base`, assigned or stepped, or its value.
    Offset,    ///< The pointer `base`, moved.
    Same,      ///< `base` itself, or a base class in it.
    Recast,    ///< `base` as another type, which may reach past its own.
    Choice,    ///< `base` or `other`.
    Call,      ///< Whatever a call or a construction gives.
  };
  Kind kind = Kind::Unknown;
  const clang::Expr *base = nullptr, *other = nullptr;
  const clang::VarDecl *variable = nullptr;
  /// Null for a part of a complex number.
  const clang::FieldDecl *field = nullptr;
  bool isArrow = false;

  /// True if the lvalue lies inside the lvalue `base`.
  bool staysInside() const {
    return kind == Kind::Element ||
           (kind == Kind::Member && !isArrow &&
            !(field && field->getType()->isReferenceType()));
  }
};
Step stepOf(const clang::Expr &expr);

/// `expr` without parentheses and the nodes that only manage temporaries.
const clang::Expr &bare(const clang::Expr &expr);

/// The expression as the user wrote it, before any conversion.
const clang::Expr &spelled(const clang::Expr &expr);

/// True if `expr` calls a conversion operator, which its text alone would not.
bool isUserConversion(const clang::Expr &expr);

/// The outermost lvalue that `lvalue` lies inside, as `a` is for `a.b[i].c`.
const clang::Expr &wholeObjectOf(const clang::Expr &lvalue);

/// True if the lvalue is spelled through a member of a union, or of a record
/// that is `may_alias`. Any type may then have stored its bytes.
bool isPunned(const clang::Expr &lvalue);

/// True if a member is less aligned than its type, by the record's layout.
bool isPacked(const clang::FieldDecl &field);
bool isPacked(const clang::Expr &lvalue);

/// True for an array at the end of a record, which programs run past.
bool mayBeFlexible(const clang::FieldDecl &field);

/// The `base` and `index` of `base[index]`, where elements are adjacent.
std::pair<const clang::Expr *, const clang::Expr *>
asSubscript(const clang::Expr &element);

} // namespace ie
