// Pragma: spelling the clauses of an executor.

#include "forms/Pragma.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {

bool Pragma::has(StringRef name) const {
  return llvm::any_of(
      clauses, [&](const Clause &clause) { return clause.name == name; });
}

void Pragma::describe(SiteText &site, const Executor &executor) const {
  const bool defers = executor.needs(&Needs::defers);
  site.addTraits(
      {{isDynamic(), "IE_DYNAMIC"},
       {defers && executor.loop.counted() && schedule != Schedule::Other &&
            !holdsBarrier && (isDynamic() || !chunk),
        "IE_ORDERABLE"},
       {defers && holdsBarrier, "IE_HOLDS_BARRIER"},
       {!reducedArrays.empty(), "IE_REDUCTION"},
       {isSliced(), "IE_SLICED"},
       {hasNowait, "IE_NOWAIT"}});
  for (const auto &[array, length] : reducedArrays)
    site.validBits +=
        formatv(length ? " | ie_overflows((ie_size)({1}) * sizeof {0}[0])"
                       : " | ie_overflows(sizeof {0})",
                executor.plain(array), executor.plain(length.value_or(array)));
  if (has("proc_bind"))
    site.validBits += " | IE_IS_BOUND";
}

std::string Pragma::threadCount(const Executor &executor) const {
  return needsStandIn ? executor.name("threads") : executor.plain(*threads);
}

std::string Pragma::asWritten(const Executor &executor, StringRef more) const {
  const std::string text =
      needsStandIn ? executor.plain({words.first, threads->first - 1}) +
                         threadCount(executor) +
                         executor.plain({threads->last + 1, words.last})
                   : executor.plain(words);
  return formatv("#pragma omp {0}{1}\n", text, more);
}

Executor::Branch Pragma::branchOn(const Executor &executor, std::string begin,
                                  std::string prologue) const {
  std::string preamble;
  if (needsStandIn)
    preamble = formatv("const int {0} = (int)({1});\n", threadCount(executor),
                       executor.plain(*threads));
  return {std::move(begin), std::move(prologue), preamble, asWritten(executor)};
}

std::string Pragma::teamSize(const Executor &executor) const {
  const std::string size =
      threads ? "(int)(" + threadCount(executor) + ")" : "ie_maxThreads()";
  return condition ? "(" + executor.plain(*condition) + ") ? " + size + " : 1"
                   : size;
}

std::string Pragma::keptClauses(const Executor &executor, bool ofRegion) const {
  std::string text;
  for (const Clause &clause : clauses)
    if (llvm::is_contained<std::initializer_list<StringRef>>(
            {"if", "num_threads", "proc_bind", "copyin"}, clause.name) ==
        ofRegion)
      text += clause.name == "num_threads"
                  ? " num_threads(" + threadCount(executor) + ")"
                  : " " + executor.plain(clause.tokens);
  return text;
}

std::string Pragma::sharingClauses(const Executor &executor) const {
  const auto &copied = executor.blueprint.invariants.variables;
  std::string text =
      copied.empty() ? "" : " firstprivate(" + llvm::join(copied, ", ") + ")";
  const auto spell = [&](TokenRange item) { return executor.plain(item); };
  for (const Reduction &reduction : reductions)
    text += formatv(" reduction({0} {1})", spell(reduction.modifiers),
                    llvm::join(llvm::map_range(reduction.items, spell), ", "));
  return text;
}

std::string Pragma::keptSchedule(const Executor &executor) const {
  if (executor.needs(&Needs::defers) && isDynamic() &&
      schedule != Schedule::Other)
    return formatv(" schedule(monotonic: {0}{1})",
                   schedule == Schedule::Dynamic ? "dynamic" : "guided",
                   chunk ? ", " + executor.plain(*chunk) : "");
  return scheduleClause ? " " + executor.plain(*scheduleClause) : "";
}

} // namespace ie
