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

} // namespace

Program::Program(std::vector<Member> members, bool isWhole)
    : members(std::move(members)), isWhole(isWhole),
      graph(summariesOf(this->members), isWhole), placement(placeFlags(graph)) {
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
    return fields(member.command) == fields(command) &&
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
      for (const InputFile &input : member.summary.inputs)
        if (!input.isSystem)
          reliesOn.insert(input.path);
    }
  return result;
}

/// A summary knows no third unit. Few functions need one, so theirs is parsed
/// again on demand.
Effects ForeignEffects::analyseAgain(const Program::Member &member,
                                     const Function &function) {
  Effects effects = *function.effects;
  ++reparses;
  consumeError(parse(member.command, {}, [&](const Unit &unit) {
    for (const clang::FunctionDecl *definition : definedFunctions(unit.ast))
      if (!isLibraryFunction(*definition) &&
          !definition->isDependentContext() &&
          keyOf(unit, *definition) == function.key)
        effects = EffectAnalysis(unit, seenFrom(unit)).of(*definition);
  }));
  return effects;
}

} // namespace ie
