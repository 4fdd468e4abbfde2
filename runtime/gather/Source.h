// One thread's way to one irregular load. Everything here belongs to that
// thread alone, so a gather needs no barrier and no agreement.
#pragma once

#include "Execution.h"
#include "gather/Sample.h"
#include "gather/Stream.h"
#include "order/Trace.h"

namespace ie {

struct SourcePlan {
  /// A copy that spends the plan does without the tape that it was built from.
  void releaseAllBut(Strategy strategy);

  // From the last sample.
  uint64_t signature = 0; ///< 0 if there has been no probe.
  unsigned sampledLoads = 0;
  bool hasChanged = false, isVast = false;
  bool isScattered = true; ///< Otherwise the load is best left alone.
  bool mayCopy = false;

  size_t elementBytes = 0;
  Tape tape;
  Stream stream;
};

/// What the probes saw of the sources whose loads are scattered.
struct GatherSurvey {
  bool isScattered = false, mayCopy = false;
  bool isCyclic = false; ///< The iterations were dealt out anew.
};

/// How a strategy keeps its copy of a source.
struct Copier {
  bool (*isBuilt)(const SourcePlan &);
  bool (*build)(SourcePlan &);               ///< False if there is no memory.
  bool (*attach)(SourcePlan &, ie_source &); ///< Likewise.
  /// Copies the elements in `wanted`; those in `fresh` are up to date.
  void (*refresh)(SourcePlan &, uintptr_t origin, Range wanted, Range fresh);
  void (*release)(SourcePlan &);
  size_t (*bytesPerLoad)(size_t elementBytes);
};

struct GatherRow : Row {
  Promise (*rate)(const GatherSurvey &);
  bool followsTape = true;
  /// Without one, or where a source may not be copied, the tape is prefetched.
  const Copier *copier = nullptr;
};

inline const GatherRow &gatherRow(Strategy strategy) {
  return static_cast<const GatherRow &>(rowOf(strategy));
}

inline bool mayCopySources(const ie_site &loop, bool) {
  return loop.ie_traits & IE_COPIES;
}

/// `plans` holds every source of every thread.
void planGathers(const Array<SourcePlan> &plans, size_t count, bool isCyclic,
                 Outcome &outcome);

class alignas(cacheLine) Source : public ie_source {
public:
  void open(Decision decision, SourcePlan &plan, bool mayCopy, bool usesPlan);
  void finish();

  // To extend a plan, between iterations, once its own have run.

  /// True if the first load has been seen, or the plan has none.
  bool hasOrigin() const { return isAnchored || !plan->tape.size(); }
  void startRecording();
  /// Gives the seconds that it will take to build what is left.
  double buildAsItRecords();
  void endRecording(bool isWhole);

  /// While no strategy has a use for the loads, it can note the next few.
  void startNoting();
  void stopNoting() { ie_miss = nullptr; }
  size_t noted() const { return ie_recordAt ? size_t(ie_recordAt - notes) : 0; }
  uintptr_t notedAt(size_t number) const {
    return ie_origin + (uintptr_t(notes[number]) << sizeBits);
  }

  Tally tally;
  double refreshSeconds = 0;

private:
  using Miss = void(ie_source *, ie_address, ie_size) noexcept;
  static Miss sample, record, start, findOrigin, missTape, missCopy, note;
  static void noteWrite(ie_view *self, ie_address at, ie_size bytes) noexcept;
  static void giveUpCopy(ie_view *self, ie_address at, ie_size bytes) noexcept;

  void anchor(uintptr_t at, size_t bytes);
  void confirmSample();
  void stopRecording();
  void build(bool isLast);
  void startCopy();
  bool skipOnTape(size_t element);
  void countMiss();
  void refresh();
  void giveUp();
  Range bytesOf(Range elements) const;
  size_t elementAt(uintptr_t at) const { return (at - ie_origin) >> sizeBits; }
  void setWindow(Range elements);

  SourcePlan *plan = nullptr;
  Decision decision;
  const Copier *copier = nullptr;
  bool isAnchored = false;

  unsigned sizeBits = 0;
  Sample sampled;
  /// An inspector records only a pattern that starts as the last sample did.
  bool isConfirming = false;
  uint32_t *roomEnd = nullptr; ///< `recordEnd`, once inline code may record.

  /// The hull of the elements that this execution has loaded itself. They are
  /// in one array, so all between them are alive; nothing else is ever copied.
  Range alive, fresh;
  Range readable; ///< The bytes around them, once the kernel has been asked.
  size_t directLoads = 0, nextRefresh = 0;
  /// The writes before the first load, which may still be under way after it.
  Range recentWrites[8];
  unsigned writes = 0;
  uint32_t notes[Trace::capacity] = {};
};

} // namespace ie
