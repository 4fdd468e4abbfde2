// The report, for a terminal, a program and a browser.
#pragma once

#include "report/Comparison.h"
#include "report/Report.h"
#include "report/Statistics.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace ie {

/// Joins the reports of units. A loop in a header comes once, with the paths
/// from every unit, and counts as rewritten if any unit rewrote it.
class MergedReport {
public:
  /// The unit was compiled in `directory`.
  void add(Report unit, llvm::StringRef directory);
  const Report &get() const { return report; }

private:
  Report report;
  std::map<std::tuple<std::string, unsigned, unsigned, std::string>, size_t>
      seen;
};

/// Those that ie-wrap has left there, but for any of a source's older texts.
llvm::Expected<Report> readReports(llvm::StringRef directory);

/// `file:line:column`
std::string describe(const Position &position);
/// Whether executors can run on the path, and for how long a plan lasts there.
std::string describe(const CallPathReport &path);

/// Remarks in the compiler's format.
void writeText(llvm::raw_ostream &out, const Report &report);
void writeJson(llvm::raw_ostream &out, const Report &report,
               const ReportOrigin *origin = nullptr);
/// One page that needs no other file.
void writeHtml(llvm::raw_ostream &out, const Report &report,
               llvm::ArrayRef<SiteStatistics> sites,
               const Comparison *comparison = nullptr);

} // namespace ie
