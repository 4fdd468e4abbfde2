#include "base/Paths.h"
#include "report/Formats.h"
#include "llvm/ADT/STLExtras.h"

namespace ie {
namespace {

bool isSamePath(const CallPathReport &a, const CallPathReport &b) {
  using Step = CallPathReport::Step;
  return std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(),
                    b.steps.end(), [](const Step &x, const Step &y) {
                      return x.function == y.function &&
                             describe(x.position) == describe(y.position);
                    });
}

void relocate(LoopReport &loop,
              llvm::function_ref<std::string(llvm::StringRef)> rename) {
  const auto move = [&](Position &position) {
    if (!position.file.empty())
      position.file = rename(position.file);
  };
  move(loop.position);
  if (loop.refusal)
    move(loop.refusal->position);
  for (CallPathReport &path : loop.paths) {
    move(path.writtenAt);
    for (CallPathReport::Step &step : path.steps)
      move(step.position);
  }
}

void merge(LoopReport &loop, const LoopReport &other) {
  if (loop.refusal && !other.refusal) {
    loop.refusal.reset();
    loop.kind = other.kind;
    loop.isRemote = other.isRemote;
  }
  for (const CallPathReport &path : other.paths)
    if (llvm::none_of(loop.paths, [&](const CallPathReport &known) {
          return isSamePath(known, path);
        }))
      loop.paths.push_back(path);
}

} // namespace

void MergedReport::add(Report unit, llvm::StringRef directory) {
  const std::string here = currentDirectory();
  const auto fromHere = [&](llvm::StringRef file) {
    return directory == here ? file.str() : realPath(directory, file);
  };
  for (LoopReport &loop : unit.loops) {
    relocate(loop, fromHere);
    const Position &at = loop.position;
    const auto [first, isNew] = seen.try_emplace(
        {realPath(here, at.file), at.line, at.column, loop.function},
        report.loops.size());
    if (isNew)
      report.loops.push_back(std::move(loop));
    else
      merge(report.loops[first->second], loop);
  }
  for (const auto &[file, why] : unit.unitsAsWritten)
    if (llvm::none_of(report.unitsAsWritten,
                      [name = fromHere(file)](const UnitAsWritten &known) {
                        return known.file == name;
                      }))
      report.unitsAsWritten.push_back({fromHere(file), why});
}

} // namespace ie
