// Recognises a statement that combines an operand into one element.
#ifndef IE_LOOPS_UPDATE_H
#define IE_LOOPS_UPDATE_H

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

  clang::QualType type() const {
    return isPointer ? element->getType()->getPointeeType()
                     : element->getType();
  }
};

/// `x op= v`, `x++`, `x = x op v`, and the spellings of a minimum or maximum.
std::optional<Update> matchUpdate(const clang::Stmt &statement,
                                  const clang::ASTContext &ast);

/// A `__sync` or `__atomic` builtin, or an update through `std::atomic_ref`.
/// The statement must discard the result.
/// `reference` is a variable of that class whose initializer may stand for it.
std::optional<Update>
matchAtomicCall(const clang::Stmt &statement, const clang::ASTContext &ast,
                const clang::VarDecl *reference = nullptr);

/// The type to which the original converts an operand and the executor would
/// not by itself; empty if there is none.
std::string conversionOf(const Update &update, const Update::Term &term,
                         const clang::ASTContext &ast);

enum class Arithmetic {
  Unsupported,
  Rounds, ///< An operand is wider than the element, so logging one rounds it.
  Exact,
};
/// Whether partial results in the element's type add up to the original's.
Arithmetic arithmeticOf(const Update &update, const clang::ASTContext &ast);

bool isComplex(clang::QualType type);

bool isSameExpression(const clang::Expr &a, const clang::Expr &b,
                      const clang::ASTContext &ast);

} // namespace ie

#endif
