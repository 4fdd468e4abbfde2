// `owner`: each thread updates in place the blocks that it updates most.

#include "scatter/Scatterer.h"

namespace ie {

/// Updates outside the window take the slow path. From the first share on they
/// cost less than a merge; below the second, a trial is not worth its time.
constexpr double mostlyOwned = 0.9, largelyOwned = 0.7;

extern const ScatterRow rowOfOwner = {
    {"owner", scattersAsTeam},
    [](const ScatterSurvey &survey) {
      return !survey.isExclusive                 ? Promise::None
             : survey.ownedShare >= mostlyOwned  ? Promise::Best
             : survey.ownedShare >= largelyOwned ? Promise::Slim
                                                 : Promise::LastResort;
    },
    [](const ScatterSurvey &survey) {
      return size_t((1 - survey.ownedShare) * double(survey.copyBytes));
    },
    [](Opening &at) {
      if (!(at.tookOwned = at.mayClaim))
        return at.target.useCopy(at.dense);
      at.target.useInPlace(claimRun(at.owned, at.thread));
      return true;
    }};

} // namespace ie
