#include "flags/Placement.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ie {
namespace {

using Edge = CallGraph::Edge;
using NodeID = CallGraph::NodeID;
using Kind = Structure::Kind;

/// The serial loop that would hold the flag for this call. A loop inside an
/// invalid structure never does: it would make nothing valid, and may be hot.
const Structure *guardedLoop(const Edge &edge) {
  const auto *loop = find_if(edge.nest, std::mem_fn(&Structure::takesGuard));
  return loop == edge.nest.end() ? nullptr : *loop;
}

bool isOutsideTeams(const Edge &edge) {
  return !edge.isInsideInvalid() && !edge.isInside(Kind::Region);
}

/// What the loops that share a funcID need.
struct Demand {
  std::vector<NodeID> nodes;
  bool needsOuterLoop = false;
  /// One of them is an `omp for` whose team some caller starts.
  bool isOrphaned = false;
};

class Placer {
public:
  explicit Placer(const CallGraph &graph)
      : graph(graph),
        outsideLoops(graph.descendants(graph.roots,
                                       [](const Edge &edge) {
                                         return !guardedLoop(edge) &&
                                                !edge.isInsideInvalid();
                                       })),
        outsideInvalid(graph.descendants(
            graph.roots,
            [](const Edge &edge) { return !edge.isInsideInvalid(); })),
        outsideTeams(graph.descendants(graph.roots, isOutsideTeams)) {}

  void serve(uint64_t funcID, const Demand &demand) {
    const std::vector<NodeID> ancestors =
        graph.ancestors(demand.nodes, CallGraph::anyEdge);
    if (!demand.needsOuterLoop || placeOuterLoops(funcID, demand, ancestors))
      result.exact.insert(funcID);
    placeInvalidStructures(funcID, demand, ancestors);
    placeThreadEntries(funcID, ancestors);
  }

  Placement result;

private:
  /// Returns false if some serial loop may run without the flag.
  bool placeOuterLoops(uint64_t funcID, const Demand &demand,
                       ArrayRef<NodeID> ancestors) {
    bool isDropped = false, hasUnseenCallers = false;
    for (const NodeID node : ancestors) {
      hasUnseenCallers |= graph.nodes[node].hasUnseenCallers;
      for (const Edge *edge : graph.nodes[node].callers) {
        if (!outsideLoops[edge->caller])
          continue;
        const Structure *loop =
            graph.offloaded[edge->caller] ? nullptr : guardedLoop(*edge);
        if (loop) {
          result.flags[loop->site].outerLoop.insert(funcID);
          result.flags[loop->site].counted.insert(funcID);
        }
        for (const Structure *around : edge->nest) {
          if (around == loop || around->isInvalid())
            break;
          isDropped |= around->kind == Kind::SerialLoop;
        }
      }
    }
    // Beside `main` and a loop that repeats the kernel, a function's external
    // linkage is no sign of another caller.
    const bool hasVisibleLoop =
        graph.hasMain &&
        any_of(demand.nodes, [&](NodeID node) { return graph.repeated[node]; });
    return !isDropped && (!hasUnseenCallers || hasVisibleLoop);
  }

  /// The regions that are, on some path, the one team of an orphaned loop. If
  /// other paths nest a second region in one, the runtime's own check sees it.
  DenseSet<const Structure *> teamsOf(const Demand &demand) const {
    DenseSet<const Structure *> teams;
    if (!demand.isOrphaned)
      return teams;
    for (const NodeID node : graph.ancestors(demand.nodes, isOutsideTeams))
      for (const Edge *edge : graph.nodes[node].callers) {
        SmallVector<const Structure *> regions;
        copy_if(edge->nest, std::back_inserter(regions),
                [](const Structure *around) {
                  return around->kind != Kind::SerialLoop;
                });
        if (regions.size() == 1 && regions.front()->kind == Kind::Region)
          teams.insert(regions.front());
      }
    return teams;
  }

  void placeInvalidStructures(uint64_t funcID, const Demand &demand,
                              ArrayRef<NodeID> ancestors) {
    const DenseSet<const Structure *> teams = teamsOf(demand);
    const BitVector &stillValid =
        demand.isOrphaned ? outsideInvalid : outsideTeams;
    for (const NodeID node : ancestors)
      for (const Edge *edge : graph.nodes[node].callers) {
        const auto *outermost =
            find_if(edge->nest, [&](const Structure *around) {
              return around->kind != Kind::SerialLoop &&
                     !teams.contains(around);
            });
        if (outermost != edge->nest.end() && stillValid[edge->caller] &&
            !graph.offloaded[edge->caller])
          result.flags[(*outermost)->site].invalidStructure.insert(funcID);
      }
  }

  /// A function that is also called by name gets no flag, which would spoil
  /// those calls. The runtime counts concurrent teams itself.
  void placeThreadEntries(uint64_t funcID, ArrayRef<NodeID> ancestors) {
    for (const NodeID id : ancestors) {
      const CallGraph::Node &node = graph.nodes[id];
      if (node.isThreadEntry && !graph.offloaded[id] &&
          all_of(node.callers, [&](const Edge *edge) {
            return edge->caller == id ||
                   edge->from->kind == Function::Kind::Dispatch;
          }))
        for (const Function *definition : node.definitions)
          result.flags[definition->site].invalidStructure.insert(funcID);
    }
  }

  const CallGraph &graph;
  // The functions that some path reaches so: only their structures can be the
  // outermost.
  const BitVector outsideLoops, outsideInvalid, outsideTeams;
};

} // namespace

Placement placeFlags(const CallGraph &graph) {
  std::map<uint64_t, Demand> demands;
  for (const CallGraph::Target &target : graph.targets) {
    if (target.hasOwnInvalidStructure() || graph.offloaded[target.node])
      continue;
    Demand &demand = demands[target.kernel->funcID];
    demand.nodes.push_back(target.node);
    demand.needsOuterLoop |= !target.hasOwnOuterLoop();
    demand.isOrphaned |= target.ownRegions() == 0;
  }
  Placer placer(graph);
  for (const CallGraph::Target &target : graph.targets)
    if (demands.count(target.kernel->funcID) &&
        !target.hasOwnInvalidStructure() && !graph.offloaded[target.node] &&
        !target.nest.empty() && target.nest.front()->kind == Kind::SerialLoop)
      placer.result.flags[target.nest.front()->site].counted.insert(
          target.kernel->funcID);
  for (const auto &[funcID, demand] : demands)
    placer.serve(funcID, demand);
  return std::move(placer.result);
}

} // namespace ie
