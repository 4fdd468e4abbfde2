#include "report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ie {
namespace {

/// A remark is one line, however the expression was laid out.
std::string oneLine(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words);
  return join(words, " ");
}

void writePath(raw_ostream &out, const CallPathReport &path) {
  if (path.steps.empty())
    return;
  out << describe(path.steps.front().position) << ": note: call path ";
  ListSeparator arrow(" -> ");
  for (const CallPathReport::Step &step : path.steps) {
    out << arrow << step.function;
    if (!step.structure.empty())
      out << " (" << step.structure << ")";
  }
  out << ": " << describe(path) << "\n";
}

void writeRefusal(raw_ostream &out, const LoopReport &loop) {
  const Refusal &refusal = *loop.refusal;
  const ReasonText text = textOf(refusal.reason);
  out << "loop in '" << loop.function << "' left as written: " << text.message
      << " [" << text.name << "]\n";
  if (!refusal.expression.empty())
    out << describe(refusal.position.line ? refusal.position : loop.position)
        << ": note: because of '" << oneLine(refusal.expression) << "'\n";
  out << describe(loop.position) << ": note: " << text.advice << "\n";
}

} // namespace

std::string describe(const Position &position) {
  return position.file + ":" + utostr(position.line) + ":" +
         utostr(position.column);
}

std::string describe(const CallPathReport &path) {
  if (path.hasInvalidStructure)
    return "invalid, it may run beside other work";
  if (!path.hasOuterLoop)
    return "no outer loop";
  switch (path.index) {
  case CallPathReport::Index::Invariant:
    return "valid, the index array is invariant";
  case CallPathReport::Index::Written:
    return "valid, the index array is written at " + describe(path.writtenAt);
  case CallPathReport::Index::Unknown:
    break;
  }
  return "valid, writes to the index array are unknown";
}

void writeText(raw_ostream &out, const Report &report) {
  for (const auto &[file, why] : report.unitsAsWritten)
    out << file << ": remark: compiled as written: " << oneLine(why) << "\n";
  for (const LoopReport &loop : report.loops) {
    out << describe(loop.position) << ": remark: ";
    if (loop.refusal) {
      writeRefusal(out, loop);
      continue;
    }
    out << (loop.isRemote ? "remote " : "") << loop.kind << " loop in '"
        << loop.function << "' rewritten [rewritten]\n";
    for (const CallPathReport &path : loop.paths)
      writePath(out, path);
  }
}

} // namespace ie
