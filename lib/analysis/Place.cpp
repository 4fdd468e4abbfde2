#include "analysis/Place.h"
#include "analysis/Captures.h"
#include "analysis/Kokkos.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

using Root = Place::Root;
using Reach = Place::Reach;
using Kind = Step::Kind;

/// Past these, the answer is "unknown".
constexpr unsigned deepest = 100, mostSteps = 2000;

Places only(Root root, const VarDecl *variable = nullptr,
            Reach reach = Reach::Inside) {
  Places places(1);
  places[0].root = root;
  places[0].variable = variable;
  places[0].reach = reach;
  return places;
}

Places joined(Places places, const Places &others) {
  llvm::append_range(places, others);
  return places;
}

/// Empty for a member that holds records, which have members of their own.
std::string qualifiedName(const FieldDecl &field) {
  const RecordDecl &record = *field.getParent();
  if (field.getType()->getBaseElementTypeUnsafe()->isRecordType() ||
      !record.hasNameForLinkage())
    return "";
  const TypedefNameDecl *alias = record.getTypedefNameForAnonDecl();
  return (alias ? alias->getQualifiedNameAsString()
                : record.getQualifiedNameAsString()) +
         "::" + field.getNameAsString();
}

Places inArray(Places places) {
  for (Place &place : places)
    place.isInArray = true;
  return places;
}

Places recast(Places places) {
  for (Place &place : places)
    place.isInArray = place.isContainerScalar = false;
  return displaced(std::move(places));
}

Places keptBy(const VarDecl &variable, const Frame &frame, Places places) {
  const bool isOwn =
      frame.caller || (frame.own && frame.own->of(variable).isDeclared);
  for (Place &place : places) {
    if (place.reach == Reach::Owned && !place.keeper)
      place.keeper = &variable;
    if (place.root == Root::Temporary && !isOwn)
      place.root = Root::Unknown;
  }
  return places;
}

/// For the memory that a pointer or a container in `place` leads to.
void leaveObject(Place &place, Reach reach) {
  place.reach = reach;
  place.member.clear();
  place.isMisaligned = place.isCopy = false;
  place.isInArray = true;
}

Places inMember(Places places, const FieldDecl &member) {
  for (Place &place : places) {
    place.fields.push_back(&member);
    place.isInArray = false;
    place.isMisaligned |= isPacked(member);
    // In a union, one record may lie at two offsets.
    const bool isOverlaid =
        llvm::any_of(place.fields, [](const FieldDecl *field) {
          return field->getParent()->isUnion();
        });
    place.member = isOverlaid ? "" : qualifiedName(member);
    if (member.getType()->isReferenceType())
      leaveObject(place, Reach::Beyond);
  }
  return mayBeFlexible(member) ? displaced(inArray(places)) : places;
}

} // namespace

bool Place::isImmutable() const {
  return variable && reach == Reach::Inside && isConstant(*variable) &&
         llvm::none_of(
             fields, [](const FieldDecl *field) { return field->isMutable(); });
}

Places displaced(Places places) {
  for (Place &place : places) {
    if (!place.isInArray) {
      place.strays = true;
      place.member.clear();
    }
    if (place.reach == Reach::Inside && place.root != Root::Temporary &&
        (!place.variable || place.variable->getType()->isReferenceType()))
      place.reach = Reach::Array;
  }
  return places;
}

std::string memberOf(const Places &places) {
  return !places.empty() &&
                 llvm::all_of(places,
                              [&](const Place &place) {
                                return place.member == places.front().member;
                              })
             ? places.front().member
             : "";
}

const Expr *Frame::argumentFor(const VarDecl &variable) const {
  const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
  if (!caller || !parameter || !isLocalTo(variable, *function) ||
      parameter->getFunctionScopeIndex() >= call.arguments.size())
    return nullptr;
  return call.arguments[parameter->getFunctionScopeIndex()];
}

Places Locator::placesOf(const Expr &lvalue, const Frame &frame) {
  steps = 0;
  return locate(lvalue, frame, false);
}

Places Locator::placesBehind(const Expr &value, const Frame &frame) {
  steps = 0;
  Places places = locate(value, frame, true);
  return places.empty() ? only(Root::Unknown) : places;
}

Places Locator::locate(const Expr &expr, const Frame &frame, bool isBehind) {
  if (depth == deepest || ++steps > mostSteps)
    return only(Root::Unknown);
  ++depth;
  const Places places =
      isBehind ? behind(bare(expr), frame) : ofLvalue(bare(expr), frame);
  --depth;
  return places;
}

Places Locator::ofLvalue(const Expr &expr, const Frame &frame) {
  if (expr.isPRValue())
    return only(Root::Temporary);
  const Step step = stepOf(expr);
  switch (step.kind) {
  case Kind::Temporary:
    return only(Root::Temporary);
  case Kind::Variable:
    return ofVariable(*step.variable, frame);
  case Kind::Member:
    return ofMember(step, frame);
  case Kind::Element:
    return inArray(locate(*step.base, frame, false));
  case Kind::Subscript:
    return displaced(locate(*step.base, frame, true));
  case Kind::Pointee:
    return locate(*step.base, frame, true);
  case Kind::Same:
  case Kind::Changed:
    return locate(*step.base, frame, false);
  case Kind::Recast:
    return recast(locate(*step.base, frame, false));
  case Kind::Choice:
    return joined(locate(*step.base, frame, false),
                  locate(*step.other, frame, false));
  case Kind::Call:
    return ofResult(*asCall(expr), frame, false);
  default:
    return only(Root::Unknown);
  }
}

Places Locator::ofMember(const Step &step, const Frame &frame) {
  Places places = locate(*step.base, frame, step.isArrow);
  return step.field ? inMember(std::move(places), *step.field) : places;
}

Places Locator::ofCallsObject(const Frame &frame) {
  const Expr *object = frame.call.object;
  return object ? locate(*object, *frame.caller,
                         object->getType()->isPointerType())
                : only(Root::Unknown);
}

Places Locator::ofCapture(const VarDecl *variable, const Frame &frame) {
  const std::optional<Capture> capture = captureOf(variable, frame);
  if (!capture) // A constant needs none.
    return variable && isConstant(*variable) ? only(Root::Variable, variable)
                                             : only(Root::Unknown);
  const QualType type = capture->field->getType();
  const bool isThisPointer = !variable && type->isPointerType();
  if (capture->value && (type->isReferenceType() || isThisPointer))
    return locate(*capture->value, *capture->maker, isThisPointer);
  Places places = inMember(ofCallsObject(frame), *capture->field);
  for (Place &place : places) {
    if (isThisPointer)
      leaveObject(place, Reach::Beyond);
    place.isInArray &= !isThisPointer && !type->isReferenceType();
  }
  return places;
}

Places Locator::behind(const Expr &expr, const Frame &frame) {
  const Step step = stepOf(expr);
  switch (step.kind) {
  case Kind::This:
    return !frame.caller                          ? only(Root::This)
           : isLambdaCallOperator(frame.function) ? ofCapture(nullptr, frame)
                                                  : ofCallsObject(frame);
  case Kind::Null:
    return {};
  case Kind::Allocation:
    return only(Root::Temporary);
  case Kind::AddressOf:
    return locate(*step.base, frame, false);
  case Kind::Decayed:
    return inArray(locate(*step.base, frame, false));
  case Kind::Loaded:
  case Kind::Same:
    return locate(*step.base, frame, true);
  case Kind::Changed:
  case Kind::Offset:
    return displaced(locate(*step.base, frame, true));
  case Kind::Choice:
    return joined(locate(*step.base, frame, true),
                  locate(*step.other, frame, true));
  default:
    break;
  }
  if (step.kind == Kind::Temporary && step.base)
    return locate(*step.base, frame, true);
  if (const Expr *view = atomicViewOf(expr))
    return behindObject(*view, frame);
  if (expr.isGLValue())
    return behindObject(expr, frame);
  if (step.kind == Kind::Recast)
    return recast(locate(*step.base, frame, true));
  if (holdingOf(expr.getType()) != Holding::Views)
    return only(Root::Temporary);
  return step.kind == Kind::Call ? ofResult(*asCall(expr), frame, true)
                                 : only(Root::Unknown);
}

Places Locator::behindObject(const Expr &lvalue, const Frame &frame) {
  const Holding holding = holdingOf(lvalue.getType());
  const VarDecl *variable = variableNamedBy(&lvalue);
  if (variable && isCaptured(*variable, frame)) {
    // Only a `mutable` lambda can change its copy of a pointer.
    const std::optional<Capture> capture = captureOf(variable, frame);
    if (capture && capture->value &&
        (capture->field->getType()->isReferenceType() ||
         (lvalue.getType()->isPointerType() &&
          cast<CXXMethodDecl>(frame.function)->isConst())))
      return locate(*capture->value, *capture->maker, true);
  } else if (holding == Holding::Views && variable &&
             !variable->getType()->isReferenceType()) {
    return behindVariable(*variable, frame);
  }
  Places places = locate(lvalue, frame, false);
  if (holding == Holding::Itself)
    return places;
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&lvalue);
  const auto *row =
      subscript
          ? dyn_cast<IntegerLiteral>(subscript->getIdx()->IgnoreImpCasts())
          : nullptr;
  for (Place &place : places) {
    if (holding == Holding::Views && place.root == Root::Temporary)
      place.root = Root::Unknown;
    place.mayChangeArray |= isSegmented(lvalue.getType()) ||
                            (!row && !isa<MemberExpr, DeclRefExpr>(lvalue));
    leaveObject(place, holding == Holding::Owns && place.isWithinRoot()
                           ? Reach::Owned
                           : Reach::Beyond);
    place.pointers.clear();
    if (row)
      place.tableRows += std::to_string(row->getValue().getZExtValue()) + ",";
  }
  return places;
}

bool Locator::stopsAt(const VarDecl &variable, const Frame &frame) const {
  return !isLocalTo(variable, *frame.function) ||
         (changed && !frame.caller && !changed->of(variable).changes());
}

Places Locator::ofHelpersOwn(const VarDecl &variable, const Frame &frame) {
  const Expr *argument = frame.argumentFor(variable);
  const Expr *original = argument ? originalOf(*argument) : nullptr;
  if (!original || !frame.isScanned ||
      holdingOf(variable.getType()) != Holding::Views)
    return only(Root::Temporary);
  Places places = locate(*original, *frame.caller, false);
  for (Place &place : places)
    place.isCopy = true;
  return places;
}

Places Locator::ofVariable(const VarDecl &variable, const Frame &frame) {
  if (isCaptured(variable, frame))
    return ofCapture(&variable, frame);
  if (!variable.getType()->isReferenceType())
    return frame.caller && variable.hasLocalStorage()
               ? ofHelpersOwn(variable, frame)
               : only(Root::Variable, &variable);
  if (const Expr *argument = frame.argumentFor(variable))
    return locate(*argument, *frame.caller, false);
  if (isa<ParmVarDecl>(variable) || !variable.hasInit() ||
      stopsAt(variable, frame))
    return only(Root::Variable, &variable);
  // A clause gives each thread a copy of what a reference denotes.
  return joined(
      variables.of(*frame.function).of(variable).isPrivatised
          ? only(Root::Variable, &variable)
          : Places(),
      keptBy(variable, frame, locate(*variable.getInit(), frame, false)));
}

Places Locator::behindVariable(const VarDecl &variable, const Frame &frame) {
  const bool isPointer = variable.getType()->isPointerType();
  const bool isFixed =
      variable.getType().isConstQualified() || variable.isImplicit();
  Places opaque = only(Root::Variable, &variable, Reach::Beyond);
  opaque[0].pointers = {&variable};
  if (stopsAt(variable, frame))
    return opaque;
  if (llvm::is_contained(following, &variable))
    return {};

  const VariableUses &uses = variables.of(*frame.function).of(variable);
  if (!isFixed && (isPointer ? uses.escapes() : uses.isLent()))
    return frame.caller ? only(Root::Unknown) : opaque;
  Places places;
  if (const Expr *argument = frame.argumentFor(variable)) {
    places = locate(*argument, *frame.caller, true);
  } else if (isa<ParmVarDecl>(variable)) {
    places = only(Root::Variable, &variable,
                  isPointer ? Reach::Array : Reach::Beyond);
  }
  following.push_back(&variable);
  for (const Expr *value :
       (changed && !frame.caller ? changed->of(variable) : uses).values)
    llvm::append_range(places,
                       keptBy(variable, frame, locate(*value, frame, true)));
  following.pop_back();
  if (places.empty() && !frame.caller)
    places = opaque;
  for (Place &place : places) {
    place.pointers.push_back(&variable);
    // Any member function may point a view elsewhere.
    if (!isPointer && !isFixed) {
      leaveObject(place, Reach::Beyond);
      place.root = place.root == Root::Temporary ? Root::Unknown : place.root;
    }
  }
  // Steps and self-assignments, such as `p = p + 1` or `p = p->next`.
  if (uses.values.size() >
      (isa<ParmVarDecl>(variable) || !variable.hasInit() ? 0U : 1U))
    for (const Expr *value : uses.values)
      forEachDescendant(*value, [&](const Stmt &stmt) {
        if (variableNamedBy(dyn_cast<Expr>(&stmt)) == &variable)
          places = joined(places, only(Root::Unknown));
      });
  return uses.steps.empty() ? places : displaced(places);
}

Places Locator::ofResult(const CallParts &call, const Frame &frame,
                         bool isBehind) {
  if (!call.callee || call.isVirtual)
    return only(Root::Unknown);
  if (isBehind && isAllocator(*call.callee))
    return only(Root::Temporary);
  const Expr *holder = call.object              ? call.object
                       : call.arguments.empty() ? nullptr
                                                : call.arguments.front();
  if (isLibrary(*call.callee)) {
    const Behaviour behaviour = behaviourOf(*call.callee);
    if (!isBehind &&
        (behaviour == Behaviour::Minimum || behaviour == Behaviour::Maximum))
      return joined(locate(*call.arguments[0], frame, false),
                    locate(*call.arguments[1], frame, false));
    if (!holder || !isAccessor(*call.callee))
      return only(Root::Unknown);
    const OverloadedOperatorKind op = call.callee->getOverloadedOperator();
    if (behaviour == Behaviour::GivesArgument ||
        (!isBehind && op != OO_None && op != OO_Subscript && op != OO_Star &&
         op != OO_Call))
      return locate(*holder, frame, false);
    // A container's methods are often those of a base, as in Eigen.
    holder = holder->IgnoreParenBaseCasts();
    Places places = locate(*holder, frame, true);
    const QualType type = holder->getType();
    const QualType held = type->isPointerType() ? type->getPointeeType() : type;
    const Holding holding = holdingOf(held);
    for (Place &place : places) {
      if (type->isPointerType() && holding != Holding::Itself)
        leaveObject(place, holding == Holding::Owns && place.isWithinRoot()
                               ? Reach::Owned
                               : Reach::Beyond);
      place.isInArray = true;
      place.isContainerScalar = ownsHeapMemory(held) && !isBehind &&
                                call.callee->getReturnType()
                                    .getNonReferenceType()
                                    ->isArithmeticType();
    }
    return holding == Holding::Views ? displaced(places) : places;
  }

  const FunctionDecl *definition = nullptr;
  if (!call.callee->hasBody(definition) ||
      isa<CXXConstructorDecl>(definition) || mayBeReplaced(*definition))
    return holder && changed ? behindObject(*holder, frame)
                             : only(Root::Unknown);
  const Frame inner = {definition, call, &frame};
  Places places;
  forEachDescendant(*definition->getBody(), [&](const Stmt &stmt) {
    if (const auto *exit = dyn_cast<ReturnStmt>(&stmt);
        exit && exit->getRetValue())
      llvm::append_range(places, locate(*exit->getRetValue(), inner, isBehind));
  });
  return places.empty() ? only(Root::Unknown) : places;
}

} // namespace ie
