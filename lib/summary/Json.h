// The stored form of a summary.
#pragma once

#include "summary/Summary.h"

namespace ie {

std::string writeSummary(const Summary &summary);

/// None if the text is damaged, or of another version.
std::optional<Summary> readSummary(llvm::StringRef text);

} // namespace ie
