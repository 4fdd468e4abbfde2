// Whether a loop is rewritten, and what its executor needs.
#ifndef IE_LEGALITY_VERDICT_H
#define IE_LEGALITY_VERDICT_H

#include "legality/Refusal.h"
#include "loops/Loop.h"
#include <functional>
#include <memory>
#include <optional>

namespace clang {
class Expr;
} // namespace clang

namespace ie {

class EffectAnalysis;
struct Recipe;

enum class LoopKind { None, Scatter, Gather };

struct Verdict {
  LoopKind kind = LoopKind::None;
  /// Exactly one of these two is set.
  std::optional<Refusal> refusal;
  std::shared_ptr<const Recipe> recipe;
  /// The loads that irregular addresses come from, such as `idx[i]`, as
  /// lvalues of the first instance.
  std::vector<const clang::Expr *> indexLoads;
};

/// True only if two lvalues of a function are proved to lie in different
/// objects, whoever calls it.
using AreDisjoint = std::function<bool(
    const clang::FunctionDecl &, const clang::Expr &, const clang::Expr &)>;

Verdict judge(const Loop &loop, EffectAnalysis &effects,
              const AreDisjoint &areDisjoint);

} // namespace ie

#endif
