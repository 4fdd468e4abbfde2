// TargetDrafter: updates and their targets.

#include "accesses/scatter/Scatter.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {
namespace {

/// The runtime logs a target's number in one byte.
constexpr size_t mostTargets = 255;

/// True for a loop whose end may rest on what its body reads.
bool mayPoll(const Stmt &stmt) {
  const auto *loop = dyn_cast<ForStmt>(&stmt);
  if (!loop || !loop->getCond() || !loop->getInc())
    return isa<ForStmt, WhileStmt, DoStmt, GotoStmt>(stmt);
  const Variables inside(*loop->getBody());
  const auto changes = [&](const VarDecl &variable) {
    return inside.of(variable).changes();
  };
  return uses(*loop->getCond(), changes) || uses(*loop->getInc(), changes);
}

/// The outermost record that `element` is a member of, or the pointer to it; or
/// else `element` itself.
const Expr &recordOf(const Expr &element) {
  const Expr *record = &element;
  for (Step step = stepOf(spelled(element));
       step.staysInside() || (step.field && step.isArrow);
       step = stepOf(spelled(*step.base))) {
    if (step.field)
      record = step.base;
    if (step.isArrow)
      break;
  }
  return *record;
}

/// No index bears on what an element may overlap, so one stands for its array.
bool aliasAlike(const Expr &a, const Expr &b, const ASTContext &ast) {
  const Expr *first = asSubscript(spelled(a)).first,
             *second = asSubscript(spelled(b)).first;
  return first && second ? isSameExpression(*first, *second, ast)
                         : isSameExpression(a, b, ast);
}

bool mayThrow(const Stmt &stmt) {
  const std::optional<CallParts> call = asCall(stmt);
  const auto *type = call && call->callee
                         ? call->callee->getType()->getAs<FunctionProtoType>()
                         : nullptr;
  return isa<CXXThrowExpr, CXXDynamicCastExpr, CXXNewExpr>(stmt) ||
         (call &&
          !(type && type->hasNoexceptExceptionSpec() && type->isNothrow()));
}

/// A copy of the loop would expand the words of a type that ie spells.
bool hasMacroIn(StringRef type, const Unit &unit) {
  return llvm::any_of(llvm::split(type, ' '), [&](StringRef word) {
    return unit.ast.Idents.get(word).hadMacroDefinition();
  });
}

std::string sumTypeOf(const Update &update, const ASTContext &ast) {
  const QualType type = update.type().getCanonicalType().getUnqualifiedType();
  if (familyOf(update.terms.front().op) != Operator::Add ||
      arithmeticOf(update, ast) != Arithmetic::Exact)
    return "";
  for (const QualType known :
       {ast.FloatTy, ast.DoubleTy, ast.IntTy, ast.LongTy})
    if (type == known || (known->isIntegerType() &&
                          type == ast.getCorrespondingUnsignedType(known)))
      return known.getAsString();
  return "";
}

} // namespace

/// An address that was lost on the way may be that of any variable whose
/// address the iteration takes.
bool TargetDrafter::mayBeIterationsOwn(const Access &target) const {
  if (llvm::none_of(target.places, [](const Place &place) {
        return place.root == Place::Root::Unknown;
      }))
    return false;
  bool found = false;
  for (const Frame &frame : body.frames)
    forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
      const auto *expr = dyn_cast<Expr>(&stmt);
      const Step step = expr ? stepOf(*expr) : Step();
      const bool isLent =
          step.variable && step.variable->hasLocalStorage() &&
          (frame.caller || sharing.changed.of(*step.variable).isDeclared) &&
          !step.variable->getType()->isReferenceType() &&
          !step.variable->getType()->isPointerType() &&
          effects.variables.of(*frame.function).of(*step.variable).escapes();
      const std::string type =
          isLent ? elementClassOf(step.variable->getType(), unit.ast) : "";
      const std::optional<CallParts> call = asCall(stmt);
      found |= step.kind == Step::Kind::Allocation ||
               isa<CompoundLiteralExpr>(stmt) ||
               (call && call->callee && isAllocator(*call->callee)) ||
               (isLent &&
                (type.empty() || target.type.empty() || type == target.type));
    });
  return found;
}

std::optional<Refusal> TargetDrafter::checkTarget(const GuardedUpdate &guarded,
                                                  const Access &access) const {
  const Update &update = guarded.update;
  const Operator family = familyOf(update.terms.front().op);
  // A deferred update must not outlive its element.
  if (llvm::any_of(guarded.places,
                   [&](const Place &place) { return body.mayBeOwn(place); }))
    return refusalAt(unit, Reason::PrivateTarget, *update.element);
  const bool isBehindPointer =
      llvm::any_of(guarded.places, [](const Place &place) {
        return place.reach == Place::Reach::Beyond ||
               place.root == Place::Root::Unknown;
      });
  if (const Access *store = isBehindPointer ? body.findPointerStore() : nullptr)
    return refusalAt(unit, Reason::ShortLivedTarget, *store->site);
  // A private object's destructor runs before the merge.
  if (llvm::any_of(guarded.places, [&](const Place &place) {
        return place.variable && sharing.isCopiedHere(*place.variable) &&
               place.variable->getType()
                   .getNonReferenceType()
                   .isDestructedType();
      }))
    return refusalAt(unit, Reason::PrivateTarget, *update.element);
  if (mayBeIterationsOwn(access))
    return refusalAt(unit, Reason::PrivateTarget, *update.element);
  if (llvm::any_of(guarded.places,
                   [](const Place &place) { return place.isMisaligned; }))
    return refusalAt(unit, Reason::UnsupportedUpdate, *update.element);
  // The executor evaluates the operand first, which may be valid only if the
  // element has not thrown.
  if (!update.repeated.empty() && anyIn(*update.element, mayThrow) &&
      llvm::any_of(update.terms,
                   [&](const Update::Term &term) {
                     return term.operand &&
                            !term.operand->isEvaluatable(unit.ast);
                   }) &&
      body.catches())
    return refusalAt(unit, Reason::UnsupportedUpdate, *update.statement);
  if ((guarded.guard == Guard::Reduction || update.isFence) &&
      !construct.teamMeets)
    return refusalAt(unit, Reason::NeedsBarrier, *update.statement);
  if (guarded.guard == Guard::Reduction) {
    const Operator reduces =
        sharing.reducedArrays.at(aliasing.anchoredPlacesOf(access)[0].variable);
    if (!reducesAs(family, reduces))
      return refusalAt(unit, Reason::UnsupportedUpdate, *update.statement);
  }
  for (const Target &other : targets) {
    const QualType type = other.type;
    const bool commutes =
        other.family == family &&
        aliasClassOf(type, unit.ast) == aliasClassOf(update.type(), unit.ast) &&
        type->isIntegerType() == update.type()->isIntegerType() &&
        (isComplex(type) || isComplex(update.type()) ||
         unit.ast.getTypeSize(type) == unit.ast.getTypeSize(update.type())) &&
        (family < Operator::Min ||
         type->isSignedIntegerType() == update.type()->isSignedIntegerType());
    if (!commutes && aliasing.mayOverlap(access, other.access))
      return refusalAt(unit, Reason::MixedUpdates, *update.statement);
  }
  return std::nullopt;
}

std::optional<Refusal> TargetDrafter::addUpdate(const GuardedUpdate &guarded) {
  const Update &update = guarded.update;
  const Frame &frame = *guarded.frame;
  const Access access =
      accessTo(*update.element, update.isPointer, true, frame, effects);
  if (auto refusal = checkTarget(guarded, access))
    return refusal;

  const bool isExpression = isa<Expr>(update.statement);
  const auto statement =
      isExpression ? drafter.tokensIn(frame, update.statement->getSourceRange())
                   : tokensOf(unit, *update.statement);
  const auto element =
      drafter.tokensIn(frame, update.element->getSourceRange());
  const auto lineOf = [&](size_t token) {
    return unit.sources().getExpansionLineNumber(
        unit.tokens[token].getLocation());
  };
  // In C, an expression may declare enumerators for the statements after it.
  if (!statement || !element || spansConditional(unit, *statement) ||
      mentions(unit, *statement, {"enum"}) ||
      (lineOf(statement->first) != lineOf(statement->last) &&
       (mentions(unit, *statement, {"__LINE__"}) ||
        holds<SourceLocExpr>(*update.statement))))
    return refusalAt(unit, Reason::NotEditable, *update.statement);
  UpdateEdit edit = {*statement,
                     *element,
                     update.isPointer,
                     isComplex(update.type()),
                     !isExpression,
                     {},
                     0,
                     !update.actualType.isNull(),
                     update.result ? std::nullopt : rowOf(guarded)};
  edit.isInAtomicView = update.isInAtomicView;
  edit.sumType = sumTypeOf(update, unit.ast);
  if (update.result) {
    const auto *exit = dyn_cast<ReturnStmt>(update.result);
    const auto tokens = drafter.tokensIn(
        frame, (exit ? exit->getRetValue() : update.result)->getSourceRange());
    if (!tokens)
      return refusalAt(unit, Reason::NotEditable, *update.statement);
    const std::string text = plainText(unit, *tokens);
    edit.result = exit ? "return (__typeof__(" + text + "))0" : text + " = 0";
  }
  for (const Update::Term &term : update.terms) {
    const auto operand =
        term.operand ? drafter.tokensIn(frame, term.operand->getSourceRange())
                     : std::nullopt;
    const std::string conversion = conversionOf(update, term, unit.ast);
    if ((term.operand &&
         (!operand || isa<InitListExpr>(spelled(*term.operand)))) ||
        (!conversion.empty() && hasMacroIn(conversion, unit)))
      return refusalAt(unit, Reason::NotEditable, *update.statement);
    edit.terms.push_back({term.op, operand, conversion});
  }

  // Updates share a target, and so a window, if they share an array and a kind.
  const Operator family = familyOf(update.terms.front().op);
  // So do the members of an array's records, whose copies would interleave.
  const Expr &record = recordOf(*update.element);
  std::string identity = aliasing.identityOf(
      update.isPointer ? access
                       : accessTo(record, record.getType()->isPointerType(),
                                  true, frame, effects));
  identity =
      (identity.empty() ? "@" + std::to_string(statement->first) : identity) +
      nameOf(family).str();
  const auto numberOf = [&] {
    return unsigned(llvm::find_if(part.targets,
                                  [&](const ScatterPart::Target &target) {
                                    return target.identity == identity;
                                  }) -
                    part.targets.begin());
  };
  while (llvm::any_of(targets, [&](const Target &other) {
    return other.number == numberOf() &&
           !unit.ast.hasSameUnqualifiedType(other.type, update.type());
  }))
    identity += "'";
  edit.target = numberOf();
  std::optional<Anchor> base =
      drafter.findAnchor(*update.element, frame, false);
  if (!base && frame.caller)
    base = drafter.findMemberAnchor(guarded.places);
  if (edit.target == part.targets.size())
    part.targets.push_back({identity, base});
  else if (auto &known = part.targets[edit.target].base;
           known && (!base || base->form != known->form ||
                     base->offset != known->offset))
    known.reset();
  if (part.targets.size() > mostTargets)
    return refusalAt(unit, Reason::TooLarge, *update.statement);
  if (llvm::none_of(targets, [&](const Target &other) {
        return other.number == edit.target &&
               aliasAlike(*other.access.object, *update.element, unit.ast) &&
               other.access.frame == &frame;
      }))
    targets.push_back({access, update.type(), family, edit.target,
                       guarded.guard == Guard::Reduction});
  if (!part.firstIrregular &&
      body.dependenceOf(*update.element, frame).isIrregular())
    part.firstIrregular = edit.target;
  part.isFenced |= update.isFence;
  drafter.coverage.edited.insert({drafter.scopeOf(frame), statement->first});
  part.isReplayable &= arithmeticOf(update, unit.ast) == Arithmetic::Exact;

  const auto [known, isNew] =
      editsOf(frame).updates.try_emplace(statement->first, edit);
  if (known->second.sumType != edit.sumType)
    known->second.sumType.clear();
  if (!edit.row)
    known->second.row.reset();
  else if (known->second.row)
    llvm::set_intersect(known->second.row->operands, edit.row->operands);
  if (!isNew &&
      (known->second.target != edit.target ||
       known->second.isComplex != edit.isComplex ||
       known->second.isAtomicObject != edit.isAtomicObject ||
       known->second.isInAtomicView != edit.isInAtomicView ||
       !llvm::equal(known->second.terms, edit.terms,
                    [](const UpdateEdit::Term &a, const UpdateEdit::Term &b) {
                      return a.op == b.op && a.conversion == b.conversion;
                    })))
    return refusalAt(unit, Reason::InstancesDiffer, *update.statement);
  return std::nullopt;
}

std::optional<Refusal> TargetDrafter::dropGuards() {
  // A thread that is not in the loop may take the lock, even if it only guards
  // reads here.
  if (!reader.sections.empty() && !construct.teamMeets)
    return refusalAt(unit, Reason::NeedsBarrier,
                     *reader.sections[0].opener.stmt);
  for (const auto &[locking, argument] : reader.lockings) {
    const auto &[stmt, frame] = locking;
    const auto tokens = drafter.tokensIn(*frame, stmt->getSourceRange()),
               lock = drafter.tokensIn(*frame, argument->getSourceRange());
    if (!tokens || !lock || spansConditional(unit, *tokens))
      return refusalAt(unit, Reason::NotEditable, *stmt);
    editsOf(*frame).locks[tokens->first] = {*tokens, *lock};
    drafter.coverage.edited.insert({drafter.scopeOf(*frame), tokens->first});
  }
  for (const auto &[stmt, frame] : reader.needless) {
    const auto tokens = tokensOf(unit, *stmt);
    if (!tokens || spansConditional(unit, *tokens))
      return refusalAt(unit, Reason::NotEditable, *stmt);
    drafter.blueprint.scopes[drafter.scopeOf(*frame)].dropped[tokens->first] =
        *tokens;
  }
  return drafter.dropPragmas(reader.pragmas);
}

std::optional<Refusal> TargetDrafter::run() {
  if (auto refusal = drafter.copyHelpers())
    return refusal;
  part.scopes.resize(drafter.blueprint.scopes.size());
  part.isLong |= reader.isLong();
  if (auto refusal = dropGuards())
    return refusal;
  for (const GuardedUpdate &update : reader.updates)
    if (auto refusal = addUpdate(update))
      return refusal;
  if (auto refusal = watchAccesses())
    return refusal;
  if (auto refusal = checkVirtualCalls())
    return refusal;
  findNeighbours();
  part.isFenced |= !reader.sections.empty();
  for (const ScatterReader::Section &section : reader.sections)
    part.lacksPreview |= !addPreview(section);
  // A thread that polls under a lock would keep its turn for ever.
  if (part.lockedRead && (part.lacksPreview || construct.holdsBarrier ||
                          llvm::any_of(body.frames, [&](const Frame &frame) {
                            return anyIn(body.codeOf(frame), mayPoll);
                          })))
    return part.lockedRead;

  // A row's address is computed ahead, so nothing in it may need watching.
  // A conflict under a lock, or a stranger, may take the row's memory away.
  for (ScatterPart::Edits &scope : part.scopes) {
    for (auto &[first, update] : scope.updates) {
      const auto isWatched = [&](TokenRange tokens) {
        return llvm::any_of(scope.watches, [&](const WatchEdit &watch) {
          return tokens.first <= watch.tokens.first &&
                 watch.tokens.last <= tokens.last;
        });
      };
      if (update.row &&
          (part.lockedRead || !part.checkedCalls.empty() ||
           isWatched(update.element) ||
           isWatched({update.row->init.first, update.row->condition.last})))
        update.row.reset();
    }
  }
  for (const Frame &frame : body.frames)
    unrollIn(body.codeOf(frame), frame);
  return std::nullopt;
}

} // namespace ie
