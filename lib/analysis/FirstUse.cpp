#include "analysis/FirstUse.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace ie {
namespace {

enum class FirstUse { None, Assignment, Other };

/// `Assignment` if every path through `code` assigns the variable before it
/// uses it, and `None` if some does neither.
FirstUse firstUseIn(const Stmt *code, const VarDecl &variable) {
  const auto usesIt = [&](const Stmt *part) {
    return part && uses(*part, [&](const VarDecl &other) {
             return &other == &variable;
           });
  };
  const auto inTurn = [&](auto parts) {
    for (const Stmt *part : parts)
      if (const FirstUse use = firstUseIn(part, variable);
          use != FirstUse::None)
        return use;
    return FirstUse::None;
  };
  const auto perhaps = [&](const Stmt *part) {
    return firstUseIn(part, variable) == FirstUse::Other ? FirstUse::Other
                                                         : FirstUse::None;
  };
  if (!usesIt(code))
    return FirstUse::None;
  if (const auto *block = dyn_cast<CompoundStmt>(code))
    return inTurn(block->body());
  if (const auto *operation = dyn_cast<BinaryOperator>(code)) {
    if (operation->isCommaOp())
      return inTurn(operation->children());
    if (operation->getOpcode() == BO_Assign &&
        variableNamedBy(operation->getLHS()) == &variable &&
        !usesIt(operation->getRHS()))
      return FirstUse::Assignment;
  }
  if (const auto *loop = dyn_cast<ForStmt>(code)) {
    if (usesIt(loop->getInit()))
      return firstUseIn(loop->getInit(), variable) == FirstUse::Assignment
                 ? FirstUse::Assignment
                 : FirstUse::Other;
    if (!loop->getConditionVariable() && !usesIt(loop->getCond()) &&
        !usesIt(loop->getInc()))
      return perhaps(loop->getBody());
  }
  if (const auto *branch = dyn_cast<IfStmt>(code);
      branch && !branch->getConditionVariable() && !usesIt(branch->getInit()) &&
      !usesIt(branch->getCond())) {
    const auto [least, most] =
        std::minmax({firstUseIn(branch->getThen(), variable),
                     firstUseIn(branch->getElse(), variable)});
    return most == FirstUse::Other ? most : least;
  }
  return FirstUse::Other;
}

} // namespace

bool assignsBeforeUse(const Stmt &code, const VarDecl &variable) {
  return !holds<LabelStmt>(code) &&
         firstUseIn(&code, variable) != FirstUse::Other;
}

} // namespace ie
