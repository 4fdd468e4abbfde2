// Picks the call paths that a report shows.
#pragma once

#include "callgraph/CallGraph.h"
#include "report/Report.h"

namespace ie {

struct CallPath {
  std::vector<const CallGraph::Edge *> calls; ///< Outermost first.
  const CallGraph::Target *target;

  /// The outermost serial loop on the path, if it has one.
  const Structure *outerLoop() const;
};

/// At most a dozen paths to the loop at `site`, since a graph can have
/// exponentially many. Those through a serial loop tend to come first.
std::vector<CallPath> somePathsTo(const CallGraph &graph, llvm::StringRef site);

/// All of the report but the state of the index.
CallPathReport describe(const CallGraph &graph, const CallPath &path,
                        const Position &pragma);

} // namespace ie
