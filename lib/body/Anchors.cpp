// Drafter: array addresses that are known before the loop.

#include "analysis/Library.h"
#include "body/Drafter.h"
#include "frontend/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

std::optional<Anchor::Form> formOf(QualType type) {
  if (type.isVolatileQualified() || type->isFunctionPointerType())
    return std::nullopt;
  if (type->isPointerType() || type->isArrayType())
    return Anchor::Form::Pointer;
  if (!type->isRecordType())
    return std::nullopt;
  return isContiguous(type) ? Anchor::Form::Container : Anchor::Form::Object;
}

/// A program need not define a weak variable, nor what it names only in a
/// branch that is never taken.
bool mayBeUndefined(const VarDecl &variable, const Stmt &code,
                    const ASTContext &ast) {
  if (variable.isWeak())
    return true;
  return !variable.hasDefinition() && anyIn(code, [&](const Stmt &stmt) {
    const auto *branch = dyn_cast<IfStmt>(&stmt);
    return branch && branch->getCond() &&
           branch->getCond()->isEvaluatable(ast) &&
           uses(stmt, [&](const VarDecl &used) {
             return declaresSameEntity(&used, &variable);
           });
  });
}

/// That of the first pointer on the path, if it lies inside the record.
std::optional<int64_t> offsetOfPointer(QualType record,
                                       ArrayRef<const FieldDecl *> path,
                                       const ASTContext &ast) {
  uint64_t bits = 0;
  for (const FieldDecl *field : path) {
    if (!declaresSameEntity(record->getAsRecordDecl(), field->getParent()))
      break;
    bits += ast.getFieldOffset(field);
    record = field->getType();
    if (record->isPointerType())
      return ast.toCharUnitsFromBits(int64_t(bits)).getQuantity();
  }
  return std::nullopt;
}

/// The operand that an address comes from, and the frame that it stands in.
std::pair<const Expr *, const Frame *> stepDown(const Expr &expr,
                                                const Frame &frame,
                                                const Sharing &sharing,
                                                EffectAnalysis &effects) {
  const Step step = stepOf(expr);
  if (step.variable) {
    if (const Expr *argument = frame.argumentFor(*step.variable))
      return {argument, frame.caller};
    const VariableUses &uses =
        (frame.caller ? effects.variables.of(*frame.function) : sharing.changed)
            .of(*step.variable);
    return {uses.values.empty() ? nullptr : uses.values.front(), &frame};
  }
  if (step.kind == Step::Kind::This)
    return {frame.call.object, frame.caller};
  if (step.kind != Step::Kind::Call)
    return {step.kind == Step::Kind::Choice ? nullptr : step.base, &frame};
  const CallParts call = *asCall(expr);
  return {call.object              ? call.object
          : call.arguments.empty() ? nullptr
                                   : call.arguments.front(),
          &frame};
}

} // namespace

std::optional<TokenRange> Body::nameBeforeLoop(const Expr &expr) const {
  const auto isName = [&](const Expr &part, const auto &isName) -> bool {
    const Step step = stepOf(part);
    if (step.field)
      return step.isArrow ? isa<CXXThisExpr>(spelled(*step.base))
                          : isName(spelled(*step.base), isName);
    return isa<DeclRefExpr>(part) && step.variable &&
           !step.variable->isImplicit() &&
           sharing.isSetBefore(*step.variable) &&
           step.variable->getStorageClass() != SC_Register &&
           !mayBeUndefined(*step.variable, loop.body(), unit.ast);
  };
  const auto tokens = isName(expr, isName)
                          ? tokensOf(unit, expr.getSourceRange())
                          : std::nullopt;
  // An implicit capture stands at its lambda's `&` or `=`.
  return tokens && unit.tokens[tokens->last].is(tok::identifier) &&
                 sharing.meansTheSameBefore(unit, *tokens)
             ? tokens
             : std::nullopt;
}

std::optional<Anchor> Drafter::findAnchor(const Expr &access,
                                          const Frame &start,
                                          bool mayBeOwner) const {
  constexpr int mostSteps = 32;
  const Expr *next = &access;
  const Frame *frame = &start;
  for (int step = 0; next && step < mostSteps; ++step) {
    const Expr &expr = spelled(*next);
    if (const auto tokens =
            frame->caller ? std::nullopt : body.nameBeforeLoop(expr)) {
      const auto form = formOf(expr.getType());
      if (!form || (*form == Anchor::Form::Object && !mayBeOwner))
        return std::nullopt;
      return Anchor{*tokens, *form};
    }
    const bool isLoadedPointer = step > 0 && expr.isGLValue() &&
                                 !variableNamedBy(&expr) &&
                                 holdingOf(expr.getType()) != Holding::Itself;
    if (isLoadedPointer && !mayBeOwner)
      return std::nullopt;
    std::tie(next, frame) = stepDown(expr, *frame, sharing, effects);
  }
  return std::nullopt;
}

std::optional<Anchor> Drafter::findMemberAnchor(const Places &array) const {
  if (array.size() != 1 || array[0].mayChangeArray ||
      !unit.ast.getLangOpts().CPlusPlus)
    return std::nullopt;
  const ArrayRef<const FieldDecl *> path = array[0].fields;
  std::optional<Anchor> anchor;
  forEachDescendant(body.loop.body(), [&](const Stmt &stmt) {
    const auto *object = dyn_cast<Expr>(&stmt);
    const auto tokens = !anchor && object &&
                                object->getType()->isRecordType() &&
                                !object->getType().isVolatileQualified()
                            ? body.nameBeforeLoop(*object)
                            : std::nullopt;
    if (!tokens)
      return;
    const Places places =
        Locator(body.effects.variables).placesOf(*object, body.frames[0]);
    if (places.size() != 1 || places[0].root != array[0].root ||
        places[0].variable != array[0].variable ||
        !path.take_front(places[0].fields.size()).equals(places[0].fields))
      return;
    if (const auto offset =
            offsetOfPointer(object->getType(),
                            path.drop_front(places[0].fields.size()), unit.ast))
      anchor = {*tokens, Anchor::Form::Member, *offset};
  });
  return anchor;
}

void Drafter::addIndexArrays(bool isFirst) {
  constexpr size_t mostIndexArrays = 4;
  std::vector<Anchor> anchors;
  const auto isAmong = [&](const Anchor &anchor, ArrayRef<Anchor> others) {
    return llvm::any_of(others, [&](const Anchor &other) {
      const auto name = [&](size_t token) {
        return unit.tokens[token].getIdentifierInfo();
      };
      return other.form == anchor.form &&
             name(other.tokens.first) == name(anchor.tokens.first) &&
             name(other.tokens.last) == name(anchor.tokens.last);
    });
  };
  for (const auto &[load, frame] : body.dependence.loads) {
    // Real numbers that an index is computed from change too often to key a
    // plan.
    const auto anchor = load->getType()->isRealFloatingType()
                            ? std::nullopt
                            : findAnchor(*load, *frame, true);
    if (anchor && anchors.size() < mostIndexArrays &&
        !isAmong(*anchor, anchors))
      anchors.push_back(*anchor);
  }
  if (isFirst)
    blueprint.indexArrays = anchors;
  llvm::erase_if(blueprint.indexArrays, [&](const Anchor &anchor) {
    return !isAmong(anchor, anchors);
  });
}

} // namespace ie
