// What every strategy has. Each family adds how it opens and finishes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ie/loop.h>

namespace ie {

enum class Strategy : uint8_t {
  Original,
#define IE_STRATEGY(name, family) name,
#include "Strategies.def"
  End
};
constexpr size_t strategyCount = size_t(Strategy::End);

enum class Family : uint8_t { None, Scatter, Gather, Remote };
Family familyOf(Strategy strategy);

struct Row {
  const char *name;
  /// Whether a loop can use it. Null if IE_STRATEGY cannot name it.
  bool (*applies)(const ie_site &, bool isSolo);
  enum : unsigned {
    KeepsOrder = 1, ///< Deterministic mode uses it.
    DealsAnew = 2,  ///< It needs iterations dealt out in small chunks.
    SpendsPlan = 4, ///< Once it is chosen, a rival needs a new inspection.
    Grows = 8,      ///< Its plan can cover a part of the loop, and be extended.
    Permutes = 16,  ///< It gives the iterations another order.
    OnlyFetches = 32, ///< It only prefetches.
    HasNoWindow = 64, ///< Its updates cannot be traced.
    CopiesAll = 128,  ///< It suits any team's updates, and they can be traced.
    Caches = 256,
    Replicates = 512,
    Combines = 1024,
  };
  unsigned traits = 0;
  const char *alias = nullptr; ///< A name that an earlier release had.
};
using RemoteRow = Row;
const Row &rowOf(Strategy strategy);
inline bool hasTrait(Strategy strategy, unsigned trait) {
  return rowOf(strategy).traits & trait;
}
Strategy firstWith(unsigned trait);

/// Strategies that are worth timing, the most promising first.
class Shortlist {
public:
  void add(Strategy strategy) {
    if (!contains(strategy))
      items[count++] = strategy;
  }
  bool contains(Strategy strategy) const {
    return std::find(begin(), end(), strategy) != end();
  }
  bool empty() const { return count == 0; }
  const Strategy *begin() const { return items; }
  const Strategy *end() const { return items + count; }

private:
  Strategy items[strategyCount] = {};
  uint8_t count = 0;
};

/// How well a strategy suits a pattern. The last resort is listed only alone.
enum class Promise : uint8_t {
  None,
  LastResort,
  Slim,
  Fair,
  Good,
  Strong,
  Best
};

template <class FamilyRow, class Survey>
Shortlist shortlistFor(Family family, const Survey &survey, bool wantsAny) {
  Shortlist list;
  for (int level = int(Promise::Best);
       level > int(Promise::LastResort) - (wantsAny && list.empty()); --level)
    for (size_t i = 0; i < strategyCount; ++i)
      if (familyOf(Strategy(i)) == family &&
          int(static_cast<const FamilyRow &>(rowOf(Strategy(i)))
                  .rate(survey)) == level)
        list.add(Strategy(i));
  return list;
}

} // namespace ie
