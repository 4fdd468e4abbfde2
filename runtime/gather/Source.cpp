#include "gather/Source.h"
#include <cerrno>
#include <iterator>
#include <sys/mman.h>
#include <tuple>
#include <unistd.h>

namespace ie {
namespace {

/// Asks the kernel, in case the program has protected the middle of an array.
bool isReadable(Range range) {
  constexpr int populateRead = 22; // MADV_POPULATE_READ, from Linux 5.14.
  const Range pages = range.widenedTo(size_t(getpagesize()));
  const int programsErrno = errno;
  const bool readable =
      pages.empty() ||
      madvise(memoryAt(pages.begin), pages.size(), populateRead) == 0;
  errno = programsErrno;
  return readable;
}

Source &sourceOf(ie_source *self) { return *static_cast<Source *>(self); }
Source &sourceOf(ie_view *self) {
  return sourceOf(reinterpret_cast<ie_source *>(self));
}

} // namespace

void SourcePlan::releaseAllBut(Strategy strategy) {
  if (strategy != Strategy::Stream)
    stream.release();
  if (strategy != Strategy::Replica)
    replica.release();
  if (strategy == Strategy::Original)
    tape.release();
  else if (stream.isBuilt())
    tape.forgetOrder();
}

void Source::open(Decision newDecision, SourcePlan &newPlan, bool mayCopy) {
  static_cast<ie_source &>(*this) = {};
  view.master = &view;
  plan = &newPlan;
  plan->mayCopy = mayCopy;
  decision = newDecision;
  tally = {};
  isAnchored = false;

  isConfirming = plan->hasChanged = false;
  if (decision.step == Step::Probe) {
    sampled = {};
    miss = sample;
  } else if (decision.step == Step::Inspect) {
    plan->releaseAllBut(Strategy::Original);
    miss = plan->isScattered ? record : nullptr;
    sampled = {};
    roomEnd = nullptr;
    isConfirming = miss && plan->signature;
  } else if (decision.strategy != Strategy::Balance) {
    if (!mayCopy)
      decision.strategy = Strategy::Prefetch;
    if (!plan->serves(decision.strategy))
      return;
    if (decision.strategy != Strategy::Prefetch) {
      view.watchBytes = SIZE_MAX / 2;
      view.conflict = noteWrite;
    }
    writes = 0;
    tally.accesses = plan->tape.size();
    miss = start;
  }
}

void Source::finish() {
  if (decision.step == Step::Probe) {
    plan->signature = sampled.signature();
    plan->isScattered = sampled.isScattered();
    plan->isSkewed = sampled.isSkewed();
    plan->isVast = sampled.isVast();
  } else if (decision.step == Step::Inspect) {
    if (isConfirming)
      confirmSample();
    plan->tape.seal(recordAt);
  }
}

void Source::anchor(uintptr_t at, size_t bytes) {
  isAnchored = true;
  origin = at - Tape::firstElement * bytes;
  sizeBits = unsigned(__builtin_ctzl(bytes));
  plan->elementBytes = bytes;
}

Range Source::bytesOf(Range elements) const {
  return {origin + elements.begin * plan->elementBytes,
          origin + elements.end * plan->elementBytes};
}

void Source::setWindow(Range elements) {
  if (!cursors) {
    firstTaped = elements.begin;
    tapedCount = elements.size();
    return;
  }
  view.image = elements.begin << sizeBits;
  view.begin = origin + view.image;
  view.bytes = elements.size() << sizeBits;
}

void Source::sample(ie_source *self, ie_address at, ie_size) {
  if (!sourceOf(self).sampled.add(at))
    self->miss = nullptr;
}

void Source::confirmSample() {
  isConfirming = false;
  plan->hasChanged = std::exchange(plan->signature, sampled.signature()) !=
                     sampled.signature();
  if (plan->hasChanged)
    stopRecording();
}

void Source::stopRecording() {
  plan->tape.release();
  recordAt = recordEnd = nullptr;
  miss = nullptr;
  isConfirming = false;
}

void Source::record(ie_source *self, ie_address at, ie_size bytes) {
  Source &source = sourceOf(self);
  if (!source.isAnchored)
    source.anchor(at, bytes);
  if (source.recordAt == source.roomEnd)
    std::tie(source.recordAt, source.roomEnd) =
        source.plan->tape.extend(source.recordAt);
  if (!source.recordAt) {
    source.tally.isOutOfMemory = true;
    return source.stopRecording();
  }
  // An element too far off to number will miss.
  const size_t element = source.elementAt(at);
  *source.recordAt++ =
      element < Tape::sentinel ? uint32_t(element) : Tape::firstElement;
  source.recordEnd = source.isConfirming ? source.recordAt : source.roomEnd;
  if (source.isConfirming && !source.sampled.add(at))
    source.confirmSample();
}

void Source::start(ie_source *self, ie_address at, ie_size bytes) {
  Source &source = sourceOf(self);
  source.anchor(at, bytes);
  source.tape = source.plan->tape.begin();
  if (source.decision.strategy == Strategy::Prefetch) {
    source.setWindow(source.plan->tape.elements());
    source.copy = source.origin;
    source.miss = missTape;
  } else {
    source.startCopy();
  }
  if (source.miss)
    source.miss(self, at, bytes);
}

void Source::startCopy() {
  const bool streams = decision.strategy == Strategy::Stream;
  if (streams ? !plan->stream.isBuilt() : !plan->replica.isBuilt()) {
    const double started = now();
    tally.isOutOfMemory =
        streams ? !plan->stream.build(plan->tape, plan->elementBytes)
                : !plan->replica.build(plan->tape, plan->elementBytes);
    tally.setupSeconds = now() - started;
    if (tally.isOutOfMemory)
      return giveUp();
  }
  if (streams) {
    cursors = plan->stream.rewind();
  } else {
    slotsOffset = addressOf(plan->replica.slots()) - addressOf(tape);
    copy = addressOf(plan->replica.values());
  }
  miss = missCopy;
  alive = fresh = {};
  directLoads = 0;
  nextRefresh = std::min<size_t>(2048, plan->tape.size() / 8 + 1);

  const Range watched = bytesOf(plan->tape.elements()).widenedTo(cacheLine);
  view.watchBegin = watched.begin;
  view.watchBytes = watched.size();
  view.conflict = giveUpCopy;
  if (watched.empty())
    return giveUp();
  for (size_t i = 0; i < std::min<size_t>(writes, std::size(recentWrites)); ++i)
    giveUpCopy(&view, recentWrites[i].begin, recentWrites[i].size());
}

void Source::noteWrite(ie_view *self, ie_address at, ie_size bytes) {
  Source &source = sourceOf(self);
  source.recentWrites[source.writes++ % std::size(source.recentWrites)] = {
      at, at + bytes};
}

/// Without a race, only this thread reads what it writes, so only its copy
/// ends.
void Source::giveUpCopy(ie_view *self, ie_address at, ie_size bytes) {
  Source &source = sourceOf(self);
  if (!source.bytesOf(source.plan->tape.elements())
           .within({at, at + bytes})
           .empty())
    source.giveUp();
}

void Source::giveUp() {
  miss = nullptr;
  view.bytes = view.watchBytes = 0;
  tally.misses = std::max(tally.misses, tally.accesses);
}

void Source::countMiss() {
  if (++tally.misses > tally.accesses / 4)
    giveUp();
}

bool Source::skipOnTape(size_t element) {
  return *tape != Tape::sentinel && *tape++ == element;
}

void Source::missTape(ie_source *self, ie_address at, ie_size) {
  Source &source = sourceOf(self);
  if (!source.skipOnTape(source.elementAt(at)))
    source.countMiss();
}

void Source::missCopy(ie_source *self, ie_address at, ie_size) {
  Source &source = sourceOf(self);
  const size_t element = source.elementAt(at);
  source.alive = source.alive.joined({element, element + 1});
  if (source.cursors ? !source.plan->stream.skip(element)
                     : !source.skipOnTape(element))
    source.countMiss();
  if (++source.directLoads == source.nextRefresh && source.miss)
    source.refresh();
}

void Source::refresh() {
  nextRefresh *= 2;
  const Range wanted = alive.within(plan->tape.elements());
  if (wanted.size() == fresh.size())
    return;
  if (fresh.empty())
    fresh = {wanted.begin, wanted.begin};
  const Range below = {wanted.begin, fresh.begin},
              above = {fresh.end, wanted.end};
  if (!isReadable(bytesOf(below)) || !isReadable(bytesOf(above)))
    return giveUp();
  if (cursors) {
    plan->stream.refresh(origin, wanted, fresh);
  } else {
    plan->replica.refresh(origin, below);
    plan->replica.refresh(origin, above);
  }
  setWindow(fresh = wanted);
}

} // namespace ie
