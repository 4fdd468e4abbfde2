#include "body/Body.h"
#include "analysis/Library.h"

#include "frontend/Walk.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace ie {
namespace {

constexpr size_t mostHelperCalls = 256;

/// True if a copy under another name, with more parameters, would be compiled
/// as the function is.
bool hasOnlyPlainAttributes(const FunctionDecl &function) {
  return llvm::all_of(
      function.getMostRecentDecl()->attrs(), [](const Attr *attribute) {
        return attribute->isImplicit() ||
               isa<AlwaysInlineAttr, NoInlineAttr, FlattenAttr, HotAttr,
                   ColdAttr, UnusedAttr, UsedAttr, NoThrowAttr, NoDebugAttr,
                   ArtificialAttr, WarnUnusedResultAttr, VisibilityAttr,
                   OMPDeclareSimdDeclAttr, OMPDeclareTargetDeclAttr>(attribute);
      });
}

/// Clang drops the attributes that only GCC knows, so the tokens must tell.
bool hasForeignAttribute(const FunctionDecl &declared, const Unit &unit) {
  const auto ends = [&](size_t at) {
    return unit.tokens[at].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                   tok::eof);
  };
  size_t at = unit.tokens.indexOf(declared.getLocation()).value_or(0);
  while (at > 0 && !ends(at - 1))
    --at;
  for (int depth = 0, list = -1; !ends(at); ++at) {
    const Token &token = unit.tokens[at];
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    list = token.is(tok::kw___attribute) ? depth + 2
           : depth + 2 <= list           ? -1
                                         : list;
    const bool isScoped =
        at > 1 && unit.tokens[at - 1].is(tok::coloncolon) &&
        unit.tokens[at - 2].is(tok::identifier) &&
        unit.tokens[at - 2].getIdentifierInfo()->getName().trim('_') == "gnu";
    if (token.is(tok::identifier) && (depth == list || isScoped) &&
        AttributeCommonInfo::getParsedKind(token.getIdentifierInfo(), nullptr,
                                           AttributeCommonInfo::AS_GNU) ==
            AttributeCommonInfo::UnknownAttribute)
      return true;
  }
  return false;
}

/// A copy under another name would be no friend.
bool isFriend(const FunctionDecl &function) {
  const auto befriends = [](const Decl *decl) {
    return decl->getFriendObjectKind();
  };
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  return llvm::any_of(function.redecls(), befriends) ||
         (generic && llvm::any_of(generic->redecls(), befriends));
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
           std::set<const Stmt *> entered)
    : Scan(effects), loop(loop), unit(effects.unit),
      isTrusted(isMarked(unit, loop.directive->getBeginLoc(), "trust")),
      entered(std::move(entered)), sharing(loop),
      aliasing(loop, sharing, effects, areDisjoint),
      dependence(effects.variables, sharing.changed, sharing.counters) {
  for (const AccessKind *kind : kinds)
    readers.push_back(kind->createReader(*this));
  const Frame &frame =
      frames.emplace_back(Frame{loop.function, {}, nullptr, &sharing.changed});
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
    return place.root == Place::Root::Temporary
               ? place.reach != Place::Reach::Beyond
               : place.variable && place.isWithinRoot() &&
                     sharing.isPrivate(*place.variable);
  });
}

const Access *Body::findPointerStore() const {
  const auto found = llvm::find_if(accesses, [&](const Access &access) {
    // Locators follow a named pointer, and what the iteration itself declares.
    return access.storesPointer() &&
           !llvm::all_of(access.places, [&](const Place &place) {
             return place.isWithinRoot() &&
                    (place.root == Place::Root::Temporary ||
                     (place.variable &&
                      (sharing.changed.of(*place.variable).isDeclared ||
                       (place.variable->getType()->isPointerType() &&
                        isLocalTo(*place.variable, *access.frame->function)))));
           });
  });
  return found == accesses.end() ? nullptr : &*found;
}

bool Body::intercept(const Stmt &stmt, const Frame &frame) {
  if (isa<OMPCancelDirective, OMPCancellationPointDirective, OMPScanDirective>(
          stmt))
    cancels = &stmt;
  for (const auto &reader : readers)
    reader->see(stmt, frame);
  return enterHelper(stmt, frame);
}

void Body::scanClaimed(const Stmt &code, const Frame &frame, Claim how) {
  const llvm::SaveAndRestore outer(claim, std::max(claim, how));
  scan(code, frame);
}

void Body::scanSequence(ArrayRef<const Stmt *> statements, const Frame &frame) {
  while (!statements.empty()) {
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
    simdPragmas.push_back({&stmt, &frame});
    scanSequence(simd->getRawStmt(), frame);
  } else if (!scanControl(stmt, frame)) {
    const Stmt *before = synchronises;
    scan(stmt, frame);
    if (synchronises != before)
      for (const auto &reader : readers)
        reader->seeSynchronising(stmt, frame);
  }
}

bool Body::scanControl(const Stmt &stmt, const Frame &frame) {
  llvm::SmallVector<const Stmt *, 2> bodies;
  if (const auto *branch = dyn_cast<IfStmt>(&stmt)) {
    bodies = {branch->getThen(), branch->getElse()};
  } else if (const auto *loop = dyn_cast<DoStmt>(&stmt)) {
    bodies = {loop->getBody()};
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
  forEachChild(stmt, [&](const Stmt &child) {
    if (!llvm::is_contained(bodies, &child))
      return scan(child, frame);
    innermostLoop = dyn_cast<ForStmt>(&stmt);
    scanSequence(&child, frame);
  });
  return true;
}

bool Body::canEnter(const Stmt &stmt, const Frame &frame) const {
  const auto *expr = dyn_cast<CallExpr>(&stmt);
  const std::optional<CallParts> call = expr ? asCall(stmt) : std::nullopt;
  const FunctionDecl *helper = nullptr;
  if (!call || !call->callee || call->isVirtual ||
      !call->callee->hasBody(helper) || !helper->getIdentifier() ||
      isLibrary(*helper) || helper->isVariadic() || helper->isConstexpr() ||
      mayBeReplaced(*helper) || !hasOnlyPlainAttributes(*helper) ||
      helper->hasCXXExplicitFunctionObjectParameter() ||
      helper->getTemplateSpecializationKind() == TSK_ExplicitSpecialization ||
      frames.size() > mostHelperCalls)
    return false;
  for (const Frame *outer = &frame; outer; outer = outer->caller)
    if (outer->function == helper)
      return false;
  // A copy stands right after the helper, in the same class or namespace.
  const FunctionDecl *pattern = helper->getTemplateInstantiationPattern();
  pattern = pattern ? pattern : helper;
  const auto *method = dyn_cast<CXXMethodDecl>(pattern);
  const auto *name = dyn_cast<DeclRefExpr>(expr->getCallee()->IgnoreImpCasts());
  const auto *member = dyn_cast<MemberExpr>(expr->getCallee());
  const auto end = unit.tokens.indexOf(pattern->getEndLoc()),
             use = unit.tokens.indexOf(stmt.getBeginLoc());
  return (name || member) && end && use && !pattern->isOutOfLine() &&
         pattern->hasWrittenPrototype() &&
         llvm::none_of(pattern->redecls(),
                       [&](const FunctionDecl *declared) {
                         return hasForeignAttribute(*declared, unit);
                       }) &&
         !isFriend(*pattern) &&
         !isa<UsingShadowDecl>(name ? name->getFoundDecl()
                                    : member->getFoundDecl().getDecl()) &&
         (method ? !method->isVirtual() : *end < *use) &&
         (pattern->isFirstDecl() ||
          llvm::none_of(call->arguments, llvm::IsaPred<CXXDefaultArgExpr>)) &&
         editableRange(unit, *pattern->getBody()) &&
         isa<CompoundStmt>(pattern->getBody());
}

bool Body::enterHelper(const Stmt &stmt, const Frame &frame) {
  const std::optional<CallParts> call =
      isa<CallExpr>(stmt) ? asCall(stmt) : std::nullopt;
  if (!call || !call->callee ||
      !(entered.count(&stmt) || effects.of(*call->callee).synchronises))
    return false;
  if (!canEnter(stmt, frame)) {
    if (!nearMiss && llvm::any_of(call->arguments, [&](const Expr *argument) {
          return dependenceOf(*argument, frame).isIrregular();
        }))
      nearMiss = refusalAt(unit, Reason::Synchronises, stmt);
    return false;
  }

  scanChildren(stmt, frame);
  const FunctionDecl &helper = *call->callee->getDefinition();
  const Frame &inner = frames.emplace_back(Frame{&helper, *call, &frame});
  helperCalls[&inner] = cast<CallExpr>(&stmt);
  callees.insert(&helper);
  scanParameters(inner);
  const ForStmt *outerLoop = std::exchange(innermostLoop, nullptr);
  scanSequence(helper.getBody(), inner);
  innermostLoop = outerLoop;
  return true;
}

} // namespace ie
