#include "body/Body.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Walk.h"

#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace ie {
namespace {

bool mayBeGather(const Touch &touch) {
  return !touch.writes && touch.root != Touch::Root::Parameter &&
         touch.type != pointerClass;
}

/// True if the pragma gives no variable a meaning that it lacks without it.
bool mayRunAlone(const OMPParallelForDirective &nested) {
  const auto *loop = dyn_cast<ForStmt>(nested.getRawStmt());
  return loop && isa_and_nonnull<DeclStmt>(loop->getInit()) &&
         llvm::all_of(nested.clauses(), [](const OMPClause *clause) {
           const auto *schedule = dyn_cast<OMPScheduleClause>(clause);
           const Expr *chunk = schedule ? schedule->getChunkSize() : nullptr;
           return schedule &&
                  (!chunk || isa<IntegerLiteral>(chunk->IgnoreImplicit()));
         });
}

/// What `copyin` and declared reductions run.
llvm::SmallVector<const Expr *> codeAroundLanes(const OMPClause &clause) {
  llvm::SmallVector<const Expr *> code;
  if (const auto *copies = dyn_cast<OMPCopyinClause>(&clause))
    llvm::append_range(code, copies->assignment_ops());
  const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
  if (!reduction)
    return code;
  for (const Expr *operation : reduction->reduction_ops()) {
    const auto *call = dyn_cast_or_null<CallExpr>(operation);
    const auto *name =
        call ? dyn_cast<DeclRefExpr>(&spelled(*call->getCallee())) : nullptr;
    if (const auto *declared =
            name ? dyn_cast<OMPDeclareReductionDecl>(name->getDecl())
                 : nullptr) {
      const VarDecl *fresh = variableNamedBy(declared->getInitPriv());
      code.append({declared->getCombiner(), declared->getInitializer(),
                   fresh ? fresh->getInit() : nullptr});
    }
  }
  for (const Expr *copy : reduction->privates())
    if (const VarDecl *variable = variableNamedBy(copy))
      code.push_back(variable->getInit());
  return code;
}

} // namespace

Body::Body(const LoopInstance &loop, ArrayRef<const AccessKind *> kinds,
           EffectAnalysis &effects, const AreDisjoint &areDisjoint,
           std::set<const Stmt *> entered, bool searches)
    : Scan(effects), loop(loop), unit(effects.unit),
      isTrusted(loop.isTrusted(unit)), entered(std::move(entered)),
      searches(searches), sharing(loop),
      aliasing(loop, sharing, effects, areDisjoint),
      dependence(effects.variables, sharing.changed, sharing.counters) {
  for (const AccessKind *kind : kinds)
    readers.push_back(kind->createReader(*this));
  const Frame &frame = frames.emplace_back(
      Frame{loop.function, {}, nullptr, &sharing.changed, /*isScanned=*/true});
  // A parallel range `for` loads its element in each iteration.
  if (loop.counted())
    OMPLoopBasedDirective::doForAllLoops(
        loop.directive->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
        loop.counted()->getLoopsNumber(), [&](unsigned, const Stmt *header) {
          if (const auto *range = dyn_cast<CXXForRangeStmt>(header))
            scanClaimed(*range->getLoopVarStmt(), frame, Claim::Whole);
          return false;
        });
  scanClauses(*loop.directive, frame);
  scanSequence(&loop.body(), frame);
}

/// A thread makes, assigns and destroys its clauses' copies while the executor
/// runs.
void Body::scanClauses(const OMPExecutableDirective &directive,
                       const Frame &frame) {
  const auto addCalls = [&](const Stmt *code, const Stmt &site) {
    if (code)
      forEachDescendant(*code, [&](const Stmt &stmt) {
        if (const std::optional<CallParts> call = asCall(stmt);
            call && call->callee)
          addEffects(*call->callee, {}, site, frame);
      });
  };
  const auto addConstruction = [&](const Expr *copy) {
    const VarDecl *variable = variableNamedBy(copy);
    const size_t first = accesses.size();
    addCalls(variable ? variable->getInit() : nullptr, directive);
    // No update of this thread's comes before it, so it can miss none.
    accesses.erase(
        std::remove_if(accesses.begin() + long(first), accesses.end(),
                       [](const Access &access) { return !access.writes; }),
        accesses.end());
  };
  for (const OMPClause *clause : directive.clauses()) {
    if (const auto *fresh = dyn_cast<OMPPrivateClause>(clause)) {
      llvm::for_each(fresh->private_copies(), addConstruction);
    } else if (const auto *first = dyn_cast<OMPFirstprivateClause>(clause)) {
      llvm::for_each(first->private_copies(), addConstruction);
    } else if (const auto *last = dyn_cast<OMPLastprivateClause>(clause)) {
      llvm::for_each(last->private_copies(), addConstruction);
      for (const Expr *assignment : last->assignment_ops())
        addCalls(assignment, directive);
    } else {
      // The region's own run outside the lanes, where no update is deferred,
      // but while the team has the gate.
      const size_t known = accesses.size();
      for (const Expr *code : codeAroundLanes(*clause)) {
        addCalls(code, directive);
        if (code && !isOpenMPParallelDirective(directive.getDirectiveKind()) &&
            holds<DeclRefExpr>(*code))
          noteUnknown(directive, "a declared reduction"); // In the lane.
      }
      accesses.erase(accesses.begin() + long(known), accesses.end());
    }
  }
  forEachPrivatised(directive, [&](const OMPClause &, const Expr &item,
                                   const VarDecl &variable) {
    scanDestruction(variable.getType().getNonReferenceType(), item, frame);
  });
}

bool Body::isPrivate(const Places &places) const {
  return llvm::all_of(places, [&](const Place &place) {
    if (place.isCopy)
      return true;
    return place.root == Place::Root::Temporary
               ? place.reach != Place::Reach::Beyond
               : place.variable && place.isWithinRoot() &&
                     sharing.isPrivate(*place.variable);
  });
}

bool Body::mayBeOwn(const Place &place) const {
  return isPrivate({place}) || place.root == Place::Root::Temporary ||
         (place.variable && (sharing.changed.of(*place.variable).isDeclared ||
                             place.variable->isExceptionVariable()));
}

bool Body::catches() const {
  return llvm::any_of(frames, [&](const Frame &frame) {
    return holds<CXXTryStmt>(codeOf(frame));
  });
}

const Access *Body::findPointerStore() const {
  const auto found = llvm::find_if(accesses, [&](const Access &access) {
    // Locators follow a named pointer, and what the iteration itself declares.
    return access.storesPointer() &&
           !llvm::all_of(access.places, [&](const Place &place) {
             return place.isWithinRoot() && !place.isCopy &&
                    (place.root == Place::Root::Temporary ||
                     (place.variable &&
                      (sharing.changed.of(*place.variable).isDeclared ||
                       (place.variable->getType()->isPointerType() &&
                        access.object == access.site &&
                        variableNamedBy(&spelled(*access.object)) ==
                            place.variable &&
                        isLocalTo(*place.variable, *access.frame->function)))));
           });
  });
  return found == accesses.end() ? nullptr : &*found;
}

bool Body::intercept(const Stmt &stmt, const Frame &frame) {
  if (isa<OMPCancelDirective, OMPCancellationPointDirective, OMPScanDirective>(
          stmt))
    cancels = &stmt;
  if (const auto *atomic = dyn_cast<AtomicExpr>(&stmt);
      atomic && !nearMiss &&
      dependenceOf(*atomic->getPtr(), frame).isIrregular())
    nearMiss = refusalAt(unit, Reason::Synchronises, stmt);
  if (const auto *load = dyn_cast<ImplicitCastExpr>(&stmt);
      load && !nearMiss && load->getCastKind() == CK_LValueToRValue &&
      (load->getType()->isAtomicType() ||
       load->getSubExpr()->getType().isVolatileQualified()) &&
      dependenceOf(*load->getSubExpr(), frame).isGather())
    nearMiss = refusalAt(unit, Reason::Synchronises, stmt);
  if (const auto *lambda = dyn_cast<LambdaExpr>(&stmt))
    for (const auto &[capture, value] :
         llvm::zip(lambda->captures(), lambda->capture_inits()))
      if (value && !lambda->isInitCapture(&capture))
        forEachDescendant(
            *value, [&](const Stmt &part) { captureLoads.insert(&part); });
  for (const auto &reader : readers)
    reader->see(stmt, frame);
  return takeVirtualCall(stmt, frame) || enterHelper(stmt, frame);
}

void Body::scanClaimed(const Stmt &code, const Frame &frame, Claim how) {
  const llvm::SaveAndRestore outer(claim, std::max(claim, how));
  scan(code, frame);
}

void Body::scanSequence(ArrayRef<const Stmt *> statements, const Frame &frame) {
  while (!statements.empty()) {
    const llvm::SaveAndRestore outer(statement, statements.front());
    size_t taken = 0;
    for (const auto &reader : readers)
      taken = taken ? taken : reader->take(statements, frame);
    if (!taken)
      scanStatement(*statements.front(), frame);
    statements = statements.drop_front(std::max<size_t>(taken, 1));
  }
}

void Body::scanStatement(const Stmt &stmt, const Frame &frame) {
  if (const auto *block = dyn_cast<CompoundStmt>(&stmt)) {
    scanSequence(llvm::SmallVector<const Stmt *>(block->body()), frame);
  } else if (const auto *simd = dyn_cast<OMPSimdDirective>(&stmt)) {
    const auto *loop = dyn_cast<ForStmt>(simd->getRawStmt());
    if (!loop || !isa_and_nonnull<DeclStmt>(loop->getInit()) ||
        !onlyAccumulates(*simd, unit.ast) ||
        !llvm::all_of(simd->clauses(),
                      llvm::IsaPred<OMPReductionClause, OMPSimdlenClause,
                                    OMPSafelenClause, OMPAlignedClause>))
      neededSimd = &stmt;
    innerPragmas.push_back({&stmt, &frame});
    scanSequence(simd->getRawStmt(), frame);
  } else if (const auto *nested = dyn_cast<OMPParallelForDirective>(&stmt);
             nested && mayRunAlone(*nested)) {
    scanNested(*nested, frame);
  } else if (!scanControl(stmt, frame)) {
    const Stmt *before = synchronises;
    scan(stmt, frame);
    if (synchronises != before)
      for (const auto &reader : readers)
        reader->seeSynchronising(stmt, frame);
  }
}

/// Its iterations run on the thread that meets it, as they do by default.
void Body::scanNested(const OMPParallelForDirective &nested,
                      const Frame &frame) {
  const std::array notes = {&synchronises, &usesThreadIdentity, &callsUnknown};
  std::array<const Stmt *, notes.size()> before = {};
  for (auto [note, kept] : llvm::zip(notes, before))
    std::swap(*note, kept);
  scanSequence(nested.getRawStmt(), frame);
  const bool needsItsTeam = synchronises || usesThreadIdentity || callsUnknown;
  for (auto [note, kept] : llvm::zip(notes, before))
    *note = kept ? kept : *note;
  if (!needsItsTeam)
    innerPragmas.push_back({&nested, &frame});
  else if (!synchronises)
    synchronises = &nested;
}

bool Body::scanControl(const Stmt &stmt, const Frame &frame) {
  llvm::SmallVector<const Stmt *, 2> bodies;
  if (const auto *branch = dyn_cast<IfStmt>(&stmt)) {
    bodies = {branch->getThen(), branch->getElse()};
  } else if (const auto *loop = dyn_cast<DoStmt>(&stmt)) {
    bodies = {loop->getBody()};
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(&stmt)) {
    bodies = {attempt->getTryBlock()};
  } else if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase,
                 LabelStmt, AttributedStmt>(stmt)) {
    bodies = {nullptr};
    forEachChild(stmt, [&](const Stmt &child) { bodies[0] = &child; });
  } else {
    return false;
  }
  if (const auto *range = dyn_cast<CXXForRangeStmt>(&stmt))
    forEachDescendant(*range->getLoopVarStmt(),
                      [&](const Stmt &part) { rangeLoads[&part] = range; });
  const Stmt *dead = deadBranchOf(stmt);
  forEachChild(stmt, [&](const Stmt &child) {
    if (&child == dead)
      return;
    if (!llvm::is_contained(bodies, &child))
      return scan(child, frame);
    innermostLoop = dyn_cast<ForStmt>(&stmt);
    scanSequence(&child, frame);
  });
  return true;
}

bool Body::dropsResultOf(const CallExpr &call, const Frame &frame) const {
  const auto *exit = dyn_cast_or_null<ReturnStmt>(statement);
  const auto *value = exit && dropsResult(frame)
                          ? exit->getRetValue()
                          : dyn_cast_or_null<Expr>(statement);
  return value && bare(*value).IgnoreParenCasts() == &call &&
         call.isPRValue() && call.getType()->isArithmeticType();
}

bool Body::enterHelper(const Stmt &stmt, const Frame &frame) {
  const auto *expr = dyn_cast<CallExpr>(&stmt);
  const std::optional<CallParts> call = expr ? asCall(stmt) : std::nullopt;
  if (!call || !call->callee)
    return false;
  const Effects &known = effects.of(*call->callee);
  if (!entered.count(&stmt) && !known.synchronises &&
      !(searches &&
        (isLibrary(*call->callee) || llvm::any_of(known.touches, mayBeGather))))
    return false;
  const FunctionDecl *helper = definitionOf(*call, frame);
  const std::optional<Entrance> entrance =
      helper ? entranceTo(*expr, *helper, frame) : std::nullopt;
  if (!helper || !(entrance || searches)) {
    const auto isIrregular = [&](const Expr *operand) {
      return operand && dependenceOf(*operand, frame).isIrregular();
    };
    if (!nearMiss && known.synchronises &&
        (isIrregular(call->object) ||
         llvm::any_of(call->arguments, isIrregular)))
      nearMiss = refusalAt(unit, Reason::Synchronises, stmt);
    return false;
  }

  const bool isDropped = dropsResultOf(*expr, frame);
  scanChildren(stmt, frame);
  const Frame &inner = frames.emplace_back(
      Frame{helper, *call, &frame, nullptr, /*isScanned=*/true});
  helperCalls[&inner] = {expr, entrance, isDropped};
  callees.insert(helper);
  scanParameters(inner);
  const llvm::SaveAndRestore<const ForStmt *> outerLoop(innermostLoop, nullptr);
  scanSequence(helper->getBody(), inner);
  return true;
}

} // namespace ie
