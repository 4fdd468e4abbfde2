// The stored form of a summary.
#ifndef IE_SUMMARY_JSON_H
#define IE_SUMMARY_JSON_H

#include "summary/Summary.h"

namespace ie {

std::string writeSummary(const Summary &summary);

/// None if the text is damaged, or of another version.
std::optional<Summary> readSummary(llvm::StringRef text);

} // namespace ie

#endif
