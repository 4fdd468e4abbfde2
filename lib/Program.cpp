#include "Program.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "summary/Names.h"
#include "clang/AST/Attr.h"

namespace ie {
namespace {

/// How many functions of other units one unit may have parsed again.
constexpr unsigned reparseLimit = 6;

std::vector<const Summary *>
summariesOf(const std::vector<Program::Member> &members) {
  std::vector<const Summary *> summaries;
  summaries.reserve(members.size());
  for (const Program::Member &member : members)
    summaries.push_back(&member.summary);
  return summaries;
}

void merge(Effects &into, const Effects &other) {
  into.touches.insert(other.touches.begin(), other.touches.end());
  into.synchronises |= other.synchronises;
  into.usesThreadIdentity |= other.usesThreadIdentity;
  if (into.unknownCallee.empty())
    into.unknownCallee = other.unknownCallee;
}

bool exports(const Program &program, llvm::StringRef name) {
  return llvm::any_of(program.graph.nodes, [&](const CallGraph::Node &node) {
    return node.function().effects && node.function().name == name;
  });
}

bool hasAccesses(const Program::Member &member) {
  return llvm::any_of(member.summary.remoteFunctions,
                      [](const RemoteFunction &function) {
                        return function.traffic.accesses();
                      });
}

} // namespace

Program::Program(std::vector<Member> members, bool isWhole)
    : members(std::move(members)), isWhole(isWhole),
      hasRemoteLibrary(llvm::any_of(this->members, hasAccesses)),
      graph(summariesOf(this->members), isWhole), placement(placeFlags(graph)) {
}

bool Program::exportsAccesses(llvm::StringRef realPath) const {
  return llvm::any_of(members, [&](const Member &member) {
    return member.summary.file == realPath && hasAccesses(member);
  });
}

bool Program::contains(llvm::StringRef realPath) const {
  return llvm::any_of(members, [&](const Member &member) {
    return member.summary.file == realPath;
  });
}

bool Program::leavesAlone(const Command &command) const {
  const auto fields = [](const Command &of) {
    return std::tie(of.directory, of.file, of.flags, of.sameCompiler);
  };
  const auto holdsFlag = [&](const auto &place) {
    return placement.flags.count(place.site) > 0;
  };
  return llvm::any_of(members, [&](const Member &member) {
    const Summary &summary = member.summary;
    return fields(member.command) == fields(command) && !hasRemoteLibrary &&
           !summary.needsShims && !summary.usesLibraryLoop &&
           summary.kernels.empty() &&
           llvm::none_of(summary.structures, holdsFlag) &&
           llvm::none_of(summary.functions, holdsFlag);
  });
}

ExternalEffects ForeignEffects::seenFrom(const Unit &unit) {
  return [this, &unit](const clang::FunctionDecl &callee) -> const Effects * {
    if (!program || !program->isWhole ||
        callee.getMostRecentDecl()->hasAttr<clang::AsmLabelAttr>())
      return nullptr;
    const FunctionKey key = keyOf(unit, callee);
    // A cycle through several units meets its own empty entry: unknown.
    const auto [entry, isNew] = known.try_emplace(key);
    if (isNew)
      entry->second = find(key);
    return entry->second ? &*entry->second : nullptr;
  };
}

/// The union over all definitions, since any of them may be the one linked.
std::optional<Effects> ForeignEffects::find(FunctionKey key) {
  std::optional<Effects> result;
  for (const Program::Member &member : program->members)
    for (const Function &function : member.summary.functions) {
      if (function.key != key)
        continue;
      if (!function.effects)
        return std::nullopt;
      const bool leadsOn = !function.effects->unknownCallee.empty() &&
                           reparses < reparseLimit &&
                           exports(*program, function.effects->unknownCallee);
      merge(result ? *result : result.emplace(),
            leadsOn ? analyseAgain(member, function) : *function.effects);
      relyOn(member);
    }
  return result;
}

void ForeignEffects::relyOn(const Program::Member &member) {
  for (const InputFile &input : member.summary.inputs)
    if (!input.isSystem)
      reliesOn.insert(input.path);
}

ExternalTraffic ForeignEffects::trafficSeenFrom(const Unit &unit) {
  return [this, &unit](const clang::FunctionDecl &callee) -> const Traffic * {
    return program && program->isWhole &&
                   !callee.getMostRecentDecl()->hasAttr<clang::AsmLabelAttr>()
               ? trafficOf(keyOf(unit, callee))
               : nullptr;
  };
}

/// Like `find`. A cycle meets its own empty entry, and so is unknown.
const Traffic *ForeignEffects::trafficOf(FunctionKey key) {
  const auto [entry, isNew] = knownTraffic.try_emplace(key);
  if (!isNew)
    return entry->second ? &*entry->second : nullptr;
  const auto hasKey = [&](const auto &function) { return function.key == key; };
  std::optional<Traffic> all;
  for (const Program::Member &member : program->members) {
    const Summary &summary = member.summary;
    const auto function = llvm::find_if(summary.functions, hasKey);
    if (function == summary.functions.end())
      continue;
    relyOn(member);
    Traffic &traffic = all ? *all : all.emplace();
    const auto remote = llvm::find_if(summary.remoteFunctions, hasKey);
    if (remote == summary.remoteFunctions.end()) {
      if (!function->effects || function->effects->synchronises ||
          !function->effects->unknownCallee.empty())
        return nullptr;
      continue;
    }
    traffic |= remote->traffic;
    for (const FunctionKey callee : remote->callees) {
      const Traffic *further = trafficOf(callee);
      // Whether this function polls through that one was not seen.
      if (!further || (further->has(Traffic::Gets) && remote->hasLoop))
        return nullptr;
      traffic |= *further;
    }
  }
  entry->second = std::move(all);
  return entry->second ? &*entry->second : nullptr;
}

/// A summary knows no third unit. Few functions need one, so theirs is parsed
/// again on demand.
Effects ForeignEffects::analyseAgain(const Program::Member &member,
                                     const Function &function) {
  Effects effects = *function.effects;
  ++reparses;
  consumeError(parse(member.command, {}, [&](const Unit &unit) {
    for (const clang::FunctionDecl *definition : unit.functions())
      if (!isLibraryFunction(*definition) &&
          !definition->isDependentContext() &&
          keyOf(unit, *definition) == function.key)
        effects = EffectAnalysis(unit, seenFrom(unit)).of(*definition);
  }));
  return effects;
}

} // namespace ie
