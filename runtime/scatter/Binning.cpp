// `binning`: updates queue by segment of the target, and each segment is then
// applied in the cache.

#include "scatter/Scatterer.h"

namespace ie {

/// A thread's span, in its caches. Bins write and read each update once more,
/// which pays only where a copy would miss. They pay sooner if the updates are
/// too few to repay a copy, and from the last size on they are tried first.
constexpr size_t cachesIfSparse = 8, cachesIfDense = 16, cachesToLead = 24;

extern const ScatterRow rowOfBinning = {
    {"binning", scattersAsTeam, Row::HasNoWindow},
    [](const ScatterSurvey &survey) {
      const size_t caches =
          survey.mayShare() && !survey.hasRoute
              ? survey.copyBytes / survey.threads / survey.cacheBytes
              : 0;
      return caches >= cachesToLead ? Promise::Strong
             : caches >=
                     (survey.repaysCopies() ? cachesIfDense : cachesIfSparse)
                 ? Promise::Fair
                 : Promise::None;
    },
    [](const ScatterSurvey &survey) {
      return survey.updates * entryBytesFor(sizeof(double));
    },
    [](Opening &at) {
      return at.isConfined ? at.target.useCopy(at.dense)
                           : at.target.useBins(at.dense, at.updates);
    },
    ScatterRow::Merge::BySegments};

} // namespace ie
