// IE_REPORTS: a JSON report for each compilation of a source.
#pragma once

#include "command/Invocation.h"
#include "report/Report.h"

namespace ie {

bool keepsReports();

/// `whyAsWritten` is empty if the unit was judged, or had nothing to judge.
std::string reportOn(const Invocation &invocation, const Argument &source,
                     std::vector<LoopReport> loops,
                     const std::string &whyAsWritten);

/// Takes the place of the last report of that source and output, at once. A
/// failure gets a warning, and the build goes on.
void keepReport(const Invocation &invocation, const Argument &source,
                llvm::StringRef report);

} // namespace ie
