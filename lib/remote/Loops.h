// Remote loops: those that get or update single elements of other processes.
// Such a loop is not copied. It gets a scope, in which the shims serve it.
#pragma once

#include "executor/Executor.h"
#include "remote/Reach.h"
#include "summary/Outline.h"

namespace ie {

struct RemoteLoop {
  /// A serial loop or an OpenMP directive, as each instance of a template has
  /// it.
  std::vector<Outline::Anchor> instances;
  Traffic traffic;
  bool seesAll = true; ///< See IE_SEES_ALL.
  std::optional<Refusal> refusal;

  const clang::Stmt &stmt() const { return *instances.front().stmt; }
  /// The template's pattern, if there is one.
  const clang::FunctionDecl &function() const;
  llvm::StringRef kind() const {
    return traffic.has(Traffic::Updates) ? "scatter" : "gather";
  }
};

/// In source order: the outermost loops that can be served, and the innermost
/// that cannot.
std::vector<RemoteLoop> findRemoteLoops(const Unit &unit,
                                        const ExternalTraffic &external);

std::vector<Wrap> editRemoteLoop(const Unit &unit, const RemoteLoop &loop,
                                 const LoopPaths &paths);

} // namespace ie
