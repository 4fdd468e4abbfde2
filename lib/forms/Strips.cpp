// Pragma: a copy that counts the iterations itself, in strips that are dealt
// out as the schedule's chunks would be. A guide may give them another order.

#include "forms/Pragma.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {

bool Pragma::canCount() const {
  return isSliced() && bounds && bounds->isPortable && !holdsBarrier &&
         !has("ordered");
}

void Pragma::readItinerary(const Body &instance, const Needs &needs) {
  if (!canCount())
    return;
  itinerary = findItinerary(instance, *bounds, needs);
  const bool isFree = schedule == Schedule::Default ||
                      (schedule == Schedule::Dynamic && hasUnitChunk);
  // At one thread, what the last iteration leaves in a variable is well
  // defined.
  itinerary.needsFreeSchedule |= itinerary.leavesValues;
  if (!isStateless || schedule == Schedule::Other ||
      (itinerary.needsFreeSchedule && !isFree))
    itinerary.keepOrder();
}

bool Pragma::isGuided(const Executor &executor) const {
  return executor.site.traced &&
         (itinerary.isIndependent || executor.needs(&Needs::defers));
}

void Pragma::describeStrips(SiteText &site, const Executor &executor) const {
  if (!isGuided(executor))
    return;
  site.addTraits({{true, "IE_GUIDED"},
                  {itinerary.isIndependent, "IE_INDEPENDENT"},
                  {itinerary.needsFreeSchedule, "IE_NEEDS_TEAM"}});
  if (!itinerary.overlaps.empty())
    site.validBits += formatv("\n    | ({0} > 0 ? {1} : 0)", executor.trips(),
                              llvm::join(itinerary.overlaps, "\n    | "));
}

std::string Pragma::beforeStrips(const Executor &executor) const {
  return formatv("const {0} {1} = {2};\n", bounds->type, executor.name("first"),
                 executor.asCounter(bounds->first));
}

std::string Pragma::strips(const Executor &executor,
                           StringRef staticChunk) const {
  const std::string lane = executor.name("lane"),
                    guide = executor.name("guide"),
                    strips = executor.name("strips"),
                    strip = executor.name("strip"),
                    slice = executor.name("slice"),
                    pace = executor.name("pace");
  const bool isOnDemand = isDynamic() && staticChunk.empty();
  std::string size = !staticChunk.empty() ? staticChunk.str()
                     : chunk              ? executor.plain(*chunk)
                     : isOnDemand         ? "1"
                                          : "0";
  std::string header = formatv("{0}, {1}, {2}, {3}", bounds->type,
                               bounds->counter, executor.name("first"), slice);
  std::string opening = executor.openLane(1), closing = executor.closeLane();
  if (isGuided(executor)) {
    opening = formatv(
        "IE_LANE({1}, {3});\nIE_GUIDE({0}, {1}, {2});\n{4}if ({0}) {{\n", guide,
        lane, executor.site.traced, executor.name("run"),
        executor.openParts(1));
    for (const std::string &array : itinerary.rows)
      opening += formatv("IE_SHOW_ROWS({0}, {1});\n", guide, array);
    for (const std::string &array : itinerary.own)
      opening += formatv("IE_SHOW_OWN({0}, {1});\n", guide, array);
    opening += "}\n";
    size = formatv("IE_GUIDED_CHUNK({0}, {1})", guide, size);
    header = formatv("IE_FOR_GUIDED({0}, {1})\n", header, guide);
    closing += formatv("ie_closeGuide({0});\n", guide);
  } else {
    header = "IE_FOR(" + header + ")\n";
  }
  return formatv("{0}IE_STRIPS({1}, {2}, {3});\n"
                 "#pragma omp for{4} schedule({5}, 1) nowait\n"
                 "for (long {6} = 0; {6} < {1}.ie_count; ++{6}) {{\n"
                 "IE_FOR_SLICES({7}, {1}, {6}, {8}) {{\n{9}}\n}\n{10}",
                 opening + this->pace(executor, 1), strips, lane, size,
                 keptClauses(executor, false),
                 isOnDemand ? "monotonic: dynamic" : "static", strip, slice,
                 pace, eitherBody(executor, pace + ".ie_executes", header),
                 closing);
}

} // namespace ie
