// The scatter half, and what both halves share. Gathers.cpp has the other.

#include "legality/RecipeWriter.h"
#include "effects/Library.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Anchors.h"
#include "legality/Invariants.h"
#include "legality/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

/// The runtime logs a target's number in one byte.
constexpr size_t mostTargets = 255;

bool isPacked(const Expr &lvalue) {
  const auto *member = dyn_cast<MemberExpr>(&spelled(lvalue));
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&spelled(lvalue));
  const auto *field =
      member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field)
    return subscript &&
           spelled(*subscript->getBase()).getType()->isArrayType() &&
           isPacked(*subscript->getBase());
  return field->hasAttr<PackedAttr>() ||
         field->getParent()->hasAttr<PackedAttr>() ||
         field->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
         (!member->isArrow() && isPacked(*member->getBase()));
}

bool uses(const Stmt &code, llvm::function_ref<bool(const VarDecl &)> matches) {
  bool found = false;
  forEachDescendant(code, [&](const Stmt &stmt) {
    const VarDecl *variable = variableNamedBy(dyn_cast<Expr>(&stmt));
    found |= variable && matches(*variable);
  });
  return found;
}

/// The `base` and `index` of `base[index]`, where elements are adjacent.
std::pair<const Expr *, const Expr *> asSubscript(const Expr &element) {
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&element))
    return {subscript->getBase(), subscript->getIdx()};
  const std::optional<CallParts> call = asCall(element);
  if (call && call->callee &&
      call->callee->getOverloadedOperator() == OO_Subscript &&
      call->callee->getParent()->getParent()->isStdNamespace() &&
      holdingOf(call->object->getType()) != Holding::Views &&
      !isSegmented(call->object->getType()) && isAccessor(*call->callee))
    return {call->object, call->arguments[0]};
  return {};
}

} // namespace

std::optional<TokenRange> RecipeWriter::tokensIn(const Frame &frame,
                                                 SourceRange range) const {
  const Scope &scope = scopeOf(frame);
  const TokenRange whole =
      scope.helper ? scope.helper->definition : recipe.pragma.body;
  const std::optional<TokenRange> tokens = tokensOf(unit, range);
  return tokens && whole.first <= tokens->first && tokens->last <= whole.last
             ? tokens
             : std::nullopt;
}

std::optional<Refusal> RecipeWriter::addHelper(const Frame &frame) {
  const CallExpr &call = *body.helperCalls.at(&frame);
  const FunctionDecl *pattern =
      frame.function->getTemplateInstantiationPattern();
  pattern = pattern ? pattern : frame.function;
  const FunctionTemplateDecl *generic = pattern->getDescribedFunctionTemplate();
  const auto definition = tokensOf(unit, generic ? generic->getSourceRange()
                                                 : pattern->getSourceRange());
  const auto name = unit.tokens.indexOf(pattern->getLocation());
  const auto callee =
      tokensIn(*frame.caller, {call.getCallee()->IgnoreImpCasts()->getExprLoc(),
                               call.getCallee()->getEndLoc()});
  if (!definition || !name || !callee || !spelledRange(unit, *definition) ||
      unit.tokens[*name + 1].isNot(tok::l_paren) ||
      unit.tokens[callee->last + 1].isNot(tok::l_paren) ||
      unit.tokens[definition->first - 1].is(tok::string_literal))
    return refusalAt(unit, Reason::NotEditable, call);
  const TokenRange code = *tokensOf(unit, *pattern->getBody());
  if (mentions(unit, code, {"__FUNCTION__"}) ||
      (mentions(unit, code, {"__func__", "__PRETTY_FUNCTION__"}) &&
       !mentions(unit, code, {"assert"})))
    return refusalAt(unit, Reason::NotCopyable, call);
  if (auto refusal = checkCopyable(unit, *frame.function->getBody(), code))
    return refusal;

  size_t callName = callee->first;
  while (callName < callee->last && unit.tokens[callName + 1].isNot(tok::less))
    ++callName;
  const Scope::Helper helper = {*definition,
                                *name,
                                *name + 1,
                                callName,
                                callee->last + 1,
                                scopes.at(frame.caller),
                                !generic && !isa<CXXMethodDecl>(pattern) &&
                                    pattern->getStorageClass() == SC_None};
  const auto known = llvm::find_if(recipe.scopes, [&](const Scope &scope) {
    return scope.helper && scope.helper->caller == helper.caller &&
           scope.helper->callName == callName;
  });
  scopes[&frame] = size_t(known - recipe.scopes.begin());
  if (known == recipe.scopes.end())
    recipe.scopes.emplace_back().helper = helper;
  else if (known->helper->name != helper.name)
    return refusalAt(unit, Reason::InstancesDiffer, call);
  return std::nullopt;
}

std::optional<Refusal>
RecipeWriter::dropPragmas(ArrayRef<Body::Located> pragmas) {
  for (const Body::Located &pragma : pragmas) {
    std::optional<TokenRange> tokens =
        tokensIn(*pragma.frame, pragma.stmt->getBeginLoc());
    if (!tokens)
      return refusalAt(unit, Reason::NotEditable, *pragma.stmt);
    while (unit.tokens[tokens->last].isNot(tok::annot_pragma_openmp_end))
      ++tokens->last;
    scopeOf(*pragma.frame).dropped[tokens->first] = *tokens;
  }
  return std::nullopt;
}

std::optional<Refusal> RecipeWriter::addScopes() {
  for (const Frame &frame : llvm::drop_begin(body.frames))
    if (auto refusal = addHelper(frame))
      return refusal;
  for (const Body::Located &call : body.lockCalls) {
    const auto tokens = tokensIn(*call.frame, call.stmt->getSourceRange());
    const auto lock =
        tokensIn(*call.frame, cast<CallExpr>(bare(*cast<Expr>(call.stmt)))
                                  .getArg(0)
                                  ->getSourceRange());
    if (!tokens || !lock)
      return refusalAt(unit, Reason::NotEditable, *call.stmt);
    scopeOf(*call.frame).locks[tokens->first] = {*tokens, *lock};
  }
  for (const Body::Located &declaration : body.atomicRefs) {
    const auto tokens =
        tokensIn(*declaration.frame, declaration.stmt->getSourceRange());
    if (!tokens || spansDirective(unit, *tokens))
      return refusalAt(unit, Reason::NotEditable, *declaration.stmt);
    scopeOf(*declaration.frame).dropped[tokens->first] = *tokens;
  }
  if (auto refusal = dropPragmas(body.pragmas))
    return refusal;
  return dropPragmas(body.simdPragmas);
}

std::optional<Refusal>
RecipeWriter::checkTarget(const Body::GuardedUpdate &guarded,
                          const Access &access) const {
  const Update &update = guarded.update;
  const Operator family = familyOf(update.terms.front().op);
  // A deferred update must not outlive its element.
  if (llvm::any_of(guarded.places, [&](const Place &place) {
        return body.isPrivate({place}) ||
               place.root == Place::Root::Temporary ||
               (place.variable &&
                sharing.changed.of(*place.variable).isDeclared);
      }))
    return refusalAt(unit, Reason::PrivateTarget, *update.element);
  if (!update.isPointer && isPacked(*update.element))
    return refusalAt(unit, Reason::UnsupportedUpdate, *update.element);
  if (guarded.guard != Body::Guard::Atomic &&
      recipe.pragma.shape == Shape::Solo)
    return refusalAt(unit, Reason::NeedsBarrier, *update.statement);
  if (guarded.guard == Body::Guard::Reduction) {
    const Operator reduces =
        sharing.reducedArrays.at(aliasing.anchoredPlacesOf(access)[0].variable);
    if (family != reduces &&
        !(family >= Operator::Min && reduces >= Operator::Min &&
          (size_t(family) - size_t(reduces)) % 2 == 0))
      return refusalAt(unit, Reason::UnsupportedUpdate, *update.statement);
  }
  for (const Target &other : targets) {
    const QualType type = other.type;
    const bool commutes =
        other.family == family && access.type == other.access.type &&
        (!access.type.empty() ||
         unit.ast.getTypeSize(type) == unit.ast.getTypeSize(update.type())) &&
        (family < Operator::Min ||
         type->isSignedIntegerType() == update.type()->isSignedIntegerType());
    if (!commutes && aliasing.mayOverlap(access, other.access))
      return refusalAt(unit, Reason::MixedUpdates, *update.statement);
  }
  return std::nullopt;
}

std::optional<Refusal>
RecipeWriter::addUpdate(const Body::GuardedUpdate &guarded) {
  const Update &update = guarded.update;
  const Frame &frame = *guarded.frame;
  const Access access = {&frame,
                         update.element,
                         update.element,
                         update.isPointer,
                         "",
                         guarded.places,
                         true,
                         aliasClassOf(update.type(), unit.ast),
                         update.isPointer ? "" : fieldOf(*update.element)};
  if (auto refusal = checkTarget(guarded, access))
    return refusal;

  const bool isExpression = isa<Expr>(update.statement);
  const auto statement =
      isExpression ? tokensIn(frame, update.statement->getSourceRange())
                   : tokensOf(unit, *update.statement);
  const auto element = tokensIn(frame, update.element->getSourceRange());
  const auto lineOf = [&](size_t token) {
    return unit.sources().getExpansionLineNumber(
        unit.tokens[token].getLocation());
  };
  if (!statement || !element || spansDirective(unit, *statement) ||
      (lineOf(statement->first) != lineOf(statement->last) &&
       mentions(unit, *statement, {"__LINE__"})))
    return refusalAt(unit, Reason::NotEditable, *update.statement);
  UpdateEdit edit = {*statement,
                     *element,
                     update.isPointer,
                     isComplex(update.type()),
                     !isExpression,
                     {},
                     0,
                     rowOf(guarded)};
  for (const Update::Term &term : update.terms) {
    const auto operand = term.operand
                             ? tokensIn(frame, term.operand->getSourceRange())
                             : std::nullopt;
    if (term.operand && !operand)
      return refusalAt(unit, Reason::NotEditable, *update.statement);
    edit.terms.emplace_back(term.op, operand);
  }

  // Updates share a target, and so a window, if they share an array and a kind.
  const Operator family = familyOf(update.terms.front().op);
  std::string identity = aliasing.identityOf(access);
  identity =
      (identity.empty() ? "@" + std::to_string(statement->first) : identity) +
      nameOf(family).str();
  const auto numberOf = [&] {
    return unsigned(llvm::find_if(recipe.targets,
                                  [&](const Recipe::Target &target) {
                                    return target.identity == identity;
                                  }) -
                    recipe.targets.begin());
  };
  while (llvm::any_of(targets, [&](const Target &other) {
    return other.number == numberOf() &&
           !unit.ast.hasSameUnqualifiedType(other.type, update.type());
  }))
    identity += "'";
  edit.target = numberOf();
  const std::optional<Anchor> base =
      findAnchor(*update.element, frame, sharing, effects, false);
  if (edit.target == recipe.targets.size())
    recipe.targets.push_back({identity, base});
  else if (auto &known = recipe.targets[edit.target].base;
           known && (!base || base->form != known->form))
    known.reset();
  if (recipe.targets.size() > mostTargets)
    return refusalAt(unit, Reason::TooLarge, *update.statement);
  if (llvm::none_of(targets, [&](const Target &other) {
        return other.number == edit.target &&
               isSameExpression(*other.access.object, *update.element,
                                unit.ast) &&
               other.access.frame == &frame;
      }))
    targets.push_back({access, update.type(), family, edit.target});
  recipe.isReplayable &= arithmeticOf(update, unit.ast) == Arithmetic::Exact;

  const auto [known, isNew] =
      scopeOf(frame).updates.try_emplace(statement->first, edit);
  if (!edit.row)
    known->second.row.reset();
  if (!isNew && (known->second.target != edit.target ||
                 known->second.isComplex != edit.isComplex ||
                 known->second.terms.front().first != edit.terms.front().first))
    return refusalAt(unit, Reason::InstancesDiffer, *update.statement);
  return std::nullopt;
}

std::optional<UpdateEdit::Row>
RecipeWriter::rowOf(const Body::GuardedUpdate &guarded) const {
  const Update &update = guarded.update;
  const ForStmt *loop = guarded.soleLoop;
  const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
  const auto [base, index] = asSubscript(spelled(*update.element));
  if (!counting || counting->includesBound || !base || update.isPointer ||
      update.terms.size() > 1 || isComplex(update.type()) ||
      unit.ast.getTypeSize(counting->counter->getType()) < 32 ||
      cast<BinaryOperator>(bare(*loop->getCond())).getOpcode() != BO_LT ||
      counting->name->getType()->isSignedIntegerType() !=
          counting->counter->getType()->isSignedIntegerType() ||
      !counting->bound->getType()->isIntegerType())
    return std::nullopt;

  // The index is the counter, or that plus an offset in a type that cannot
  // wrap.
  const Expr *offset = nullptr, *step = &spelled(*index);
  if (const auto *sum = dyn_cast<BinaryOperator>(step);
      sum && sum->getOpcode() == BO_Add &&
      (sum->getType()->isSignedIntegerType() ||
       unit.ast.getTypeSize(sum->getType()) == 64)) {
    offset = sum->getLHS();
    step = &spelled(*sum->getRHS());
    if (variableNamedBy(step) != counting->counter) {
      offset = sum->getRHS();
      step = &spelled(*sum->getLHS());
    }
  }
  const Variables inner(*loop);
  const Frame &frame = *guarded.frame;
  const auto isFixed = [&](const Expr *expr) {
    return !expr || (isPure(*expr, frame, effects) &&
                     !uses(*expr, [&](const VarDecl &variable) {
                       return inner.of(variable).changes();
                     }));
  };
  bool onlyUpdates = isPure(*counting->first, frame, effects) &&
                     !uses(*counting->first, [&](const VarDecl &variable) {
                       return &variable == counting->counter;
                     });
  for (const Update::Term &term : update.terms)
    onlyUpdates &= !term.operand || isPure(*term.operand, frame, effects);
  forEachDescendant(*loop->getBody(), [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->hasInit())
          onlyUpdates &= isPure(*variable->getInit(), frame, effects);
  });
  const auto whole = tokensOf(unit, *loop);
  const auto condition = tokensIn(frame, loop->getCond()->getSourceRange());
  const auto counter = tokensIn(frame, counting->name->getSourceRange());
  const auto bound = tokensIn(frame, counting->bound->getSourceRange());
  if (variableNamedBy(step) != counting->counter || !onlyUpdates ||
      !isFixed(base) || !isFixed(offset) || !isFixed(counting->bound) ||
      !whole || !condition || !counter || !bound ||
      // A pragma before the loop must stay next to it.
      spansDirective(unit, {whole->first - 1, condition->last}) ||
      mentions(unit, {whole->first - 1, whole->first}, {"_Pragma"}) ||
      !spelledRange(unit, *whole))
    return std::nullopt;
  return UpdateEdit::Row{*whole,
                         {whole->first + 2, condition->first - 1},
                         *condition,
                         *counter,
                         *bound};
}

std::optional<WatchEdit> RecipeWriter::watchOf(const Access &access) const {
  const Frame &frame = *access.frame;
  const auto watch = [&](WatchEdit::Form form, SourceRange range,
                         std::string name = "") {
    const std::optional<TokenRange> tokens = tokensIn(frame, range);
    return tokens ? std::optional(
                        WatchEdit{form, *tokens, std::move(name), {}, false, 0})
                  : std::nullopt;
  };
  if (const auto range = body.rangeLoads.find(access.site);
      range != body.rangeLoads.end()) {
    const CXXForRangeStmt &loop = *range->second;
    const auto declaration = tokensIn(
        frame, {loop.getLoopVarStmt()->getBeginLoc(), loop.getColonLoc()});
    const auto loopBody = tokensOf(unit, *loop.getBody());
    if (!declaration || !loopBody || access.object != access.site ||
        access.object->IgnoreImpCasts()->getType()->isPointerType() ||
        !isa<UnaryOperator, CXXOperatorCallExpr>(
            access.object->IgnoreImpCasts()))
      return std::nullopt;
    return WatchEdit{WatchEdit::Form::RangeElement,
                     {declaration->first, declaration->last - 1},
                     "",
                     *loopBody,
                     false,
                     0};
  }
  if (access.container && !access.writes)
    return watch(WatchEdit::Form::Container,
                 spelled(*access.container).getSourceRange());
  const bool isCall =
      isa<CallExpr>(access.site) && !isa<CXXOperatorCallExpr>(access.site);
  if (!access.object) {
    const VarDecl *global = globalOf(access, unit.ast);
    const auto declared =
        global ? unit.tokens.indexOf(global->getLocation()) : std::nullopt;
    const bool isCxx = unit.ast.getLangOpts().CPlusPlus;
    auto edit = watch(WatchEdit::Form::Call, access.site->getSourceRange(),
                      (isCxx ? "::" : "") + access.global);
    if (!isCall || !declared || !edit || *declared > edit->tokens.first ||
        global->getType()->isIncompleteType())
      return std::nullopt;
    const bool isShadowed =
        !isCxx && llvm::any_of(frame.function->decls(), [&](const Decl *decl) {
          return isa<NamedDecl>(decl) &&
                 cast<NamedDecl>(decl)->getIdentifier() ==
                     global->getIdentifier();
        });
    const auto function = tokensOf(unit, frame.function->getSourceRange());
    return isShadowed ||
                   (!isCxx && (!function ||
                               mentions(unit, *function, {global->getName()})))
               ? std::nullopt
               : edit;
  }
  const Expr &object = spelled(*access.object);
  if (const auto *self = dyn_cast<CXXThisExpr>(&object);
      self && self->isImplicit())
    return isCall ? watch(WatchEdit::Form::Call, access.site->getSourceRange(),
                          "*this")
                  : std::nullopt;
  const auto *conversion = dyn_cast<CXXMemberCallExpr>(&object);
  const QualType type = access.objectIsPointer
                            ? access.object->getType()->getPointeeType()
                            : object.getType();
  if ((conversion &&
       isa_and_nonnull<CXXConversionDecl>(conversion->getMethodDecl())) ||
      isPacked(object) || type->isIncompleteType() ||
      (!access.objectIsPointer && !object.isGLValue()))
    return std::nullopt;
  return watch(access.objectIsPointer ? WatchEdit::Form::Pointer
                                      : WatchEdit::Form::Object,
               object.getSourceRange());
}

std::optional<Refusal> RecipeWriter::watchAccesses() {
  std::optional<Refusal> unchecked;
  for (const auto &[position, access] : llvm::enumerate(body.accesses)) {
    const size_t index = position;
    const bool isLocked =
        !isTrusted &&
        llvm::any_of(body.sections, [&](const Body::Section &section) {
          return section.firstAccess <= index && index < section.endAccess;
        });
    std::set<unsigned> watched;
    for (const Target &target : targets) {
      if (watched.count(target.number) ||
          !aliasing.mayOverlap(target.access, access))
        continue;
      watched.insert(target.number);
      const std::string identity = aliasing.identityOf(access);
      const bool isOwnText = access.object == access.site;
      if (isOwnText && !identity.empty() &&
          identity == aliasing.identityOf(target.access))
        return refusalAt(unit, Reason::TargetAccessed, *access.site);
      // A watch that speaks before an update would miss it.
      if (std::optional<WatchEdit> watch = watchOf(access);
          watch && (!access.straddlesUpdate || isTrusted)) {
        watch->holder = target.number;
        if (isOwnText && !access.frame->caller &&
            watch->form == WatchEdit::Form::Object)
          watch->extent = findExtent(*access.object, sharing, unit);
        // Where instances disagree on the extent, there is none.
        std::set<WatchEdit> &watches = scopeOf(*access.frame).watches;
        if (auto known = watches.extract(*watch);
            known && !known.value().extent)
          watch->extent.reset();
        watches.insert(*watch);
        if (isLocked) {
          lockedReads.emplace(index, *watch);
          if (!recipe.lockedRead)
            recipe.lockedRead = refusalAt(unit, Reason::MayAlias, *access.site);
        }
      } else if (body.canEnter(*access.site, *access.frame) || !isTrusted) {
        if (body.canEnter(*access.site, *access.frame))
          callsToEnter.insert(access.site);
        unchecked = unchecked ? unchecked
                              : refusalAt(unit, Reason::MayAlias, *access.site);
      }
    }
  }
  return unchecked;
}

/// False unless every address of the section can be computed at its start.
bool RecipeWriter::addPreview(const Body::Section &section) {
  const Frame &frame = *section.opener.frame;
  const auto updates =
      ArrayRef(body.updates)
          .slice(section.firstUpdate, section.endUpdate - section.firstUpdate);
  const auto reads =
      llvm::make_range(lockedReads.lower_bound(section.firstAccess),
                       lockedReads.lower_bound(section.endAccess));
  if (reads.empty() && updates.size() == 1 &&
      updates[0].update.terms.size() == 1 &&
      !isComplex(updates[0].update.type()) && section.statements.size() == 1 &&
      section.statements[0]->IgnoreContainers() == updates[0].update.statement)
    return true;

  // Only a minimum or maximum may branch: it evaluates everything on both
  // sides.
  std::set<const Stmt *> extremes;
  for (const Body::GuardedUpdate &guarded : updates)
    if (guarded.update.terms[0].op >= Operator::Min)
      forEachDescendant(*guarded.update.statement,
                        [&](const Stmt &stmt) { extremes.insert(&stmt); });
  const auto branches = [&](const Stmt &code) {
    bool found = false;
    forEachDescendant(code, [&](const Stmt &stmt) {
      const auto *binary = dyn_cast<BinaryOperator>(&stmt);
      found |= (binary && binary->isLogicalOp()) ||
               (!extremes.count(&stmt) &&
                (isa<AbstractConditionalOperator>(stmt) ||
                 !isa<Expr, CompoundStmt, DeclStmt, NullStmt>(stmt)));
    });
    return found;
  };
  if (llvm::any_of(section.statements,
                   [&](const Stmt *stmt) { return branches(*stmt); }))
    return false;
  const bool writesPrivately = llvm::any_of(
      ArrayRef(body.accesses)
          .slice(section.firstAccess, section.endAccess - section.firstAccess),
      [](const Access &access) {
        return access.writes && !variableNamedBy(access.object);
      });
  const auto isKnownAtStart = [&](const Expr &expr, const Frame *where) {
    return where == &frame && !writesPrivately &&
           isPure(expr, frame, effects) &&
           llvm::none_of(section.statements, [&](const Stmt *stmt) {
             const Variables changed(*stmt);
             return uses(expr, [&](const VarDecl &variable) {
               return &variable == variableNamedBy(&expr)
                          ? changed.of(variable).isDeclared
                          : changed.of(variable).changes();
             });
           });
  };

  const auto *critical = dyn_cast<OMPCriticalDirective>(section.opener.stmt);
  const auto opener =
      critical ? tokensOf(unit, *critical->getRawStmt())
               : tokensIn(frame, section.opener.stmt->getSourceRange());
  if (!opener)
    return false;
  Preview &preview =
      scopeOf(frame)
          .previews
          .try_emplace(opener->first,
                       Preview{*opener, critical != nullptr, {}, {}})
          .first->second;
  for (const auto &[index, watch] : reads) {
    const Access &access = body.accesses[index];
    if (watch.form != WatchEdit::Form::Object ||
        !isKnownAtStart(*access.object, access.frame))
      return false;
    preview.reads[watch.tokens.last] = watch.tokens;
  }
  for (const Body::GuardedUpdate &guarded : updates) {
    if (!isKnownAtStart(*guarded.update.element, guarded.frame))
      return false;
    preview.updates.insert(
        *unit.tokens.indexOf(guarded.update.statement->getBeginLoc()));
  }
  return true;
}

std::optional<Refusal> RecipeWriter::addScatter() {
  if (auto refusal = addScopes())
    return refusal;
  for (const Body::GuardedUpdate &update : body.updates)
    if (auto refusal = addUpdate(update))
      return refusal;
  if (auto refusal = watchAccesses())
    return refusal;

  for (const Body::Section &section : body.sections)
    recipe.lacksPreview |= !addPreview(section);
  if (recipe.lacksPreview || recipe.pragma.holdsBarrier)
    if (recipe.lockedRead)
      return recipe.lockedRead;

  // A row's address is computed ahead, so nothing in it may need watching.
  // Under a lock, a conflict may take the row's memory away.
  for (Scope &scope : recipe.scopes) {
    for (auto &[first, update] : scope.updates) {
      const auto isWatched = [&](TokenRange tokens) {
        return llvm::any_of(scope.watches, [&](const WatchEdit &watch) {
          return tokens.first <= watch.tokens.first &&
                 watch.tokens.last <= tokens.last;
        });
      };
      if (update.row &&
          (recipe.lockedRead || isWatched(update.element) ||
           isWatched({update.row->init.first, update.row->condition.last})))
        update.row.reset();
    }
  }
  return std::nullopt;
}

} // namespace ie
