#include "callgraph/CallGraph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace ie {
namespace {

unsigned countKind(ArrayRef<const Structure *> nest, Structure::Kind kind) {
  return count_if(
      nest, [&](const Structure *around) { return around->kind == kind; });
}

bool hasInvalid(ArrayRef<const Structure *> nest) {
  return any_of(nest, std::mem_fn(&Structure::isInvalid));
}

} // namespace

bool CallGraph::Edge::isInside(Structure::Kind kind) const {
  return countKind(nest, kind) > 0;
}

bool CallGraph::Edge::isInsideInvalid() const { return hasInvalid(nest); }

bool CallGraph::Target::hasOwnOuterLoop() const {
  return countKind(nest, Structure::Kind::SerialLoop) > 0;
}

unsigned CallGraph::Target::ownRegions() const {
  return countKind(nest, Structure::Kind::Region) +
         (kernel->opensRegion ? 1 : 0);
}

bool CallGraph::Target::hasOwnInvalidStructure() const {
  return hasInvalid(nest) || ownRegions() > 1;
}

CallGraph::CallGraph(std::vector<const Summary *> summaries, bool isWhole) {
  sort(summaries,
       [](const Summary *a, const Summary *b) { return a->file < b->file; });
  addNodes(summaries);
  sort(targets, [](const Target &a, const Target &b) {
    return std::tie(a.kernel->site, a.node) < std::tie(b.kernel->site, b.node);
  });
  addEdges(summaries);
  findRoots(isWhole && hasMain);

  const auto calledInside = [&](Structure::Kind kind) {
    std::vector<NodeID> callees;
    for (const Edge &edge : edges)
      if (edge.isInside(kind))
        callees.push_back(edge.callee);
    return callees;
  };
  repeated = descendants(calledInside(Structure::Kind::SerialLoop), anyEdge);
  offloaded =
      descendants(calledInside(Structure::Kind::Device), [](const Edge &edge) {
        return edge.from->kind != Function::Kind::Dispatch;
      });
}

void CallGraph::addNodes(ArrayRef<const Summary *> summaries) {
  for (const Summary *summary : summaries)
    for (const Function &function : summary->functions) {
      const auto [entry, isNew] = ids.try_emplace(function.key, nodes.size());
      (isNew ? nodes.emplace_back() : nodes[entry->second])
          .definitions.push_back(&function);
      hasMain |= function.kind == Function::Kind::Main;
    }
  for (const Summary *summary : summaries) {
    for (const FunctionKey key : summary->addressTaken)
      if (const auto id = ids.find(key); id != ids.end())
        nodes[id->second].hasUnseenCallers = true;
    for (const FunctionKey key : summary->threadEntries)
      if (const auto id = ids.find(key); id != ids.end())
        nodes[id->second].isThreadEntry = true;
    for (const Kernel &kernel : summary->kernels)
      if (const auto id = ids.find(kernel.function); id != ids.end())
        targets.push_back(
            {id->second, &kernel, summary->nest(kernel.structure)});
  }
}

void CallGraph::addEdges(ArrayRef<const Summary *> summaries) {
  // An inline function comes once from each unit that includes it.
  DenseSet<std::tuple<NodeID, NodeID, StringRef, unsigned, unsigned, StringRef>>
      seen;
  for (const Summary *summary : summaries)
    for (const Function &function : summary->functions) {
      const NodeID caller = ids[function.key];
      for (const Call &call : function.calls) {
        const auto callee = ids.find(call.callee);
        if (callee == ids.end())
          continue;
        Edge edge = {caller, callee->second, &function, &call,
                     summary->nest(call.structure)};
        const StringRef inside =
            edge.nest.empty() ? StringRef("") : edge.nest.back()->site;
        if (seen.insert({caller, edge.callee, function.site, call.line,
                         call.column, inside})
                .second)
          edges.push_back(std::move(edge));
      }
    }
  for (const Edge &edge : edges) {
    nodes[edge.caller].calls.push_back(&edge);
    nodes[edge.callee].callers.push_back(&edge);
  }
}

void CallGraph::findRoots(bool isClosed) {
  using Kind = Function::Kind;
  std::vector<NodeID> entries;
  for (const auto &[id, node] : enumerate(nodes))
    if (node.function().kind == Kind::Main ||
        node.function().kind == Kind::Startup)
      entries.push_back(id);
  // What a whole program never calls is a library for some other program.
  const BitVector used =
      isClosed ? descendants(entries, anyEdge) : BitVector(nodes.size());
  roots = entries;
  for (const auto &[id, node] : enumerate(nodes)) {
    const Kind kind = node.function().kind;
    node.hasUnseenCallers |=
        !used[id] && (kind == Kind::Visible || kind == Kind::Dispatch);
    if (node.hasUnseenCallers || node.isThreadEntry)
      roots.push_back(id);
  }
}

BitVector CallGraph::descendants(ArrayRef<NodeID> starts,
                                 EdgeFilter follows) const {
  BitVector found(nodes.size());
  SmallVector<NodeID> pending(starts);
  while (!pending.empty()) {
    const NodeID node = pending.pop_back_val();
    if (found[node])
      continue;
    found.set(node);
    for (const Edge *edge : nodes[node].calls)
      if (follows(*edge))
        pending.push_back(edge->callee);
  }
  return found;
}

std::vector<CallGraph::NodeID> CallGraph::ancestors(ArrayRef<NodeID> ends,
                                                    EdgeFilter follows) const {
  SetVector<NodeID, std::vector<NodeID>> found(ends.begin(), ends.end());
  for (size_t next = 0; next < found.size(); ++next)
    for (const Edge *edge : nodes[found[next]].callers)
      if (follows(*edge))
        found.insert(edge->caller);
  return found.takeVector();
}

ArrayRef<CallGraph::Target> CallGraph::targetsAt(StringRef site) const {
  const auto first = partition_point(targets, [&](const Target &target) {
    return target.kernel->site < site;
  });
  return ArrayRef(targets)
      .drop_front(first - targets.begin())
      .take_while(
          [&](const Target &target) { return target.kernel->site == site; });
}

} // namespace ie
