#include "judge/Judge.h"
#include "analysis/Constructs.h"
#include "analysis/Library.h"
#include "body/Drafter.h"
#include "frontend/Walk.h"
#include "judge/Callees.h"
#include "text/SameForCompiler.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace ie {
namespace {

constexpr size_t mostTokens = 200000, mostInstances = 64;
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
  const OMPExecutableDirective &directive = *loop.directive;
  if (isOffloaded(loop))
    return refusalAt(unit, Reason::Offloaded, directive);
  // A C inline definition may not use the header's static functions.
  const bool isInlineDefinition = !unit.ast.getLangOpts().CPlusPlus &&
                                  loop.function->isInlined() &&
                                  loop.function->isExternallyVisible();
  if (!executorRange(unit, directive) || isInlineDefinition ||
      loop.function->isConstexpr())
    return refusalAt(unit, Reason::NotEditable, directive);
  // Nor is one inlined into a function for a lesser processor.
  if (const auto *target = loop.function->getAttr<TargetAttr>();
      target && (target->getFeaturesStr().contains("arch=") ||
                 target->getFeaturesStr().contains("no-")))
    return refusalAt(unit, Reason::NotCopyable, target->getRange());
  return checkOpenMPWords(unit, directive.getBeginLoc());
}

bool makesType(const Stmt &stmt) {
  return isa<LambdaExpr>(stmt) ||
         (isa<DeclStmt>(stmt) &&
          llvm::any_of(cast<DeclStmt>(stmt).decls(), llvm::IsaPred<TagDecl>));
}

/// The linker knows a function's types by their order, which a copy of one
/// would shift in this unit alone.
bool renumbersTypes(const Body &body) {
  const LoopInstance &loop = body.loop;
  const GVALinkage linkage =
      body.unit.ast.GetGVALinkageForFunction(loop.function);
  const auto tokens = tokensOf(body.unit, *loop.directive);
  return linkage != GVA_Internal && linkage != GVA_StrongExternal && tokens &&
         anyIn(*loop.directive, makesType) &&
         anyIn(*loop.function->getBody(), [&](const Stmt &stmt) {
           return makesType(stmt) &&
                  body.unit.tokens.indexOf(stmt.getBeginLoc()) > tokens->last;
         });
}

/// Each copy of a lambda or a local class is a new type, so a template that it
/// is given to would have its static variables once more, and `typeid` another
/// answer.
const Stmt *findUncopyableType(const Body &body, EffectAnalysis &effects) {
  const Stmt *type = nullptr;
  for (const Frame &frame : body.frames)
    forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
      if (makesType(stmt))
        type = &stmt;
    });
  if (!type || renumbersTypes(body))
    return type;
  const auto asksType = holds<CXXTypeidExpr, CXXDynamicCastExpr>;
  bool hasState = llvm::any_of(body.frames, [&](const Frame &frame) {
    return asksType(body.codeOf(frame));
  });
  for (const FunctionDecl *callee : effects.withAllCallees(body.callees)) {
    if (!callee->isTemplateInstantiation() || !callee->getBody())
      continue;
    hasState |= asksType(*callee->getBody());
    if (!isLibrary(*callee))
      hasState |=
          (body.frames.size() > 1 &&
           holds<PredefinedExpr>(*callee->getBody())) ||
          uses(*callee->getBody(), [](const VarDecl &variable) {
            return variable.hasGlobalStorage() &&
                   (variable.isStaticLocal() ||
                    variable.getTemplateInstantiationPattern()) &&
                   (!isConstant(variable) || hasDynamicInitialiser(variable));
          });
  }
  return hasState ? type : nullptr;
}

/// Programs forget `private`, and work because the compiler keeps the variable
/// in a register. In an executor it might not.
const Expr *findSharedScratch(const Body &body) {
  if (body.synchronises || body.isTrusted)
    return nullptr;
  std::set<const VarDecl *> read;
  const auto variableOf = [&](const Access &access) -> const VarDecl * {
    const VarDecl *variable =
        access.object == access.site ? variableNamedBy(access.object) : nullptr;
    return variable && variable->getType()->isScalarType() &&
                   !isThreadLocal(*variable) && !body.isPrivate(access.places)
               ? variable
               : nullptr;
  };
  for (const Access &access : body.accesses)
    if (const VarDecl *variable = variableOf(access);
        variable && !access.writes)
      read.insert(variable);
  for (const Access &access : body.accesses)
    if (access.writes && read.count(variableOf(access)) &&
        !access.object->getType()->isBooleanType())
      return access.object;
  return nullptr;
}

/// True if the loop writes to irregular places beside a lock or an atomic that
/// no reader knows, such as a `std::lock_guard`.
bool guardsIrregularWrite(const Body &body) {
  return body.synchronises &&
         llvm::any_of(body.accesses, [&](const Access &access) {
           return access.writes && access.object &&
                  !body.isPrivate(access.places) &&
                  body.dependenceOf(*access.object, *access.frame)
                      .isIrregular();
         });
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

std::set<size_t> findLabels(const Unit &unit, const Stmt &loop) {
  std::set<size_t> labels;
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
      labels.insert(*token);
  });
  return labels;
}

class Judge {
public:
  Judge(const Loop &loop, EffectAnalysis &effects, const AreDisjoint &tracer,
        std::set<const Stmt *> entered)
      : loop(loop), effects(effects), unit(effects.unit), tracer(tracer),
        entered(std::move(entered)) {}

  Verdict run() {
    verdict.refusal = findRefusal();
    if (!verdict.refusal)
      verdict.blueprint = std::make_shared<Blueprint>(std::move(blueprint));
    return verdict;
  }

private:
  std::optional<Refusal> findRefusal() {
    const OMPExecutableDirective &written = *loop.written.directive;
    if (loop.instances.empty())
      return refusalAt(unit, Reason::NotInstantiated, written);
    if (auto refusal = checkSize(unit, written))
      return refusal;
    std::vector<std::unique_ptr<Body>> bodies;
    Refusal nothing = refusalAt(unit, Reason::NoIrregularAccess, written);
    for (const LoopInstance &instance : loop.instances) {
      const Body &body = *bodies.emplace_back(scan(instance));
      if (body.callsUnknown && !body.isTrusted)
        nothing = refusalAt(unit, Reason::UnknownCall, *body.callsUnknown);
      else if (guardsIrregularWrite(body))
        nothing = refusalAt(unit, Reason::Synchronises, *body.synchronises);
      nothing = body.nearMiss.value_or(nothing);
      for (const auto &[number, reader] : llvm::enumerate(body.readers))
        if (number < leader && reader->finds())
          verdict.kind = accessKinds()[leader = number];
    }
    if (loop.instances[0].isOptedOut(unit))
      return refusalAt(unit, Reason::OptedOut, written);
    if (!verdict.kind)
      return nothing;
    if (!unit.unknownOption.empty())
      return Refusal{Reason::UnknownOption, unit.unknownOption,
                     presumedPosition(unit, written.getBeginLoc())};

    blueprint.labels = findLabels(unit, written);
    for (const AccessKind *kind : accessKinds().drop_front(leader))
      blueprint.parts.emplace_back(kind, nullptr);
    for (std::unique_ptr<Body> &body : bodies)
      if (auto refusal = addInstance(std::move(body)))
        return refusal;
    if (auto refusal = checkCoverage(unit, coverages))
      return refusal;
    const Part &first = *blueprint.parts[0].second;
    if (first.isEmpty())
      return refusalAt(unit,
                       loop.instances.size() > 1 ? Reason::InstancesDiffer
                                                 : Reason::NotEditable,
                       written);
    // Each copy renames the labels in the same way.
    if (!blueprint.labels.empty() &&
        (!loop.condition.empty() || blueprint.construct->needsStandIn))
      return refusalAt(
          unit, Reason::NotCopyable,
          SourceRange(unit.tokens[*blueprint.labels.begin()].getLocation()));
    if (!first.admitsOthers(*blueprint.construct))
      blueprint.parts.resize(1);
    llvm::erase_if(blueprint.parts,
                   [](const auto &part) { return part.second->isEmpty(); });
    return checkCopyable(unit, *loop.instances[0].directive,
                         blueprint.construct->code);
  }

  std::unique_ptr<Body> scan(const LoopInstance &instance) {
    return std::make_unique<Body>(instance, accessKinds(), effects, tracer,
                                  entered);
  }

  /// Looks into more of the callees for as long as that helps.
  std::optional<Refusal> addInstance(std::unique_ptr<Body> body) {
    if (auto refusal = checkPlace(unit, body->loop))
      return refusal;
    for (unsigned round = 1;; ++round) {
      if (body->entered != entered)
        body = scan(body->loop);
      const std::vector<Scope> scopes = blueprint.scopes;
      std::vector<std::unique_ptr<Part>> parts;
      for (const auto &[kind, part] : blueprint.parts)
        parts.push_back(part ? part->clone() : nullptr);
      std::optional<Refusal> refusal = tryInstance(*body);
      if (!refusal || body->entered == entered || round == mostHelperRounds)
        return refusal;
      blueprint.scopes = scopes;
      for (const auto &[number, part] : llvm::enumerate(parts))
        blueprint.parts[number].second = std::move(part);
    }
  }

  std::optional<Refusal> checkBody(const Body &body, Needs &needs) {
    if (body.unknownConstruct) {
      Refusal refusal =
          refusalAt(unit, Reason::UnknownConstruct, *body.unknownConstruct);
      refusal.expression +=
          " (" + unknownConstructIn(*body.unknownConstruct) + ")";
      return refusal;
    }
    if (auto refusal = body.readers[leader]->checkLead(needs))
      return refusal;
    if (const Expr *scratch = findSharedScratch(body))
      return refusalAt(unit, Reason::SharedScratch, *scratch);
    if (body.neededSimd)
      return refusalAt(unit, Reason::UnsupportedClause, *body.neededSimd);
    if (body.cancels)
      return refusalAt(unit, Reason::Synchronises, *body.cancels);
    if (auto refusal = checkSameForCompiler(
            unit, *body.loop.directive, *body.loop.function,
            effects.withAllCallees(body.callees)))
      return refusal;
    if (const Stmt *closure = findUncopyableType(body, effects))
      return refusalAt(unit, Reason::NotCopyable, *closure);
    return std::nullopt;
  }

  std::optional<Refusal> tryInstance(Body &body) {
    const bool isFirst = coverages.empty();
    Needs needs = verdict.kind->needs;
    if (auto refusal = checkBody(body, needs))
      return refusal;
    std::unique_ptr<Construct> construct = loop.form->createConstruct();
    if (auto refusal = construct->read(body, needs))
      return refusal;
    if (isFirst)
      blueprint.construct = std::move(construct);
    else if (!blueprint.construct->meet(*construct))
      return refusalAt(unit, Reason::InstancesDiffer, *body.loop.directive);

    Drafter drafter(body, blueprint);
    for (const auto &[number, part] : llvm::enumerate(blueprint.parts))
      if (auto refusal = body.readers[leader + number]->draft(
              drafter, part.second, number == 0)) {
        entered.merge(drafter.callsToEnter);
        return refusal;
      }
    drafter.addIndexArrays(isFirst);
    const Invariants invariants = drafter.findInvariants(needs);
    if (isFirst)
      blueprint.invariants = invariants;
    blueprint.invariants.keepCommonWith(invariants);
    coverages.push_back(std::move(drafter.coverage));
    for (const auto &[load, frame] : body.dependence.loads)
      if (isFirst && !frame->caller && load->isGLValue())
        verdict.indexLoads.push_back(load);
    return drafter.dropPragmas(body.innerPragmas);
  }

  const Loop &loop;
  EffectAnalysis &effects;
  const Unit &unit;
  const AreDisjoint &tracer;
  size_t leader = SIZE_MAX; ///< Among the kinds.
  std::set<const Stmt *> entered;
  std::vector<Coverage> coverages; ///< Of the instances so far.
  Verdict verdict;
  Blueprint blueprint;
};

} // namespace

#define IE_KIND(name) extern const AccessKind name;
#include "Registry.def"

ArrayRef<const AccessKind *> accessKinds() {
  static const AccessKind *const kinds[] = {
#define IE_KIND(name) &name,
#include "Registry.def"
  };
  return kinds;
}

void refuseCopiedHandovers(const Unit &unit,
                           MutableArrayRef<Verdict> verdicts) {
  std::vector<TokenRange> copied;
  for (const Verdict &verdict : verdicts)
    if (!verdict.refusal)
      for (const size_t scope : llvm::seq(verdict.blueprint->scopes.size()))
        copied.push_back(verdict.blueprint->textOf(scope));
  for (Verdict &verdict : verdicts)
    for (size_t scope = 1;
         !verdict.refusal && scope < verdict.blueprint->scopes.size();
         ++scope) {
      const Scope::Helper &helper = *verdict.blueprint->scopes[scope].helper;
      // One function may have a copy under another name, too.
      const auto encloses = [&](TokenRange text) {
        return text.contains(helper.definition) &&
               text.last > helper.definition.last;
      };
      if (helper.entrance == Entrance::Handover && !helper.host &&
          llvm::any_of(copied, encloses))
        verdict.refusal = refusalAt(
            unit, Reason::NotCopyable,
            SourceRange(unit.tokens[helper.definition.first].getLocation()));
    }
}

Verdict judge(const Loop &loop, EffectAnalysis &effects,
              const AreDisjoint &areDisjoint) {
  if (loop.form->findUnserved) {
    const auto [site, updates] = loop.form->findUnserved(
        *(loop.instances.empty() ? loop.written : loop.instances[0]).directive);
    return {updates ? accessKinds().front() : accessKinds().back(),
            refusalAt(effects.unit, Reason::NoSharedLoop,
                      site ? *site : *loop.written.directive),
            nullptr,
            {}};
  }
  // Only a scatter could repay the reading of so many.
  if (loop.instances.size() > mostInstances) {
    Verdict first = judge({loop.form, loop.written, {loop.instances[0]}},
                          effects, areDisjoint);
    if (first.kind != accessKinds().front())
      first.refusal =
          refusalAt(effects.unit, Reason::TooLarge, *loop.written.directive);
    if (first.refusal)
      return first;
  }
  Verdict plain = Judge(loop, effects, areDisjoint, {}).run();
  if (plain.kind == accessKinds().front() ||
      (plain.refusal && llvm::is_contained({Reason::OptedOut, Reason::TooLarge},
                                           plain.refusal->reason)))
    return plain;
  Finds finds = searchCallees(loop, effects, areDisjoint);
  if (!finds.calls.empty())
    if (Verdict deeper =
            Judge(loop, effects, areDisjoint, std::move(finds.calls)).run();
        !deeper.refusal || !plain.kind)
      return deeper;
  if (!plain.kind && !finds.closed &&
      plain.refusal->reason == Reason::NoIrregularAccess)
    finds.closed = finds.unreached;
  if (!plain.kind && finds.closed)
    plain.refusal =
        refusalAt(effects.unit, Reason::ClosedCallee, *finds.closed);
  return plain;
}

} // namespace ie
