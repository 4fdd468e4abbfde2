#include "gather/Source.h"
#include "scatter/Scatterer.h"

namespace ie {

#define IE_STRATEGY(name, family) extern const family##Row rowOf##name;
#include "Strategies.def"

namespace {

constexpr Row original = {"original",
                          [](const ie_site &, bool) { return false; }};
constexpr std::pair<const Row *, Family> table[] = {
    {&original, Family::None},
#define IE_STRATEGY(name, family) {&rowOf##name, Family::family},
#include "Strategies.def"
};

} // namespace

const Row &rowOf(Strategy strategy) { return *table[size_t(strategy)].first; }
Family familyOf(Strategy strategy) { return table[size_t(strategy)].second; }

Strategy firstWith(unsigned trait) {
  size_t i = 0;
  while (!hasTrait(Strategy(i), trait))
    ++i;
  return Strategy(i);
}

} // namespace ie
