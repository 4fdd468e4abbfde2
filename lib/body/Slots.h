// Which element of which array an access uses, in terms of the loop's counter.
#pragma once

#include "body/Body.h"

namespace ie {

/// `step * term`, plus something from `lowest` to `highest`.
struct Index {
  /// Null for none. Anything that is not understood is a term of its own.
  const clang::Expr *term = nullptr;
  bool isCounter = false; ///< The term is the parallel loop's counter.
  int64_t step = 0, lowest = 0, highest = 0;
};

struct Slot {
  /// In the loop's own text. It names variables that are set before the loop,
  /// and their members.
  const clang::Expr *array;
  Index index;
  bool isPart = false; ///< Of that element.

  /// No two iterations have such an element in common.
  bool isOwn() const {
    return index.isCounter && index.highest - index.lowest < index.step;
  }
};

/// Follows references, the arguments of helpers, and variables to which an
/// iteration gives one value.
class SlotFinder {
public:
  explicit SlotFinder(const Body &body) : body(body) {}

  std::optional<Slot> of(const Access &access);
  std::optional<Slot> ofObject(const clang::Expr &lvalue, const Frame &frame);
  std::optional<Slot> ofPointee(const clang::Expr &pointer, const Frame &frame);

private:
  using Located = std::pair<const clang::Expr *, const Frame *>;

  std::optional<Slot> moved(std::optional<Slot> slot, const clang::Expr &by,
                            const Frame &frame);
  Index indexOf(const clang::Expr &expr, const Frame &frame);
  std::optional<Index> ofArithmetic(const clang::BinaryOperator &operation,
                                    const Frame &frame);
  std::optional<Index> ofInnerCounter(const clang::Expr &use,
                                      const Frame &frame) const;
  std::optional<Located> valueOf(const clang::VarDecl &variable,
                                 const Frame &frame) const;
  bool isFixedName(const clang::Expr &expr) const;

  const Body &body;
  unsigned depth = 0;
};

} // namespace ie
