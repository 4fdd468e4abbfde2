#include "forms/worksharing/Meeting.h"
#include "analysis/Scan.h"
#include "analysis/Update.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

constexpr unsigned deepestCall = 6;

/// Adds the statements from `goal` out to `root`. False if it is not below it.
bool findPath(const Stmt &root, const Stmt &goal,
              std::vector<const Stmt *> &path) {
  bool isFound = &root == &goal;
  forEachChild(root, [&](const Stmt &child) {
    isFound = isFound || findPath(child, goal, path);
  });
  if (isFound)
    path.push_back(&root);
  return isFound;
}

/// True if the update, at `site`, reads only its element and the variables of
/// its own thread.
bool readsOwnValues(const Update &update, const Stmt &site, const Frame &frame,
                    EffectAnalysis &effects) {
  std::vector<const Stmt *> path;
  if (!findPath(*frame.function->getBody(), site, path))
    return false;
  const auto region = llvm::find_if(path, llvm::IsaPred<OMPParallelDirective>);
  const Variables inside(region == path.end() ? *path.back() : **region);
  Scan scan(effects);
  scan.scan(*update.element, frame);
  for (const Update::Term &term : update.terms)
    if (term.operand)
      scan.scan(*term.operand, frame);
  return llvm::all_of(scan.accesses, [&](const Access &access) {
    const VarDecl *variable = variableNamedBy(access.object);
    return variable && variable->hasLocalStorage() &&
           !variable->getType()->isReferenceType() &&
           !effects.variables.of(*frame.function).of(*variable).escapes() &&
           (region == path.end() || inside.of(*variable).isDeclared ||
            !inside.of(*variable).changes());
  });
}

/// Finds what could observe another thread. An atomic update observes nothing;
/// the operand of a locked one may.
class WaitScan : public Scan {
public:
  using Scan::Scan;
  const Stmt *wait() const {
    return synchronises ? synchronises : callsUnknown;
  }

private:
  bool intercept(const Stmt &stmt, const Frame &frame) override {
    const auto *directive = dyn_cast<OMPExecutableDirective>(&stmt);
    const std::optional<Update> update =
        isa<OMPAtomicDirective, OMPCriticalDirective>(stmt) &&
                !directive->hasClausesOfKind<OMPCaptureClause>()
            ? matchUpdate(*directive->getRawStmt()->IgnoreContainers(),
                          effects.unit.ast)
            : std::nullopt;
    const bool onlyUpdates =
        update && (isa<OMPAtomicDirective>(stmt) ||
                   readsOwnValues(*update, stmt, frame, effects));
    if (!onlyUpdates &&
        !isa<OMPForDirective, OMPForSimdDirective, OMPSingleDirective,
             OMPSectionsDirective, OMPSectionDirective, OMPMasterDirective,
             OMPMaskedDirective, OMPBarrierDirective>(stmt))
      return false;
    scanChildren(stmt, frame);
    return true;
  }
};

bool hasEnding(const Decl *decl) {
  const auto *variable = dyn_cast<VarDecl>(decl);
  return variable &&
         (variable->hasAttr<CleanupAttr>() ||
          variable->getType().getNonReferenceType().isDestructedType());
}

bool endsInBarrier(const Stmt &stmt) {
  return isa<OMPForDirective, OMPForSimdDirective, OMPSingleDirective,
             OMPSectionsDirective, OMPBarrierDirective>(stmt) &&
         !cast<OMPExecutableDirective>(stmt)
              .hasClausesOfKind<OMPNowaitClause>();
}

/// Walks against the flow of control. Each way back must end at a barrier, or
/// at the start of the region, before it meets a wait.
class BackwardSearch {
public:
  explicit BackwardSearch(EffectAnalysis &effects) : effects(effects) {}

  /// False if a wait is possible. `wait` is then set, if its code was seen.
  bool isClearBefore(const Stmt &goal, const FunctionDecl &function,
                     unsigned depth) {
    std::vector<const Stmt *> path;
    if (depth > deepestCall || holds<LabelStmt>(*function.getBody()) ||
        !findPath(*function.getBody(), goal, path))
      return false;
    for (const auto [child, parent] : llvm::zip(path, llvm::drop_begin(path))) {
      if (isa<OMPParallelDirective>(parent))
        return true;
      if (const End end = searchBefore(*child, *parent, function);
          end != End::Open)
        return end == End::Barrier;
    }
    return areCallsClear(function, depth);
  }

  const Stmt *wait = nullptr;

private:
  enum class End { Barrier, Wait, Open };

  End searchBefore(const Stmt &child, const Stmt &parent,
                   const FunctionDecl &function) {
    if (const auto *block = dyn_cast<CompoundStmt>(&parent))
      return search(
          ArrayRef(block->body_begin(), llvm::find(block->body(), &child)),
          function, 0);
    const bool repeats =
        isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(parent);
    if (!repeats && !isa<IfStmt, AttributedStmt, ExprWithCleanups>(parent))
      return End::Wait;
    bool waits = false;
    forEachChild(parent, [&](const Stmt &part) {
      const auto *branch = dyn_cast<IfStmt>(&parent);
      if (&part != &child && !(branch && (&part == branch->getThen() ||
                                          &part == branch->getElse())))
        waits = waits || scan(part, function) == End::Wait;
    });
    // The way from the end of a serial loop's body, beside that from before it.
    if (repeats && !waits)
      waits = (!runsToItsEnd(child) ? scan(child, function)
                                    : search(child, function, 0)) == End::Wait;
    return waits ? End::Wait : End::Open;
  }

  /// True if each `continue` in `code` is inside a directive, and so skips no
  /// barrier.
  static bool runsToItsEnd(const Stmt &code) {
    bool passes = !isa<ContinueStmt>(code);
    if (!isa<OMPExecutableDirective>(code))
      forEachChild(code,
                   [&](const Stmt &part) { passes &= runsToItsEnd(part); });
    return passes;
  }

  End search(ArrayRef<Stmt *> statements, const FunctionDecl &function,
             unsigned depth) {
    for (const Stmt *stmt : llvm::reverse(statements))
      if (const End end = search(*stmt, function, depth); end != End::Open)
        return end;
    return End::Open;
  }

  /// From the end of `stmt`.
  End search(const Stmt &stmt, const FunctionDecl &function, unsigned depth) {
    if (endsInBarrier(stmt))
      return End::Barrier;
    if (const auto *block = dyn_cast<CompoundStmt>(&stmt)) {
      // Destructors run last.
      for (const Stmt *part : block->body())
        if (const auto *declaration = dyn_cast<DeclStmt>(part);
            declaration && llvm::any_of(declaration->decls(), hasEnding) &&
            scan(*part, function) == End::Wait)
          return End::Wait;
      return search(ArrayRef(block->body_begin(), block->body_end()), function,
                    depth);
    }
    const std::optional<CallParts> call =
        isa<CallExpr>(stmt) ? asCall(stmt) : std::nullopt;
    const FunctionDecl *callee = nullptr;
    if (call && call->callee && !call->isVirtual && depth < deepestCall &&
        call->callee->hasBody(callee) && !mayBeReplaced(*callee) &&
        !holds<ReturnStmt, LabelStmt>(*callee->getBody()) &&
        search(*callee->getBody(), *callee, depth + 1) == End::Barrier)
      return End::Barrier;
    return scan(stmt, function);
  }

  End scan(const Stmt &stmt, const FunctionDecl &function) {
    const Frame frame = {&function, {}};
    WaitScan found(effects);
    found.scan(stmt, frame);
    wait = found.wait();
    return wait ? End::Wait : End::Open;
  }

  /// Only a function that no other unit or pointer can call has known callers.
  bool areCallsClear(const FunctionDecl &callee, unsigned depth) {
    if (callee.isExternallyVisible() || isa<CXXMethodDecl>(callee) ||
        callee.hasAttr<UsedAttr>())
      return false;
    bool isClear = true;
    int otherUses = 0;
    const auto countUses = [&](const Stmt &stmt) {
      const auto *name = dyn_cast<DeclRefExpr>(&stmt);
      otherUses += name && declaresSameEntity(name->getDecl(), &callee);
    };
    forEachGlobalDecl(*effects.unit.ast.getTranslationUnitDecl(),
                      [&](const Decl &decl) {
                        if (const auto *variable = dyn_cast<VarDecl>(&decl);
                            variable && variable->getInit())
                          forEachDescendant(*variable->getInit(), countUses);
                      });
    for (const FunctionDecl *caller : effects.unit.functions()) {
      if (caller->isDependentContext())
        continue;
      forEachDescendant(*caller->getBody(), [&](const Stmt &stmt) {
        countUses(stmt);
        const auto *call = dyn_cast<CallExpr>(&stmt);
        if (!call || !declaresSameEntity(call->getDirectCallee(), &callee))
          return;
        --otherUses;
        for (const Expr *argument : call->arguments())
          isClear = isClear && scan(*argument, *caller) != End::Wait;
        isClear = isClear && isClearBefore(stmt, *caller, depth + 1);
      });
    }
    return isClear && !otherUses;
  }

  EffectAnalysis &effects;
};

} // namespace

const Stmt *findWaitBefore(const LoopInstance &loop, EffectAnalysis &effects) {
  BackwardSearch search(effects);
  if (search.isClearBefore(*loop.directive, *loop.function, 0))
    return nullptr;
  return search.wait ? search.wait : loop.directive;
}

const Stmt *findCancellation(const LoopInstance &loop) {
  const Stmt *found = nullptr;
  if (!loop.enclosing.empty())
    forEachDescendant(*loop.enclosing.back(), [&](const Stmt &stmt) {
      const auto *cancel = dyn_cast<OMPCancelDirective>(&stmt);
      if (cancel && cancel->getCancelRegion() == llvm::omp::OMPD_parallel)
        found = cancel;
    });
  return found;
}

bool endsRegion(const LoopInstance &loop) {
  if (loop.enclosing.empty() ||
      !isa<OMPParallelDirective>(loop.enclosing.back()))
    return false;
  const Stmt *last = loop.enclosing.back()->getRawStmt();
  while (const auto *block = dyn_cast_or_null<CompoundStmt>(last))
    last = block->body_back();
  return last == loop.directive;
}

} // namespace ie
