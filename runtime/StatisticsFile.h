// The file that IE_STATS names. This needs nothing else of the runtime.
#pragma once

#include <cstdio>

namespace ie {

/// A relative name starts where the program did. A regular file is written
/// whole or not at all, and a failure gets a warning.
void writeStatisticsFile(const char *pattern, bool replaces,
                         bool (*write)(FILE *));

} // namespace ie
