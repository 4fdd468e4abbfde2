// Looks through system headers, to the user's functions that they call back.
#pragma once

#include "summary/CallSites.h"
#include <map>
#include <set>

namespace ie {

/// Library code takes no guard, so it is left out of the call graph: a call of
/// `std::for_each` counts as a loop around a call of its argument.
class LibraryCalls {
public:
  /// `hosts` are the library's functions that hold a rewritten loop. Each
  /// counts as a callback too.
  explicit LibraryCalls(std::set<const clang::FunctionDecl *> hosts)
      : hosts(std::move(hosts)) {}

  struct Callback {
    CallSites::Callee callee;
    /// The gravest structure on the way to it.
    std::optional<Structure::Kind> through;
  };
  struct Reach {
    std::vector<Callback> callbacks;
    bool startsUnnamedThread = false;
  };

  /// What a call of the library's `function` may lead to.
  const Reach &reachOf(const clang::FunctionDecl &function);

  const std::set<const clang::FunctionDecl *> hosts;
  /// Found in the library code seen so far, for the caller to take away.
  std::vector<const clang::FunctionDecl *> addressTaken, threadEntries;

private:
  const CallSites &sitesOf(const clang::FunctionDecl &definition);

  std::map<const clang::FunctionDecl *, CallSites> sites;
  std::map<const clang::FunctionDecl *, Reach> reaches;
};

} // namespace ie
