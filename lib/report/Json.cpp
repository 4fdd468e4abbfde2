#include "base/JsonText.h"
#include "report/Formats.h"

using namespace llvm;

namespace ie {
namespace {

void writeString(json::OStream &out, StringRef key, StringRef text) {
  out.attribute(key, asUTF8(text));
}

void writePosition(json::OStream &out, const Position &position) {
  writeString(out, "file", position.file);
  out.attribute("line", position.line);
  out.attribute("column", position.column);
}

void writePath(json::OStream &out, const CallPathReport &path) {
  static constexpr const char *indexNames[] = {"invariant", "written",
                                               "unknown"};
  out.attribute("hasOuterLoop", path.hasOuterLoop);
  out.attribute("hasInvalidStructure", path.hasInvalidStructure);
  out.attribute("index", indexNames[static_cast<int>(path.index)]);
  if (path.index == CallPathReport::Index::Written)
    out.attributeObject("writtenAt",
                        [&] { writePosition(out, path.writtenAt); });
  out.attributeArray("steps", [&] {
    for (const CallPathReport::Step &step : path.steps)
      out.object([&] {
        writeString(out, "function", step.function);
        writePosition(out, step.position);
        writeString(out, "structure", step.structure);
      });
  });
}

void writeLoop(json::OStream &out, const LoopReport &loop) {
  writePosition(out, loop.position);
  writeString(out, "function", loop.function);
  out.attribute("kind", loop.kind);
  if (loop.isRemote)
    out.attribute("remote", true);
  out.attribute("rewritten", !loop.refusal);
  if (loop.refusal) {
    const ReasonText text = textOf(loop.refusal->reason);
    out.attribute("reason", text.name);
    out.attribute("message", text.message);
    writeString(out, "expression", loop.refusal->expression);
    out.attribute("advice", text.advice);
    out.attributeObject("cause",
                        [&] { writePosition(out, loop.refusal->position); });
  } else {
    out.attribute("reason", nullptr);
  }
  writeString(out, "source", loop.source);
  out.attributeArray("paths", [&] {
    for (const CallPathReport &path : loop.paths)
      out.object([&] { writePath(out, path); });
  });
}

} // namespace

void writeJson(raw_ostream &stream, const Report &report,
               const ReportOrigin *origin) {
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("version", 1);
    out.attributeArray("loops", [&] {
      for (const LoopReport &loop : report.loops)
        out.object([&] { writeLoop(out, loop); });
    });
    if (!report.unitsAsWritten.empty())
      out.attributeArray("unitsAsWritten", [&] {
        for (const UnitAsWritten &unit : report.unitsAsWritten)
          out.object([&] {
            writeString(out, "file", unit.file);
            writeString(out, "why", unit.why);
          });
      });
    if (origin)
      out.attributeObject("unit", [&] {
        writeString(out, "directory", origin->directory);
        writeString(out, "file", origin->file);
        out.attribute("hash", origin->hash);
      });
  });
  stream << "\n";
}

} // namespace ie
