#include "legality/Verdict.h"
#include "analysis/Constructs.h"
#include "analysis/Library.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Invariants.h"
#include "legality/RecipeWriter.h"
#include "legality/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

constexpr size_t mostTokens = 200000;
/// With more, the few that get a source could not repay compiling a second
/// copy.
constexpr size_t mostGathers = 12;
constexpr unsigned deepestNesting = 500, mostHelperRounds = 8;

std::optional<Refusal> checkSize(const Unit &unit, const Stmt &loop) {
  const std::optional<TokenRange> tokens = tokensOf(unit, loop);
  bool isTooLarge = tokens && tokens->last - tokens->first > mostTokens;
  std::vector<std::pair<const Stmt *, unsigned>> pending = {{&loop, 0}};
  while (!pending.empty() && !isTooLarge) {
    const Stmt *stmt = pending.back().first;
    const unsigned depth = pending.back().second;
    pending.pop_back();
    isTooLarge = depth > deepestNesting;
    forEachChild(*stmt, [&](const Stmt &child) {
      pending.emplace_back(&child, depth + 1);
    });
  }
  return isTooLarge ? std::optional(refusalAt(unit, Reason::TooLarge, loop))
                    : std::nullopt;
}

/// The call graph finds the functions that only a `target` region calls.
bool isOffloaded(const LoopInstance &loop) {
  const auto isOffload = [](const OMPExecutableDirective *directive) {
    const OpenMPDirectiveKind kind = directive->getDirectiveKind();
    return isOpenMPTargetExecutionDirective(kind) ||
           isOpenMPDistributeDirective(kind);
  };
  return isOffload(loop.directive) || llvm::any_of(loop.enclosing, isOffload) ||
         loop.function->hasAttr<OMPDeclareTargetDeclAttr>();
}

std::optional<Refusal> checkPlace(const Unit &unit, const LoopInstance &loop) {
  const OMPLoopDirective &directive = *loop.directive;
  if (isOffloaded(loop))
    return refusalAt(unit, Reason::Offloaded, directive);
  // A C inline definition may not use the header's static functions.
  const bool isInlineDefinition = !unit.ast.getLangOpts().CPlusPlus &&
                                  loop.function->isInlined() &&
                                  loop.function->isExternallyVisible();
  if (!editableRange(unit, directive) || isInlineDefinition ||
      loop.function->isConstexpr())
    return refusalAt(unit, Reason::NotEditable, directive);
  // Nor is one inlined into a function for a lesser processor.
  if (const auto *target = loop.function->getAttr<TargetAttr>();
      target && (target->getFeaturesStr().contains("arch=") ||
                 target->getFeaturesStr().contains("no-")))
    return refusalAt(unit, Reason::NotCopyable, target->getRange());
  return checkOpenMPWords(unit, directive.getBeginLoc());
}

/// The arrays that leave their reduction clause. Each must be only updated.
std::set<const VarDecl *> scatteredArrays(const Body &body,
                                          const Sharing &sharing,
                                          EffectAnalysis &effects) {
  std::set<const VarDecl *> arrays;
  for (const Body::GuardedUpdate &guarded : body.updates)
    if (guarded.guard == Body::Guard::Reduction)
      arrays.insert(Locator(effects.variables, &sharing.changed)
                        .placesOf(*guarded.update.element, *guarded.frame)[0]
                        .variable);
  return arrays;
}

/// In the original, every use of a reduced array is of a private copy. So the
/// array may appear only in its updates, and its other names not at all.
std::optional<Refusal>
checkReducedArrays(const Unit &unit, const LoopInstance &loop, const Body &body,
                   const Sharing &sharing, bool scatters) {
  std::set<const Stmt *> inUpdates;
  for (const Body::GuardedUpdate &guarded : body.updates)
    if (guarded.guard == Body::Guard::Reduction)
      forEachDescendant(*guarded.update.statement,
                        [&](const Stmt &stmt) { inUpdates.insert(&stmt); });
  std::optional<Refusal> refusal;
  forEachDescendant(*loop.directive, [&](const Stmt &stmt) {
    if (scatters && !refusal &&
        sharing.reducedArrays.count(variableNamedBy(dyn_cast<Expr>(&stmt))) &&
        !inUpdates.count(&stmt))
      refusal = refusalAt(unit, Reason::TargetAccessed, stmt);
  });
  return refusal;
}

std::optional<Refusal> checkScatter(const Unit &unit, const Body &body,
                                    bool isTrusted) {
  if (body.obstacle)
    return body.obstacle;
  if (body.synchronises)
    return refusalAt(unit, Reason::Synchronises, *body.synchronises);
  if (body.callsUnknown && !isTrusted)
    return refusalAt(unit, Reason::UnknownCall, *body.callsUnknown);
  return std::nullopt;
}

/// Each copy of a lambda or a local class is a new type, so a template that it
/// is given to would have its static variables once more.
const Stmt *findTypeWithState(const Body &body, EffectAnalysis &effects) {
  const auto declares = [](const Stmt &stmt, const auto &matches) {
    return isa<DeclStmt>(stmt) &&
           llvm::any_of(cast<DeclStmt>(stmt).decls(), matches);
  };
  const Stmt *type = nullptr;
  for (const Frame &frame : body.frames)
    forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
      if (isa<LambdaExpr>(stmt) || declares(stmt, llvm::IsaPred<TagDecl>))
        type = &stmt;
    });
  if (!type)
    return nullptr;
  bool hasState = false;
  for (const FunctionDecl *callee : effects.withAllCallees(body.callees))
    if (callee->isTemplateInstantiation() && callee->getBody() &&
        !isLibrary(*callee))
      hasState |= uses(*callee->getBody(), [](const VarDecl &variable) {
        return variable.hasGlobalStorage() &&
               (variable.isStaticLocal() ||
                variable.getTemplateInstantiationPattern()) &&
               (!isConstant(variable) || hasDynamicInitialiser(variable));
      });
  return hasState ? type : nullptr;
}

/// The copies serve every instance, so each that has a piece of text must want
/// the same edit in it.
std::optional<Refusal> checkCoverage(const Unit &unit,
                                     ArrayRef<Coverage> instances) {
  for (const Coverage &editor : instances)
    for (const auto &place : editor.edited)
      for (const Coverage &other : instances)
        if (other.present.count(place) && !other.edited.count(place))
          return refusalAt(
              unit, Reason::InstancesDiffer,
              SourceRange(unit.tokens[place.second].getLocation()));
  return std::nullopt;
}

void addLabels(const Unit &unit, const Stmt &loop, Scope &scope) {
  forEachDescendant(loop, [&](const Stmt &stmt) {
    SourceLocation name;
    if (const auto *label = dyn_cast<LabelStmt>(&stmt))
      name = label->getIdentLoc();
    else if (const auto *jump = dyn_cast<GotoStmt>(&stmt))
      name = jump->getLabelLoc();
    else if (const auto *address = dyn_cast<AddrLabelExpr>(&stmt))
      name = address->getLabelLoc();
    if (const auto token =
            name.isValid() ? unit.tokens.indexOf(name) : std::nullopt)
      scope.labels.insert(*token);
  });
}

class Judge {
public:
  Judge(const Loop &loop, EffectAnalysis &effects, const AreDisjoint &tracer)
      : loop(loop), effects(effects), unit(effects.unit), tracer(tracer),
        isTrusted(
            isMarked(unit, loop.written.directive->getBeginLoc(), "trust")) {}

  Verdict run() {
    verdict.refusal = findRefusal();
    if (!verdict.refusal)
      verdict.recipe = std::make_shared<Recipe>(std::move(recipe));
    return verdict;
  }

private:
  std::optional<Refusal> findRefusal() {
    const OMPLoopDirective &written = *loop.written.directive;
    if (loop.instances.empty())
      return refusalAt(unit, Reason::NotInstantiated, written);
    if (auto refusal = checkSize(unit, written))
      return refusal;
    for (const LoopInstance &instance : loop.instances)
      classify(instance);
    if (isMarked(unit, written.getBeginLoc(), "off"))
      return refusalAt(unit, Reason::OptedOut, written);
    if (verdict.kind == LoopKind::None)
      return nearMiss.value_or(
          refusalAt(unit, Reason::NoIrregularAccess, written));

    if (!unit.unknownOption.empty())
      return Refusal{Reason::UnknownOption, unit.unknownOption,
                     refusalAt(unit, Reason::UnknownOption, written).position};

    recipe.scopes.resize(1);
    addLabels(unit, written, recipe.scopes[0]);
    for (const LoopInstance &instance : loop.instances)
      if (auto refusal = addInstance(instance))
        return refusal;
    if (auto refusal = checkCoverage(unit, coverages))
      return refusal;
    if (verdict.kind == LoopKind::Gather &&
        llvm::none_of(recipe.sources, [](const Recipe::Source &source) {
          return source.isInEveryInstance;
        }))
      return refusalAt(unit,
                       loop.instances.size() > 1 ? Reason::InstancesDiffer
                                                 : Reason::NotEditable,
                       written);
    if (recipe.pragma.shape == Shape::Solo &&
        !spelledRange(unit, recipe.pragma.body))
      return refusalAt(unit, Reason::NotEditable, written);
    return checkCopyable(unit, *loop.instances[0].directive,
                         recipe.pragma.loop);
  }

  void classify(const LoopInstance &instance) {
    const Sharing sharing(instance);
    const Body body(instance, sharing, effects, entered);
    if (body.nearMiss)
      nearMiss = body.nearMiss;
    if (body.hasIrregularUpdate)
      verdict.kind = LoopKind::Scatter;
    else if (verdict.kind == LoopKind::None &&
             body.gathers.size() > body.guardedGathers.size())
      verdict.kind = LoopKind::Gather;
  }

  /// Looks into more of the callees for as long as that helps.
  std::optional<Refusal> addInstance(const LoopInstance &instance) {
    if (auto refusal = checkPlace(unit, instance))
      return refusal;
    const Recipe before = recipe;
    for (unsigned round = 1;; ++round) {
      const size_t known = entered.size();
      std::optional<Refusal> refusal = tryInstance(instance);
      if (!refusal || entered.size() == known || round == mostHelperRounds)
        return refusal;
      recipe = before;
    }
  }

  std::optional<Refusal> tryInstance(const LoopInstance &instance) {
    const bool scatters = verdict.kind == LoopKind::Scatter,
               isFirst = &instance == loop.instances.data();
    const Sharing sharing(instance);
    Body body(instance, sharing, effects, entered);
    if (body.unknownConstruct) {
      Refusal refusal =
          refusalAt(unit, Reason::UnknownConstruct, *body.unknownConstruct);
      refusal.expression +=
          " (" + unknownConstructIn(*body.unknownConstruct) + ")";
      return refusal;
    }
    if (auto refusal =
            scatters ? checkScatter(unit, body, isTrusted) : std::nullopt)
      return refusal;
    if (!scatters && body.gathers.size() > mostGathers)
      return refusalAt(unit, Reason::TooLarge, *body.gathers[mostGathers]);
    if (body.neededSimd)
      return refusalAt(unit, Reason::UnsupportedClause, *body.neededSimd);
    if (body.cancels)
      return refusalAt(unit, Reason::Synchronises, *body.cancels);
    if (auto refusal =
            checkSameForCompiler(unit, *instance.directive, *instance.function,
                                 effects.withAllCallees(body.callees)))
      return refusal;
    if (const Stmt *closure = findTypeWithState(body, effects))
      return refusalAt(unit, Reason::NotCopyable, *closure);
    if (auto refusal =
            checkReducedArrays(unit, instance, body, sharing, scatters))
      return refusal;

    Pragma pragma;
    const auto scattered = scatters ? scatteredArrays(body, sharing, effects)
                                    : std::set<const VarDecl *>();
    if (auto refusal =
            readPragma(instance, sharing, scattered, scatters, effects, pragma))
      return refusal;
    if (!isFirst &&
        (pragma.reducedArrays.size() != recipe.pragma.reducedArrays.size() ||
         pragma.shape != recipe.pragma.shape ||
         pragma.flushesFirst != recipe.pragma.flushesFirst))
      return refusalAt(unit, Reason::InstancesDiffer, *instance.directive);
    if (isFirst)
      recipe.pragma = pragma;
    else if (auto &bounds = recipe.pragma.bounds;
             bounds && (!pragma.bounds || pragma.bounds->type != bounds->type))
      bounds.reset();
    recipe.mindsThread |= body.usesThreadIdentity || body.synchronises ||
                          (body.callsUnknown && !isTrusted);

    recipe.mayWait |= body.synchronises || !body.sections.empty() ||
                      (body.callsUnknown && !isTrusted);

    const Invariants invariants =
        findInvariants(instance, sharing, body, effects);
    if (isFirst)
      recipe.invariants = invariants;
    recipe.invariants.keepCommonWith(invariants);

    for (const Expr *load : body.gathers)
      body.dependence.of(*load, body.frames.front());
    const Aliasing aliasing(instance, sharing, effects, tracer);
    RecipeWriter writer(body, sharing, aliasing, effects, isTrusted, recipe);
    if (auto refusal = scatters ? writer.addScatter() : std::nullopt) {
      entered.merge(writer.callsToEnter);
      return refusal;
    }
    coverages.push_back(std::move(writer.coverage));
    for (const auto &[load, frame] : body.dependence.loads)
      if (isFirst && !frame->caller && load->isGLValue())
        verdict.indexLoads.push_back(load);
    return writer.addGathers(isFirst, scatters);
  }

  const Loop &loop;
  EffectAnalysis &effects;
  const Unit &unit;
  const AreDisjoint &tracer;
  const bool isTrusted;
  std::set<const Stmt *> entered;
  std::vector<Coverage> coverages;
  std::optional<Refusal> nearMiss;
  Verdict verdict;
  Recipe recipe;
};

} // namespace

Verdict judge(const Loop &loop, EffectAnalysis &effects,
              const AreDisjoint &areDisjoint) {
  return Judge(loop, effects, areDisjoint).run();
}

} // namespace ie
