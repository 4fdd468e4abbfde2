#include "analysis/Scan.h"
#include "body/Sharing.h"
#include "flags/Placement.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "summary/Outline.h"
#include "text/Copy.h"
#include "text/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ie {
namespace {

/// The last arguments of IE_HAS_COUNT; empty unless `stmt` is a loop whose
/// count is known, and safe to ask, as it starts.
std::string spellCount(const Outline::Anchor &anchor, EffectAnalysis &effects) {
  const Unit &unit = effects.unit;
  const Stmt &stmt = *anchor.stmt;
  const auto *loop = dyn_cast<ForStmt>(&stmt);
  const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
  if (!counting || anchor.function->isDependentContext())
    return "";
  const Variables changed(*loop->getBody());
  // The guard comes before the counter is set, which a call or a pointer could
  // see.
  const auto textOf = [&](const Expr &expr) {
    const auto tokens = tokensOf(unit, expr.getSourceRange());
    const bool isPlain =
        tokens && !expr.isInstantiationDependent() &&
        counting->canSpell(expr, unit) &&
        (isa<DeclStmt>(loop->getInit()) ||
         !holds<CallExpr, UnaryOperator, ArraySubscriptExpr>(expr)) &&
        !holds<LambdaExpr, StmtExpr>(expr) &&
        isPure(expr, {anchor.function, {}}, effects) &&
        !spansDirective(unit, *tokens) && !checkCopyable(unit, expr, *tokens) &&
        !uses(expr, [&](const VarDecl &variable) {
          return changed.of(variable).changes();
        });
    return isPlain ? plainText(unit, *tokens) : "";
  };
  const std::string first = textOf(*counting->first),
                    bound = textOf(*counting->bound);
  if (first.empty() || bound.empty() ||
      changed.of(*counting->counter).changes())
    return "";
  const bool mayEndSooner =
      jumpsOut(*loop->getBody(), /*isLoopBody=*/true) ||
      anyIn(*loop->getBody(), [](const Stmt &inner) {
        const auto *call = dyn_cast<CallExpr>(&inner);
        return call && call->getDirectCallee() &&
               call->getDirectCallee()->isNoReturn() &&
               !StringRef(call->getDirectCallee()->getNameAsString())
                    .starts_with("__assert");
      });
  return llvm::formatv(", IE_TRIPS({0}, {1}){2}, {3}", "(" + first + ")",
                       "(" + bound + ")", counting->includesBound ? " + 1" : "",
                       int(!mayEndSooner));
}

struct Guard {
  Placement::Flags flags;
  std::optional<std::string> count; ///< Empty if instances disagree.
};

/// Empty if there is nothing to hold.
std::string spellGuards(const Unit &unit, SourceRange range,
                        const Guard &guard) {
  const Placement::Flags &flags = guard.flags;
  const std::string indent =
      Lexer::getIndentationForLine(range.getBegin(), unit.sources()).str();
  std::string text = indent + "{\n";
  unsigned count = 0;
  const auto declare = [&](StringRef macro, uint64_t funcID,
                           StringRef more = "") {
    // The offset keeps it from shadowing a guard around it.
    std::string name =
        llvm::formatv("ie_flag_{0}_{1}",
                      unit.sources().getFileOffset(range.getBegin()), count++);
    while (unit.ast.Idents.find(name) != unit.ast.Idents.end())
      name += 'x';
    text += llvm::formatv("{0}  {1}({2}, {3:x16}u{4});\n", indent, macro, name,
                          funcID, more);
  };
  for (const uint64_t funcID : flags.outerLoop)
    declare("IE_HAS_OUTER_LOOP", funcID);
  for (const uint64_t funcID : flags.invalidStructure)
    declare("IE_HAS_INVALID_STRUCTURE", funcID);
  if (const std::string trips = guard.count.value_or(""); !trips.empty())
    for (const uint64_t funcID : flags.counted)
      declare("IE_HAS_COUNT", funcID, trips);
  return count ? text : "";
}

} // namespace

std::vector<Wrap> editGuards(const Unit &unit, const Outline &outline,
                             const Placement &placement) {
  std::map<std::pair<SourceLocation, SourceLocation>, Guard> guards;
  EffectAnalysis effects(unit, [](const FunctionDecl &) { return nullptr; });
  for (const auto &[site, flags] : placement.flags)
    for (const auto &[_, anchor] :
         llvm::make_range(outline.anchors.equal_range(site)))
      if (const auto range = guardRange(unit, *anchor.function, *anchor.stmt)) {
        Guard &guard = guards[{range->getBegin(), range->getEnd()}];
        const std::string count = spellCount(anchor, effects);
        guard.count = guard.count.value_or(count) == count ? count : "";
        Placement::Flags &held = guard.flags;
        held.counted.insert(flags.counted.begin(), flags.counted.end());
        held.outerLoop.insert(flags.outerLoop.begin(), flags.outerLoop.end());
        held.invalidStructure.insert(flags.invalidStructure.begin(),
                                     flags.invalidStructure.end());
        break;
      }
  std::vector<Wrap> wraps;
  for (const auto &[ends, guard] : guards) {
    const SourceRange range(ends.first, ends.second);
    const std::string before = spellGuards(unit, range, guard);
    if (!before.empty())
      wraps.push_back(
          {range, before, before.substr(0, before.find('{')) + "}"});
  }
  return wraps;
}

} // namespace ie
