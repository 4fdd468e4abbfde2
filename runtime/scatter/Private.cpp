// `private`: a dense copy for each thread, and a merge in slices.

#include "scatter/Scatterer.h"

namespace ie {

/// Thread 0 works in place on a target above this part of its cache. Below it a
/// copy is faster: its loads and stores do not collide with the inputs'.
constexpr size_t cachePartsForCopy = 4;

extern const ScatterRow rowOfPrivate = {
    {"private", scattersAsTeam, Row::CopiesAll},
    [](const ScatterSurvey &survey) {
      return survey.mayShare() && survey.repaysCopies() ? Promise::Good
                                                        : Promise::None;
    },
    [](const ScatterSurvey &survey) { return survey.copyBytes; },
    [](Opening &at) {
      if (at.thread > 0 || !at.mayClaim ||
          at.dense.size() <= coreCacheBytes() / cachePartsForCopy)
        return at.target.useCopy(at.dense);
      at.target.useInPlace(claimRun(at.dense, at.thread));
      return true;
    }};

} // namespace ie
