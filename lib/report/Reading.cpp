// JSON reports, read back.

#include "base/JsonText.h"
#include "base/Paths.h"
#include "report/Formats.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ie {

static bool fromJSON(const json::Value &value, Position &position,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  int line = 0, column = 0;
  const bool isWhole = fields && fields.map("file", position.file) &&
                       fields.map("line", line) &&
                       fields.mapOptional("column", column);
  position.line = unsigned(line);
  position.column = unsigned(column);
  return isWhole;
}

static bool fromJSON(const json::Value &value, CallPathReport::Step &step,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fromJSON(value, step.position, path) &&
         fields.map("function", step.function) &&
         fields.map("structure", step.structure);
}

static bool fromJSON(const json::Value &value, CallPathReport &route,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string index;
  if (!fields || !fields.map("steps", route.steps) ||
      !fields.map("hasOuterLoop", route.hasOuterLoop) ||
      !fields.map("hasInvalidStructure", route.hasInvalidStructure) ||
      !fields.map("index", index) ||
      !fields.mapOptional("writtenAt", route.writtenAt))
    return false;
  using Index = CallPathReport::Index;
  route.index = StringSwitch<Index>(index)
                    .Case("invariant", Index::Invariant)
                    .Case("written", Index::Written)
                    .Default(Index::Unknown);
  return true;
}

static std::optional<Reason> reasonNamed(StringRef name) {
  return StringSwitch<std::optional<Reason>>(name)
#define IE_REASON(id, name, message, advice) .Case(name, Reason::id)
#include "base/Reasons.def"
      .Default(std::nullopt);
}

static bool fromJSON(const json::Value &value, LoopReport &loop,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::optional<std::string> name;
  if (!fields || !fromJSON(value, loop.position, path) ||
      !fields.map("function", loop.function) ||
      !fields.map("kind", loop.kind) || !fields.map("reason", name) ||
      !fields.mapOptional("remote", loop.isRemote) ||
      !fields.mapOptional("source", loop.source) ||
      !fields.mapOptional("paths", loop.paths))
    return false;
  if (!name)
    return true;
  const std::optional<Reason> reason = reasonNamed(*name);
  if (!reason) {
    path.field("reason").report("this release does not know the reason");
    return false;
  }
  loop.refusal = {*reason, "", {}};
  return fields.mapOptional("expression", loop.refusal->expression) &&
         fields.mapOptional("cause", loop.refusal->position);
}

static bool fromJSON(const json::Value &value, UnitAsWritten &unit,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("file", unit.file) && fields.map("why", unit.why);
}

static bool fromJSON(const json::Value &value, ReportOrigin &origin,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("directory", origin.directory) &&
         fields.map("file", origin.file) && fields.map("hash", origin.hash);
}

namespace {

struct Stored {
  Report report;
  ReportOrigin origin = {currentDirectory(), "", ""};
  sys::TimePoint<> written;

  std::string source() const { return realPath(origin.directory, origin.file); }
};

/// Statistics may lie among the reports, and give an empty one.
Error parseReport(StringRef text, Stored &stored) {
  return readVersion1(text, "report", [&](json::ObjectMapper &fields) {
    std::optional<std::vector<SiteStatistics>> sites;
    return fields.map("sites", sites) &&
           (sites || (fields.map("loops", stored.report.loops) &&
                      fields.mapOptional("unitsAsWritten",
                                         stored.report.unitsAsWritten) &&
                      fields.mapOptional("unit", stored.origin)));
  });
}

} // namespace

Expected<Report> readReports(StringRef directory) {
  std::vector<std::string> files;
  if (Error error = jsonFilesIn(directory).moveInto(files))
    return error;
  if (files.empty())
    return createStringError(
        "'" + directory + "' has no reports; build anew, with IE_REPORTS set");
  std::vector<Stored> units(files.size());
  std::map<std::string, const Stored *> newest;
  for (const auto &[file, unit] : zip(files, units)) {
    Expected<std::string> text = readFile(file);
    if (!text)
      return text.takeError();
    if (Error error = parseReport(*text, unit))
      return createFileError(file, std::move(error));
    if (sys::fs::file_status status; !sys::fs::status(file, status))
      unit.written = status.getLastModificationTime();
    if (const Stored *&known = newest[unit.source()];
        !known || known->written < unit.written)
      known = &unit;
  }
  MergedReport merged;
  for (Stored &unit : units)
    if (unit.origin.hash == newest[unit.source()]->origin.hash)
      merged.add(std::move(unit.report), unit.origin.directory);
  return merged.get();
}

} // namespace ie
