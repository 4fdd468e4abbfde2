// Runs a compare-and-swap loop on symbols, to learn what it does to its
// element. Whatever it does not understand fails the run.
#pragma once

#include "accesses/scatter/Scatter.h"

namespace ie {

class SwapRun {
public:
  /// The swap fails `failures` times. Unless `improves`, each comparison of the
  /// operand with the element says that the element stays.
  SwapRun(const clang::ASTContext &ast, unsigned failures, bool improves)
      : ast(ast), failures(failures), improves(improves) {}

  /// False if the statement does anything but use the element and variables.
  bool run(const clang::Stmt &stmt) { return execute(stmt) == Flow::Next; }
  /// Forgets what was computed ahead, whose operands may since have changed.
  void forgetResults();

  /// With the element and the term, once there has been a swap.
  Update update = {nullptr, nullptr, false, {}, {}};
  unsigned swaps = 0;
  bool isConditional = false, usesReference = false;
  std::set<const clang::VarDecl *> written, declared;
  std::set<const clang::FunctionDecl *> wrappers; ///< Of the swap.

private:
  struct Value {
    enum class Kind {
      Unknown,
      Seen,     ///< The bits of the element at reading number `reading`.
      Combined, ///< Those, with `term` applied.
      Operand,  ///< That of `term`, which uses no value of the run.
      Truth,
      Reference, ///< A `std::atomic_ref` to the element.
      Address,   ///< A pointer to it.
    } kind = Kind::Unknown;
    unsigned reading = 0;
    Update::Term term = {};
    bool truth = false;
  };
  using Kind = Value::Kind;
  enum class Flow { Next, Break, Failed };

  Flow execute(const clang::Stmt &stmt);
  Flow repeat(const clang::Expr *test, const clang::Stmt &body,
              const clang::Expr *step, bool testsFirst);
  bool executeAtomic(const clang::OMPAtomicDirective &atomic);
  Value evaluate(const clang::Expr &expr);
  Value evaluateBinary(const clang::BinaryOperator &binary);
  Value evaluateCall(const clang::Expr &expr);
  Value compare(const clang::BinaryOperator &binary, Value left, Value right);
  Value pointTo(const clang::Expr &pointer);
  Value read(const clang::Expr &element, bool isPointer);
  /// Gives the truth of its success. A failure makes a new reading.
  Value swap(const Value &expected, const Value &desired);
  Value swapThrough(const clang::Expr *expected, const Value &desired);
  Value assign(const clang::VarDecl *variable, Value value);
  /// The variable that holds just the bits of the lvalue, or of the pointee.
  const clang::VarDecl *holderOf(const clang::Expr &expr, bool isPointer) const;
  bool setElement(const clang::Expr &expr, bool isPointer);
  bool hasElementSize(clang::QualType type) const;
  bool isRelaxed(const clang::Expr &order);

  const clang::ASTContext &ast;
  unsigned failures;
  const bool improves;
  std::map<const clang::VarDecl *, Value> values;
  unsigned readings = 0, rejected = 0; ///< The last that a swap found stale.
  Value condition; ///< The last comparison with an operand, as its update.
};

} // namespace ie
