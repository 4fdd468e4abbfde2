// `buffer`: a dense copy, which each thread applies with atomics. It needs no
// agreement, so it is all that a solo thread has, and no team wants it.

#include "scatter/Scatterer.h"

namespace ie {

extern const ScatterRow rowOfBuffer = {
    {"buffer", [](const ie_site &loop, bool) { return loop.ie_targets > 0; }},
    [](const ScatterSurvey &survey) {
      return survey.isExclusive      ? Promise::None
             : survey.repaysCopies() ? Promise::Best
                                     : Promise::LastResort;
    },
    [](const ScatterSurvey &survey) { return survey.copyBytes; },
    [](Opening &at) { return at.target.useCopy(at.dense); },
    ScatterRow::Merge::Alone};

} // namespace ie
