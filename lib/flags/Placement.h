// Decides which statements hold which flags.
#pragma once

#include "callgraph/CallGraph.h"
#include "text/Wrap.h"
#include <set>

namespace ie {

struct Placement {
  struct Flags {
    std::set<uint64_t> outerLoop, invalidStructure; ///< Of funcIDs.
    std::set<uint64_t> counted; ///< Those that hear of the loop's trip count.
  };
  /// By the site of a structure, or of the body of a thread's entry function.
  std::map<std::string, Flags> flags;
  /// The funcIDs whose `hasOuterLoop` is set wherever it should be.
  std::set<uint64_t> exact;
};

/// Takes a few passes over the graph, and for each funcID a few over the part
/// that leads to it.
Placement placeFlags(const CallGraph &graph);

struct Outline;
/// The guards of the placement that stand in this unit.
std::vector<Wrap> editGuards(const Unit &unit, const Outline &outline,
                             const Placement &placement);

} // namespace ie
