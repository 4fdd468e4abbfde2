#include "analysis/Captures.h"
#include "analysis/Library.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// A closure that has captures cannot be assigned, so its variable keeps it.
std::pair<const LambdaExpr *, const Frame *> originOf(const Expr *object,
                                                      const Frame *frame) {
  constexpr int mostSteps = 32;
  for (int step = 0; object && step < mostSteps; ++step) {
    const Expr &expr = spelled(*object);
    const VarDecl *variable = variableNamedBy(&expr);
    const std::optional<CallParts> call = asCall(expr);
    if (const auto *lambda = dyn_cast<LambdaExpr>(&expr))
      return {lambda, frame};
    if (const Expr *original = originalOf(expr)) {
      object = original;
    } else if (call && call->callee && expr.isGLValue() &&
               behaviourOf(*call->callee) == Behaviour::GivesArgument) {
      object = call->arguments[0];
    } else if (variable && isCaptured(*variable, *frame)) {
      const Capture outer = captureOf(variable, *frame).value_or(Capture{});
      object = outer.value;
      frame = outer.maker;
    } else if (variable && isa<ParmVarDecl>(variable)) {
      object = frame->argumentFor(*variable);
      frame = frame->caller;
    } else if (variable && variable->hasLocalStorage() &&
               (frame->caller ||
                (frame->own && frame->own->of(*variable).isDeclared))) {
      object = variable->getInit();
    } else {
      break;
    }
  }
  return {};
}

} // namespace

const Expr *originalOf(const Expr &value) {
  const auto *copy = dyn_cast<CXXConstructExpr>(&bare(value));
  return copy && copy->getNumArgs() == 1 && copy->getConstructor()->isTrivial()
             ? copy->getArg(0)
             : nullptr;
}

bool isCaptured(const VarDecl &variable, const Frame &frame) {
  return frame.caller && variable.hasLocalStorage() &&
         !isLocalTo(variable, *frame.function);
}

std::optional<Capture> captureOf(const VarDecl *variable, const Frame &frame) {
  if (!isLambdaCallOperator(frame.function) || !frame.call.object)
    return std::nullopt;
  const CXXRecordDecl &closure =
      *cast<CXXMethodDecl>(frame.function)->getParent();
  for (const auto &[position, capture, field] :
       llvm::enumerate(closure.captures(), closure.fields())) {
    if (variable ? !capture.capturesVariable() ||
                       capture.getCapturedVar() != variable
                 : !capture.capturesThis())
      continue;
    const auto [lambda, maker] = originOf(frame.call.object, frame.caller);
    if (!lambda || lambda->getLambdaClass() != &closure)
      return Capture{field};
    return Capture{field, lambda->capture_init_begin()[position], maker};
  }
  return std::nullopt;
}

} // namespace ie
