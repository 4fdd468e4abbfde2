// TargetDrafter: short inner loops around updates. A compiler unrolls them as
// written, but not once each update has its slow path beside it.

#include "accesses/scatter/Scatter.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtCXX.h"
#include <ie/scatter.h>

using namespace clang;

namespace ie {
namespace {

/// In one loop, once it is unrolled.
constexpr uint64_t mostUpdates = 32;

/// 0 unless the trips are a constant, and the test compares numbers or
/// pointers.
uint64_t tripsOf(const Stmt &stmt, const Frame &frame, const ASTContext &ast) {
  if (const auto *range = dyn_cast<CXXForRangeStmt>(&stmt)) {
    QualType type = range->getRangeInit()->getType();
    if (frame.function->isTemplateInstantiation())
      return 0;
    if (isLibraryClass(type, "std::array"))
      type = type->getAsRecordDecl()->field_begin()->getType();
    const ConstantArrayType *array = ast.getAsConstantArrayType(type);
    return array && isa<BinaryOperator>(range->getCond()) ? array->getZExtSize()
                                                          : 0;
  }
  const auto *loop = dyn_cast<ForStmt>(&stmt);
  const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
  Expr::EvalResult first, bound;
  if (!counting || holds<CallExpr>(*loop->getCond()) ||
      !counting->first->EvaluateAsInt(first, ast) ||
      !counting->bound->EvaluateAsInt(bound, ast))
    return 0;
  return (llvm::APInt(bound.Val.getInt().extOrTrunc(64)) -
          first.Val.getInt().extOrTrunc(64))
             .getLimitedValue(UINT32_MAX) +
         counting->includesBound;
}

} // namespace

uint64_t TargetDrafter::unrollIn(const Stmt &code, const Frame &frame) {
  ScatterPart::Edits &edits = editsOf(frame);
  const auto first = unit.tokens.indexOf(code.getBeginLoc());
  if (isa<Expr>(code))
    return first ? edits.updates.count(*first) : 0;
  uint64_t updates = 0;
  forEachChild(code,
               [&](const Stmt &child) { updates += unrollIn(child, frame); });
  const uint64_t trips = updates && first ? tripsOf(code, frame, unit.ast) : 0;
  // A row has its own way, and another pragma may stand before the loop.
  if (trips < 2 || trips > IE_MOST_UNROLLED || updates * trips > mostUpdates ||
      llvm::any_of(edits.updates,
                   [&](const auto &update) {
                     return update.second.row &&
                            update.second.row->loop.first == *first;
                   }) ||
      !spelledRange(unit, {*first, *first}) ||
      unit.tokens[*first].getLocation().isMacroID() ||
      spansDirective(unit, {*first - 1, *first}) ||
      mentions(unit, {*first - 1, *first}, {"_Pragma"}) ||
      unit.tokens[*first - 1].isOneOf(tok::r_square,
                                      tok::annot_pragma_openmp_end))
    return updates;
  edits.unrolled.insert(*first);
  return updates * trips;
}

} // namespace ie
