// What ie tells the user about each loop.
#pragma once

#include "base/Refusal.h"
#include <optional>
#include <vector>

namespace ie {

/// One way to reach a loop, from the outermost function inwards.
struct CallPathReport {
  struct Step {
    std::string function;
    Position position; ///< Of the call, or of the structure if there is one.
    /// Such as "for" or "task"; empty for a plain call.
    std::string structure;
  };
  std::vector<Step> steps;
  bool hasOuterLoop = false, hasInvalidStructure = false;

  enum class Index { Invariant, Written, Unknown };
  Index index = Index::Unknown; ///< Between executions on this path.
  Position writtenAt;
};

struct LoopReport {
  Position position; ///< Of the pragma, or else of the loop.
  std::string function;
  std::string source;             ///< The pragma and its loop, as written.
  std::string kind = "none";      ///< The name of its leading kind of access.
  std::optional<Refusal> refusal; ///< None if the loop is rewritten.
  std::vector<CallPathReport> paths;
  bool isRemote = false;
};

/// A source of which no loop could be rewritten, or even judged.
struct UnitAsWritten {
  std::string file, why;
};

struct Report {
  std::vector<LoopReport> loops;
  std::vector<UnitAsWritten> unitsAsWritten;
};

/// The compilation that a report in IE_REPORTS is of.
struct ReportOrigin {
  std::string directory, file;
  std::string hash; ///< Of that file's text.
};

} // namespace ie
