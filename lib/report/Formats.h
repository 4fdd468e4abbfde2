// The report, for a terminal, a program and a browser.
#pragma once

#include "report/Report.h"
#include "report/Statistics.h"
#include "llvm/ADT/ArrayRef.h"

namespace ie {

/// Renames the file of every position in the report.
void relocate(LoopReport &loop,
              llvm::function_ref<std::string(llvm::StringRef)> rename);
/// Adds what another unit says of the same loop. It counts as rewritten if
/// either unit rewrote it.
void merge(LoopReport &loop, const LoopReport &other);

/// `file:line:column`
std::string describe(const Position &position);
/// Whether executors can run on the path, and for how long a plan lasts there.
std::string describe(const CallPathReport &path);

/// Remarks in the compiler's format.
void writeText(llvm::raw_ostream &out, llvm::ArrayRef<LoopReport> loops);
void writeJson(llvm::raw_ostream &out, llvm::ArrayRef<LoopReport> loops);
/// One page that needs no other file.
void writeHtml(llvm::raw_ostream &out, llvm::ArrayRef<LoopReport> loops,
               llvm::ArrayRef<SiteStatistics> sites);

} // namespace ie
