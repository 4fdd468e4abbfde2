// Recognises a statement that combines an operand into one element.
#pragma once

#include "analysis/Address.h"

namespace ie {

/// Named as in <ie/scatter.h>.
enum class Operator {
  Add,
  Sub,
  Mul,
  And,
  Or,
  Xor,
  Min,
  Max,
  MinLatest,
  MaxLatest,
  FMin,
  FMax
};
llvm::StringRef nameOf(Operator op);
/// From `+` or `add`.
std::optional<Operator> operatorNamed(llvm::StringRef name);
/// For `+` and `+=` alike.
std::optional<Operator> operatorOf(clang::OverloadedOperatorKind op);

/// Updates of one family may be applied in any order.
inline Operator familyOf(Operator op) {
  return op == Operator::Sub ? Operator::Add : op;
}

/// True if a `reduction` clause with the operator `clause` suits such updates.
inline bool reducesAs(Operator update, Operator clause) {
  return familyOf(update) == clause ||
         (update >= Operator::Min && clause >= Operator::Min &&
          (size_t(update) - size_t(clause)) % 2 == 0);
}

struct Update {
  struct Term {
    Operator op;
    const clang::Expr *operand; ///< Null for 1.
  };

  const clang::Stmt *statement;
  /// The element, or with `isPointer` its address.
  const clang::Expr *element;
  bool isPointer = false;
  /// Several for `x = x + a - b`.
  llvm::SmallVector<Term, 1> terms;
  /// What the statement spells twice, and the executor evaluates once.
  llvm::SmallVector<const clang::Expr *, 2> repeated;

  /// An atomic that is not relaxed, and so orders other accesses too.
  bool isFence = false;

  /// The element's, where the expression has another.
  clang::QualType actualType = {};
  /// The text of `element` gives an object that holds the address.
  bool isInAtomicView = false;
  /// Gets 0 for the old value, which nothing uses: a variable, or the `return`.
  const clang::Stmt *result = nullptr;

  clang::QualType type() const {
    return !actualType.isNull() ? actualType
           : isPointer          ? element->getType()->getPointeeType()
                                : element->getType();
  }
};

/// `x op= v`, `x++`, `x = x op v`, and the spellings of a minimum or maximum.
std::optional<Update> matchUpdate(const clang::Stmt &statement,
                                  const clang::ASTContext &ast);

bool isComplex(clang::QualType type);

bool isSameExpression(const clang::Expr &a, const clang::Expr &b,
                      const clang::ASTContext &ast);

} // namespace ie
