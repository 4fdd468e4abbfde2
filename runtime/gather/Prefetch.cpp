// `prefetch`: loads stay where they are, and the tape says which come next.

#include "gather/Source.h"

namespace ie {

extern const GatherRow rowOfPrefetch = {
    {"prefetch", [](const ie_site &loop, bool) { return loop.ie_sources > 0; },
     Row::Grows | Row::OnlyFetches},
    [](const GatherSurvey &survey) {
      return survey.isScattered ? Promise::Fair : Promise::None;
    }};

} // namespace ie
