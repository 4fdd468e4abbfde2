// What one function does to its own variables, regardless of control flow.
#pragma once

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class OMPClause;
class OMPExecutableDirective;
} // namespace clang

namespace ie {

struct VariableUses {
  /// Its initializer, and all that is assigned to it.
  llvm::SmallVector<const clang::Expr *, 1> values;
  /// The operands of `+=` and the like; null for `++` and `--`.
  llvm::SmallVector<const clang::Expr *, 1> steps;
  bool isDeclared = false;
  bool isPrivatised = false; ///< By a clause of some directive.
  /// Uses that neither read nor write it on the spot, such as `&v`.
  int otherUses = 0;
  /// Of those, the uses as a constant, or as the object of a library's
  /// accessor.
  int viewings = 0;

  bool escapes() const { return otherUses > 0; }
  bool isLent() const { return otherUses > viewings; }
  bool changes() const {
    return isDeclared || !values.empty() || !steps.empty();
  }
};

class Variables {
public:
  explicit Variables(const clang::Stmt &code);

  const VariableUses &of(const clang::VarDecl &variable) const;

private:
  llvm::DenseMap<const clang::VarDecl *, VariableUses> uses;
};

/// The variable that `expr` names, if it names one.
const clang::VarDecl *variableNamedBy(const clang::Expr *expr);
/// The same, where a structured binding stands for the object that it is in.
const clang::VarDecl *variableBehind(const clang::Expr &expr);

/// True if `code` names a variable that `matches`.
bool uses(const clang::Stmt &code,
          llvm::function_ref<bool(const clang::VarDecl &)> matches);

/// By the language, or by `omp threadprivate`.
bool isThreadLocal(const clang::VarDecl &variable);
/// True if it is `const` and has no `mutable` member.
bool isConstant(const clang::VarDecl &variable);
bool hasDynamicInitialiser(const clang::VarDecl &variable);
/// True for a parameter or an automatic variable of `function` itself.
bool isLocalTo(const clang::VarDecl &variable,
               const clang::FunctionDecl &function);

/// Visits each item of the clauses that give a thread its own copy.
void forEachPrivatised(
    const clang::OMPExecutableDirective &directive,
    llvm::function_ref<void(const clang::OMPClause &, const clang::Expr &item,
                            const clang::VarDecl &)>
        visit);

/// The variable of a clause's item, such as `y` of `y[:n]`; null if it is none.
const clang::VarDecl *variableOfItem(const clang::Stmt *item);

/// The template's own text, for an instance; or else the function itself.
inline const clang::FunctionDecl &
patternOf(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern =
      function.getTemplateInstantiationPattern();
  return pattern ? *pattern : function;
}

/// True if the linker, the loader or the compiler may run another body.
bool mayBeReplaced(const clang::FunctionDecl &function);

/// A call or a construction, with its object apart from its arguments.
struct CallParts {
  const clang::FunctionDecl *callee = nullptr; ///< Null if it is indirect.
  const clang::Expr *object = nullptr; ///< An object, or a pointer to it.
  llvm::ArrayRef<const clang::Expr *> arguments;
  bool isVirtual = false;
};
std::optional<CallParts> asCall(const clang::Stmt &stmt);

} // namespace ie
