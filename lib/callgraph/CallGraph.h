// The call graph of one or more summaries.
#pragma once

#include "summary/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>

namespace ie {

/// Refers into its summaries, whose order does not matter. No traversal of it
/// recurses, and each is linear.
class CallGraph {
public:
  using NodeID = unsigned;

  struct Edge {
    NodeID caller, callee;
    const Function *from;
    const Call *call;
    /// The structures around the call, outermost first.
    llvm::SmallVector<const Structure *, 2> nest;

    bool isInside(Structure::Kind kind) const;
    bool isInsideInvalid() const;
  };

  struct Node {
    /// Several if the summaries span several executables.
    llvm::SmallVector<const Function *, 1> definitions;
    std::vector<const Edge *> calls, callers;
    /// It may be called from code that the graph lacks.
    bool hasUnseenCallers = false;
    bool isThreadEntry = false;

    const Function &function() const { return *definitions.front(); }
  };

  /// A kernel, with the structures of its own function around it.
  struct Target {
    NodeID node;
    const Kernel *kernel;
    llvm::SmallVector<const Structure *, 2> nest;

    bool hasOwnOuterLoop() const;
    /// How many regions it opens, or stands in within its function.
    unsigned ownRegions() const;
    bool hasOwnInvalidStructure() const;
  };

  /// `isWhole` says that no other unit exists, if these have a `main`.
  CallGraph(std::vector<const Summary *> summaries, bool isWhole);
  CallGraph(const CallGraph &) = delete;
  CallGraph &operator=(const CallGraph &) = delete;

  using EdgeFilter = llvm::function_ref<bool(const Edge &)>;
  /// The nodes that `starts` lead to, themselves included.
  llvm::BitVector descendants(llvm::ArrayRef<NodeID> starts,
                              EdgeFilter follows) const;
  /// The nodes that lead to `ends`, themselves included. Costs only what it
  /// finds.
  std::vector<NodeID> ancestors(llvm::ArrayRef<NodeID> ends,
                                EdgeFilter follows) const;
  static bool anyEdge(const Edge &) { return true; }

  /// One for each instance of the loop, and each unit that has it.
  llvm::ArrayRef<Target> targetsAt(llvm::StringRef site) const;

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Target> targets; ///< Sorted by site.
  std::vector<NodeID> roots;   ///< Where execution may enter the graph.
  /// The nodes that some path reaches through a serial loop.
  llvm::BitVector repeated;
  /// The nodes that a `target` region calls by name, so that they are compiled
  /// for its device, where there is no runtime.
  llvm::BitVector offloaded;
  bool hasMain = false;

private:
  void addNodes(llvm::ArrayRef<const Summary *> summaries);
  void addEdges(llvm::ArrayRef<const Summary *> summaries);
  void findRoots(bool isClosed);

  std::map<FunctionKey, NodeID> ids;
};

} // namespace ie
