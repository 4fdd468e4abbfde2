#include "callgraph/Paths.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;

namespace ie {
namespace {

using Edge = CallGraph::Edge;
using Kind = Structure::Kind;

constexpr size_t pathLimit = 12;

/// Searches from the target outwards, through no function twice.
class PathSearch {
public:
  PathSearch(const CallGraph &graph, const CallGraph::Target &target,
             std::vector<CallPath> &paths)
      : graph(graph), target(target), paths(paths) {}

  void run() {
    enter(target.node, nullptr);
    // Recursion can lead into exponentially many dead ends.
    size_t steps = pathLimit * (graph.edges.size() + 1);
    while (!stack.empty() && paths.size() < pathLimit && steps-- > 0) {
      if (stack.back().untried.empty()) {
        onStack.erase(stack.back().node);
        stack.pop_back();
      } else {
        const Edge *call = stack.back().untried.pop_back_val();
        enter(call->caller, call);
      }
    }
  }

private:
  struct Frame {
    CallGraph::NodeID node;
    const Edge *call; ///< Towards the target.
    SmallVector<const Edge *> untried;
  };

  void enter(CallGraph::NodeID id, const Edge *call) {
    const CallGraph::Node &node = graph.nodes[id];
    onStack.insert(id);
    Frame &frame = stack.emplace_back(Frame{id, call, {}});
    for (const bool repeats : {false, true}) // The last is tried first.
      for (const Edge *edge : reverse(node.callers))
        if (repeats == (edge->isInside(Kind::SerialLoop) ||
                        graph.repeated[edge->caller]) &&
            !onStack.contains(edge->caller) && !isUnusedDispatch(edge->caller))
          frame.untried.push_back(edge);
    const bool endsInRecursion = !node.callers.empty() &&
                                 !node.hasUnseenCallers &&
                                 node.function().kind != Function::Kind::Main;
    if (node.isThreadEntry || (frame.untried.empty() && !endsInRecursion))
      record();
  }

  bool isUnusedDispatch(CallGraph::NodeID id) const {
    return graph.nodes[id].function().kind == Function::Kind::Dispatch &&
           graph.nodes[id].callers.empty() &&
           graph.nodes[stack.back().node].callers.size() > 1;
  }

  void record() {
    CallPath &path = paths.emplace_back(CallPath{{}, &target});
    for (const Frame &frame : reverse(drop_begin(stack)))
      path.calls.push_back(frame.call);
  }

  const CallGraph &graph;
  const CallGraph::Target &target;
  std::vector<CallPath> &paths;
  std::vector<Frame> stack;
  DenseSet<CallGraph::NodeID> onStack;
};

} // namespace

const Structure *CallPath::outerLoop() const {
  SmallVector<const Structure *> structures;
  for (const Edge *edge : calls)
    append_range(structures, edge->nest);
  append_range(structures, target->nest);
  const auto *loop = find_if(structures, [](const Structure *structure) {
    return structure->kind == Kind::SerialLoop;
  });
  return loop == structures.end() ? nullptr : *loop;
}

std::vector<CallPath> somePathsTo(const CallGraph &graph, StringRef site) {
  std::vector<CallPath> paths;
  std::set<CallGraph::NodeID> searched;
  for (const CallGraph::Target &target : graph.targetsAt(site))
    if (paths.size() < pathLimit && searched.insert(target.node).second)
      PathSearch(graph, target, paths).run();
  return paths;
}

CallPathReport describe(const CallGraph &graph, const CallPath &path,
                        const Position &pragma) {
  CallPathReport report;
  unsigned regions = path.target->kernel->opensRegion ? 1 : 0;
  const auto pass = [&](const Function &function,
                        ArrayRef<const Structure *> nest,
                        const Position &last) {
    for (const Structure *structure : nest) {
      report.steps.push_back(
          {function.name, structure->position, structure->name});
      report.hasOuterLoop |= structure->kind == Kind::SerialLoop;
      report.hasInvalidStructure |=
          structure->isInvalid() ||
          (structure->kind == Kind::Region && ++regions > 1);
    }
    report.steps.push_back({function.name, last, ""});
  };

  const CallGraph::Node &start =
      graph.nodes[path.calls.empty() ? path.target->node
                                     : path.calls.front()->caller];
  if (start.isThreadEntry) {
    report.steps.push_back(
        {start.function().name, start.function().position, "thread"});
    report.hasInvalidStructure = true;
  }
  for (const Edge *edge : path.calls)
    if (edge->from->kind != Function::Kind::Dispatch)
      pass(*edge->from, edge->nest,
           {edge->from->position.file, edge->call->line, edge->call->column});
  pass(graph.nodes[path.target->node].function(), path.target->nest, pragma);
  return report;
}

} // namespace ie
