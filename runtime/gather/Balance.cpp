// `balance`: only deals the iterations out anew, as the others do on top of
// their own work.

#include "gather/Source.h"

namespace ie {

extern const GatherRow rowOfBalance = {
    {"balance",
     [](const ie_site &loop, bool) {
       return loop.ie_sources && loop.ie_traits & IE_REMAPPABLE;
     },
     Row::DealsAnew},
    [](const GatherSurvey &survey) {
      return survey.isCyclic && !survey.isScattered ? Promise::Fair
                                                    : Promise::None;
    },
    /*followsTape=*/false};

} // namespace ie
