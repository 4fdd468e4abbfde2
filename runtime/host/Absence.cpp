// All that ie-wrap adds to a program with no rewritten loop: an answer for a
// user who asks for statistics.

#include "Environment.h"
#include "StatisticsFile.h"
#include "host/Host.h"

/// The linker is asked for this.
extern "C" const char ie_wrapped;
const char ie_wrapped = 1;

namespace ie {
namespace {

/// A file that exists may be another program's, which had something to say.
[[gnu::destructor(101)]] void tellOfAbsence() {
  const char *pattern = valueOf("IE_STATS");
  if (!pattern || findCopy(0).copy)
    return;
  std::fputs("ie: note: there are no statistics, since this program has no "
             "rewritten loop; a report says why\n",
             stderr);
  writeStatisticsFile(pattern, /*replaces=*/false, [](FILE *out) {
    return std::fputs("{\"version\":1,\"peakBytes\":0,\"sites\":[]}\n", out) >=
           0;
  });
}

} // namespace
} // namespace ie
