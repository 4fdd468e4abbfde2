// What is known of a program beyond one unit.
#pragma once

#include "analysis/EffectAnalysis.h"
#include "flags/Placement.h"
#include "frontend/Parse.h"
#include "remote/Reach.h"

namespace ie {

class Program {
public:
  struct Member {
    Command command;
    Summary summary;
  };

  /// `isWhole`: no unit is missing, so none hides a caller or a definition.
  Program(std::vector<Member> members, bool isWhole);

  /// True if the unit has a function that makes remote accesses for others.
  bool exportsAccesses(llvm::StringRef realPath) const;
  bool contains(llvm::StringRef realPath) const;
  /// True if this very command was summarised, and has no kernel and no flag.
  /// A program with a remote library may have either anywhere.
  bool leavesAlone(const Command &command) const;

  const std::vector<Member> members;
  const bool isWhole;
  /// Some unit has a function that other units' loops may make remote accesses
  /// by.
  const bool hasRemoteLibrary;
  const CallGraph graph;
  const Placement placement;
};

/// The effects of the functions that one unit calls in others.
class ForeignEffects {
public:
  /// Without a program, all are unknown.
  explicit ForeignEffects(const Program *program) : program(program) {}

  ExternalEffects seenFrom(const Unit &unit);
  ExternalTraffic trafficSeenFrom(const Unit &unit);

  /// The user's files that the answers so far were drawn from.
  std::set<std::string> reliesOn;

private:
  std::optional<Effects> find(FunctionKey key);
  const Traffic *trafficOf(FunctionKey key);
  void relyOn(const Program::Member &member);
  Effects analyseAgain(const Program::Member &member, const Function &function);

  const Program *program;
  std::map<FunctionKey, std::optional<Effects>> known;
  std::map<FunctionKey, std::optional<Traffic>> knownTraffic;
  unsigned reparses = 0;
};

} // namespace ie
