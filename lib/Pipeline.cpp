#include "Pipeline.h"
#include "Program.h"
#include "Rewrite.h"
#include "summary/Cache.h"
#include "summary/Database.h"
#include "summary/Summary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"
#include <numeric>

using namespace llvm;

namespace ie {
namespace {

void forEachIndex(size_t count, unsigned jobs,
                  function_ref<void(size_t)> work) {
  if (jobs == 1 || count == 1) {
    for (size_t i = 0; i < count; ++i)
      work(i);
    return;
  }
  DefaultThreadPool pool(hardware_concurrency(jobs));
  for (size_t i = 0; i < count; ++i)
    pool.async(work, i);
}

void tell(const Progress &progress, const Command &command) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (progress)
    progress(command);
}

Expected<Summary> summariseIfPresent(const Command &command) {
  if (const std::error_code error =
          sys::fs::access(absolutePath(command.directory, command.file),
                          sys::fs::AccessMode::Exist))
    return createStringError(error.message() +
                             "; the compilation database may be stale");
  return summariseUnit(command);
}

/// The headers that two units want to read differently.
std::set<std::string> disputedHeaders(ArrayRef<Rewrite> rewrites) {
  std::map<std::string, StringRef> texts;
  std::set<std::string> disputed;
  for (const Rewrite &rewrite : rewrites)
    for (const auto &[path, text] : rewrite.headers) {
      const auto [entry, isNew] = texts.try_emplace(path, text);
      if (!isNew && entry->second != text)
        disputed.insert(path);
    }
  return disputed;
}

} // namespace

ProgramResult analyseProgram(ArrayRef<Command> units,
                             const ProgramOptions &options) {
  SummaryCache cache(options.cacheDirectory);
  std::vector<std::optional<Summary>> summaries(units.size());
  std::vector<std::string> problems(units.size());
  // The first pass leaves to other processes what they are already making.
  for (const bool mayWait : {false, true})
    forEachIndex(units.size(), options.jobs, [&](size_t i) {
      if (summaries[i] || !problems[i].empty())
        return;
      std::optional<Expected<Summary>> summary =
          cache.get(units[i], summariseIfPresent, mayWait);
      if (!summary)
        return;
      if (Error error = std::move(*summary).moveInto(summaries[i]))
        problems[i] = "cannot analyse '" + units[i].file + "' in '" +
                      units[i].directory + "': " + toString(std::move(error));
      tell(options.progress, units[i]);
    });

  std::vector<Program::Member> members;
  for (auto [command, summary] : zip_equal(units, summaries))
    if (summary)
      members.push_back({command, std::move(*summary)});
  erase(problems, "");
  return {std::make_shared<Program>(std::move(members),
                                    options.isWhole && problems.empty()),
          std::move(problems)};
}

Expected<UnitResult> rewriteUnit(const Command &command,
                                 const RewriteOptions &options) {
  if (!options.reportsPaths && options.program &&
      options.program->leavesAlone(command))
    return UnitResult();
  Expected<Rewrite> done = rewrite(command, options, {});
  if (!done)
    return done.takeError();
  return std::move(done->result);
}

Expected<std::vector<UnitResult>> rewriteUnits(ArrayRef<Command> commands,
                                               const RewriteOptions &options) {
  std::vector<Rewrite> rewrites(commands.size());
  std::vector<std::string> errors(commands.size());
  std::vector<size_t> pending(commands.size());
  std::iota(pending.begin(), pending.end(), 0);
  std::set<std::string> frozen;
  // Leaving one header as written changes the flags in others, so this repeats.
  for (bool isFirst = true; !pending.empty(); isFirst = false) {
    forEachIndex(pending.size(), options.jobs, [&](size_t next) {
      const size_t i = pending[next];
      if (Error error =
              rewrite(commands[i], options, frozen).moveInto(rewrites[i]))
        errors[i] = toString(std::move(error));
      if (isFirst)
        tell(options.progress, commands[i]);
    });
    if (any_of(errors, std::not_fn(&std::string::empty))) {
      erase(errors, "");
      return createStringError(join(errors, "\n"));
    }
    const std::set<std::string> disputed = disputedHeaders(rewrites);
    frozen.insert(disputed.begin(), disputed.end());
    pending.clear();
    for (const auto &[i, done] : enumerate(rewrites))
      if (any_of(done.headers, [&](const auto &header) {
            return !header.second.empty() && disputed.count(header.first);
          }))
        pending.push_back(i);
  }

  std::vector<UnitResult> results;
  results.reserve(rewrites.size());
  for (Rewrite &done : rewrites)
    results.push_back(std::move(done.result));
  return results;
}

} // namespace ie
