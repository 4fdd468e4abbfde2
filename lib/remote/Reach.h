// What a piece of code asks of MPI or OpenSHMEM, and whether its accesses may
// be served from copies and combined.
#pragma once

#include "analysis/EffectAnalysis.h"
#include "summary/Summary.h"

namespace ie {

/// Of a function that another unit defines; null if it may do anything.
using ExternalTraffic =
    std::function<const Traffic *(const clang::FunctionDecl &)>;

struct Reach {
  Traffic traffic;
  std::optional<Refusal> obstacle;
  /// All that it calls, directly or not.
  std::set<const clang::FunctionDecl *> callees;
};

class ReachAnalysis {
public:
  ReachAnalysis(const Unit &unit, ExternalTraffic external);

  /// `code` lies in `function`. With `trusts`, unknown calls are harmless.
  Reach of(const clang::Stmt &code, const clang::FunctionDecl &function,
           bool trusts = false);

  const Unit &unit;

private:
  /// What the library calls in one piece of code amount to.
  struct Own {
    Traffic traffic;
    std::optional<Refusal> obstacle;
  };
  Own ownPartOf(const clang::Stmt &code, const clang::FunctionDecl &function,
                bool isLoopsOwn);
  const Own &ownPartOf(const clang::FunctionDecl &function);
  const Traffic &trafficOf(const clang::FunctionDecl &function);
  std::optional<Refusal> checkPolling(const clang::Stmt &code);

  ExternalTraffic external;
  EffectAnalysis effects;
  std::map<const clang::FunctionDecl *, Own> ownParts;
  std::map<const clang::FunctionDecl *, Traffic> traffics;
};

/// The functions that other units' remote loops may call.
std::vector<RemoteFunction> exportRemoteFunctions(const Unit &unit);

} // namespace ie
