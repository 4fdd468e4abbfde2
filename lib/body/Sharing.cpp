#include "body/Sharing.h"
#include "analysis/Address.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "text/Text.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace ie {
namespace {

/// None unless OpenMP itself defines the reduction of this item, and partial
/// results other than the original's add up to the same.
std::optional<Operator> operatorOf(const OMPReductionClause &clause,
                                   const VarDecl &variable) {
  QualType element = variable.getType().getNonReferenceType();
  element = variable.getASTContext().getBaseElementType(
      element->isPointerType() ? element->getPointeeType() : element);
  // No program may declare its own for an arithmetic type.
  if (!element->isBuiltinType() && !element->isAnyComplexType())
    return std::nullopt;
  const std::string name = clause.getNameInfo().getAsString();
  for (const auto &[spelling, op] : {std::pair("operator+", Operator::Add),
                                     {"operator-", Operator::Add},
                                     {"operator*", Operator::Mul},
                                     {"operator&", Operator::And},
                                     {"operator|", Operator::Or},
                                     {"operator^", Operator::Xor},
                                     {"min", Operator::Min},
                                     {"max", Operator::Max}})
    if (name == spelling && (op != Operator::Mul || element->isIntegerType()))
      return op;
  return std::nullopt;
}

/// True if `code` uses the variable only in statements that update it by `op`.
bool onlyUpdates(const Stmt &code, const VarDecl &variable, Operator op,
                 const ASTContext &ast) {
  const auto isIt = [&](const VarDecl &other) { return &other == &variable; };
  if (const std::optional<Update> update = matchUpdate(code, ast);
      update && stepOf(wholeObjectOf(*update->element)).variable == &variable)
    return llvm::all_of(update->terms, [&](const Update::Term &term) {
      return reducesAs(term.op, op) &&
             !(term.operand && uses(*term.operand, isIt));
    });
  if (isa<Expr, DeclStmt>(code))
    return !uses(code, isIt);
  bool holds = true;
  forEachChild(code, [&](const Stmt &child) {
    holds &= onlyUpdates(child, variable, op, ast);
  });
  return holds;
}

} // namespace

Sharing::Sharing(const LoopInstance &loop)
    : changed(*loop.directive), function(*loop.function),
      startsTeam(
          isOpenMPParallelDirective(loop.directive->getDirectiveKind())) {
  forEachDescendant(*loop.directive, [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls()) {
        const auto *variable = dyn_cast<VarDecl>(decl);
        if (variable && !variable->hasExternalStorage())
          innerNames.insert(variable->getIdentifier());
        else
          hidesAnyName |= !isa<StaticAssertDecl, TypedefNameDecl>(decl);
        if (const auto *alias = dyn_cast<TypedefNameDecl>(decl))
          innerNames.insert(alias->getIdentifier());
      }
  });
  if (loop.counted())
    for (const Expr *counter : loop.counted()->counters())
      if (const VarDecl *variable = variableNamedBy(counter))
        counters.push_back(variable);
  forEachPrivatised(*loop.directive, [&](const OMPClause &clause,
                                         const Expr &item,
                                         const VarDecl &variable) {
    const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
    const bool isSection = isa<ArraySectionExpr>(item.IgnoreParenImpCasts());
    const std::optional<Operator> op =
        reduction ? operatorOf(*reduction, variable) : std::nullopt;
    if (op && (isSection || (variable.getType()->isArrayType() &&
                             variableNamedBy(item.IgnoreParenImpCasts()))))
      reducedArrays[&variable] = *op;
    else
      privateHere.insert(&variable);
    if (reduction)
      reduced.insert(&variable);
    if (reduction && !op)
      otherReductions.insert(&variable);
    if (isa<OMPFirstprivateClause>(clause))
      copiedIn.insert(&variable);
  });
  for (const OMPExecutableDirective *outer : llvm::reverse(loop.enclosing)) {
    if (!startsTeam && isOpenMPParallelDirective(outer->getDirectiveKind())) {
      region.emplace(*outer);
      forEachPrivatised(*outer, [&](const OMPClause &, const Expr &,
                                    const VarDecl &variable) {
        privateAround.insert(&variable);
      });
      break;
    }
  }
}

bool Sharing::isPrivate(const VarDecl &variable) const {
  if (isThreadLocal(variable) || privateHere.count(&variable) ||
      privateAround.count(&variable) || llvm::is_contained(counters, &variable))
    return true;
  if (!isLocalTo(variable, function) || variable.getType()->isReferenceType())
    return false;
  return changed.of(variable).isDeclared ||
         (!startsTeam && (!region || region->of(variable).isDeclared));
}

bool Sharing::isSetBefore(const VarDecl &variable) const {
  return !changed.of(variable).changes() &&
         !llvm::is_contained(counters, &variable) &&
         (!privateHere.count(&variable) || copiedIn.count(&variable));
}

bool Sharing::meansTheSameBefore(const Unit &unit, TokenRange tokens) const {
  for (size_t at = tokens.first; at <= tokens.last; ++at) {
    const bool isMember =
        at > tokens.first &&
        unit.tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
    if (unit.tokens[at].is(tok::identifier) && !isMember &&
        (hidesAnyName || innerNames.count(unit.tokens[at].getIdentifierInfo())))
      return false;
  }
  return true;
}

std::optional<CountingLoop> asCountingLoop(const ForStmt &loop) {
  const auto *test = dyn_cast_or_null<BinaryOperator>(
      loop.getCond() ? &bare(*loop.getCond()) : nullptr);
  if (!test || !loop.getInc() || !loop.getInit() ||
      !llvm::is_contained({BO_LT, BO_LE, BO_NE}, test->getOpcode()))
    return std::nullopt;
  const VarDecl *counter =
      variableNamedBy(test->getLHS()->IgnoreParenImpCasts());
  if (!counter || !counter->getType()->isIntegerType())
    return std::nullopt;
  const VariableUses start = Variables(*loop.getInit()).of(*counter);
  const auto *step = dyn_cast<UnaryOperator>(loop.getInc());
  const auto *declaration = dyn_cast<DeclStmt>(loop.getInit());
  const auto *assignment = dyn_cast<BinaryOperator>(loop.getInit());
  // An unsigned counter may reach its bound by wrapping around.
  if (test->getOpcode() == BO_NE &&
      !counter->getType()->isSignedIntegerType() &&
      (start.values.empty() ||
       !start.values[0]->IgnoreImpCasts()->isNullPointerConstant(
           counter->getASTContext(), Expr::NPC_ValueDependentIsNotNull)))
    return std::nullopt;
  if (start.values.size() != 1 || !step || !step->isIncrementOp() ||
      variableNamedBy(step->getSubExpr()) != counter ||
      !((declaration && declaration->isSingleDecl() &&
         counter->getInitStyle() == VarDecl::CInit) ||
        (assignment && assignment->getOpcode() == BO_Assign)))
    return std::nullopt;
  return CountingLoop{counter, start.values[0], test->getLHS(), test->getRHS(),
                      test->getOpcode() == BO_LE};
}

bool CountingLoop::canSpell(const Expr &expr, const Unit &unit) const {
  // A cast may choose an explicit conversion, and a type may name the counter.
  const auto tokens = tokensOf(unit, expr.getSourceRange());
  return tokens && spelled(expr).getType()->isIntegralOrEnumerationType() &&
         !anyIn(expr,
                [](const Stmt &stmt) {
                  return isa_and_nonnull<CXXConversionDecl>(
                      asCall(stmt).value_or(CallParts()).callee);
                }) &&
         !mentions(unit, *tokens, {counter->getName()});
}

bool onlyAccumulates(const OMPExecutableDirective &directive,
                     const ASTContext &ast,
                     const std::set<const VarDecl *> &except) {
  bool holds = true;
  forEachPrivatised(directive, [&](const OMPClause &clause, const Expr &,
                                   const VarDecl &variable) {
    const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
    if (!reduction || except.count(&variable))
      return;
    const std::optional<Operator> op = operatorOf(*reduction, variable);
    holds &= op && onlyUpdates(LoopInstance{nullptr, &directive, {}}.body(),
                               variable, *op, ast);
  });
  return holds;
}

} // namespace ie
