#include "gather/Source.h"
#include "Mappings.h"
#include <iterator>
#include <tuple>

namespace ie {
namespace {

Source &sourceOf(ie_source *self) { return *static_cast<Source *>(self); }
Source &sourceOf(ie_view *self) {
  return sourceOf(reinterpret_cast<ie_source *>(self));
}

} // namespace

void planGathers(const Array<SourcePlan> &plans, size_t count, bool isCyclic,
                 Outcome &outcome) {
  GatherSurvey survey;
  survey.isCyclic = isCyclic;
  bool isVast = false;
  for (size_t i = 0; i < count; ++i) {
    const SourcePlan &plan = plans[i];
    if (!plan.isScattered)
      continue;
    survey.isScattered = true;
    outcome.hasChanged |= plan.hasChanged;
    survey.mayCopy |= plan.mayCopy;
    isVast |= plan.isVast;
  }
  outcome.isLongShot = survey.isScattered && !isVast;
  outcome.shortlist = shortlistFor<GatherRow>(Family::Gather, survey, false);
  for (const Strategy strategy : outcome.shortlist)
    if (const Copier *copier = gatherRow(strategy).copier)
      for (size_t i = 0; i < count; ++i)
        outcome.setupOf[size_t(strategy)] = std::max(
            outcome.setupOf[size_t(strategy)],
            float(secondsToTouch(plans[i].tape.size() *
                                 copier->bytesPerLoad(plans[i].elementBytes))));
}

void SourcePlan::releaseAllBut(Strategy kept) {
  for (size_t i = 0; i < strategyCount; ++i)
    if (Strategy(i) != kept && familyOf(Strategy(i)) == Family::Gather &&
        gatherRow(Strategy(i)).copier)
      gatherRow(Strategy(i)).copier->release(*this);
  if (kept == Strategy::Original)
    tape.release();
  else if (hasTrait(kept, Row::SpendsPlan) &&
           gatherRow(kept).copier->isBuilt(*this))
    tape.forgetOrder(/*keepsRoom=*/false);
}

void Source::open(Decision newDecision, SourcePlan &newPlan, bool mayCopy,
                  bool usesPlan) {
  static_cast<ie_source &>(*this) = {};
  ie_head.ie_master = &ie_head;
  plan = &newPlan;
  plan->mayCopy = mayCopy;
  decision = newDecision;
  tally = {};
  refreshSeconds = 0;
  copier = nullptr;
  isAnchored = false;

  isConfirming = plan->hasChanged = false;
  if (decision.step == Step::Probe) {
    sampled = Sample();
    ie_miss = sample;
  } else if (decision.strategy == Strategy::Original) {
    plan->releaseAllBut(Strategy::Original);
    startRecording();
  } else if (gatherRow(decision.strategy).followsTape) {
    copier = mayCopy ? gatherRow(decision.strategy).copier : nullptr;
    ie_miss = plan->tape.size() ? findOrigin : nullptr;
    if (!usesPlan)
      return;
    if (!plan->tape.hasOrder() &&
        !(copier && hasTrait(decision.strategy, Row::SpendsPlan) &&
          copier->isBuilt(*plan)))
      return;
    if (copier) {
      ie_head.ie_watchBytes = SIZE_MAX / 2;
      ie_head.ie_conflict = noteWrite;
    }
    writes = 0;
    tally.accesses = plan->tape.size();
    ie_miss = start;
  }
}

void Source::finish() {
  if (decision.step == Step::Probe) {
    plan->signature = sampled.signature();
    plan->sampledLoads = sampled.size();
    plan->isScattered = sampled.isScattered();
    plan->isVast = sampled.isVast();
  } else if (decision.strategy == Strategy::Original) {
    endRecording(/*isWhole=*/true);
  }
}

void Source::startRecording() {
  // The loop's own view of a stream keeps its watch for as long as its window.
  ie_head.ie_bytes = ie_head.ie_watchBytes = ie_tapedCount = 0;
  ie_miss = plan->isScattered && hasOrigin() ? record : nullptr;
  sampled = Sample(plan->sampledLoads);
  roomEnd = nullptr;
  isConfirming = ie_miss && plan->signature && !plan->tape.size();
  // Its loads are all in the stream, so the tape starts anew.
  if (copier && copier->isBuilt(*plan))
    plan->tape.forgetOrder(/*keepsRoom=*/true);
}

void Source::build(bool isLast) {
  plan->tape.seal(ie_recordAt);
  ie_recordAt = ie_recordEnd = roomEnd = nullptr;
  if (copier && !plan->hasChanged && !tally.isOutOfMemory) {
    const size_t loads = size_t(plan->tape.end() - plan->tape.begin());
    const double started = now();
    tally.isOutOfMemory = !copier->build(*plan);
    noteFirstTouch(loads * copier->bytesPerLoad(plan->elementBytes),
                   now() - started);
    plan->tape.forgetOrder(/*keepsRoom=*/!isLast);
  } else if (isLast) {
    plan->tape.trim();
  }
}

double Source::buildAsItRecords() {
  // A short tape is used again, and so costs no new pages.
  constexpr size_t fewestLoads = size_t(1) << 21, partsOfPlan = 8;
  if (!copier || !ie_recordAt)
    return 0;
  const size_t loads = size_t(ie_recordAt - plan->tape.begin());
  if (loads < std::max(fewestLoads, plan->tape.size() / partsOfPlan))
    return secondsToTouch(loads * copier->bytesPerLoad(plan->elementBytes));
  build(/*isLast=*/false);
  return 0;
}

void Source::endRecording(bool isWhole) {
  if (isConfirming && isWhole)
    confirmSample();
  build(isWhole);
}

void Source::findOrigin(ie_source *self, ie_address at,
                        ie_size bytes) noexcept {
  sourceOf(self).anchor(at, bytes);
  self->ie_miss = nullptr;
}

void Source::anchor(uintptr_t at, size_t bytes) {
  isAnchored = true;
  ie_origin = at - Tape::firstElement * bytes;
  sizeBits = unsigned(__builtin_ctzl(bytes));
  plan->elementBytes = bytes;
}

Range Source::bytesOf(Range elements) const {
  return {ie_origin + elements.begin * plan->elementBytes,
          ie_origin + elements.end * plan->elementBytes};
}

void Source::setWindow(Range elements) {
  if (!ie_cursors) {
    ie_firstTaped = elements.begin;
    ie_tapedCount = elements.size();
    return;
  }
  ie_head.ie_image = elements.begin << sizeBits;
  ie_head.ie_begin = ie_origin + ie_head.ie_image;
  ie_head.ie_bytes = elements.size() << sizeBits;
}

void Source::sample(ie_source *self, ie_address at, ie_size) noexcept {
  if (!sourceOf(self).sampled.add(at))
    self->ie_miss = nullptr;
}

void Source::startNoting() {
  ie_miss = note;
  ie_recordAt = isAnchored ? notes : nullptr;
  ie_recordEnd = isAnchored ? std::end(notes) : nullptr;
}

/// Inline code notes all loads but the first, as long as there is room.
void Source::note(ie_source *self, ie_address at, ie_size bytes) noexcept {
  Source &source = sourceOf(self);
  if (source.isAnchored)
    return source.stopNoting();
  source.anchor(at, bytes);
  source.startNoting();
  *source.ie_recordAt++ = Tape::firstElement;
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
  roomEnd = nullptr;
  ie_recordAt = ie_recordEnd = nullptr;
  ie_miss = nullptr;
  isConfirming = false;
}

void Source::record(ie_source *self, ie_address at, ie_size bytes) noexcept {
  Source &source = sourceOf(self);
  if (!source.isAnchored)
    source.anchor(at, bytes);
  if (source.ie_recordAt == source.roomEnd)
    std::tie(source.ie_recordAt, source.roomEnd) =
        source.plan->tape.extend(source.ie_recordAt);
  if (!source.ie_recordAt) {
    source.tally.isOutOfMemory = true;
    return source.stopRecording();
  }
  // An element too far off to number will miss.
  const size_t element = source.elementAt(at);
  *source.ie_recordAt++ =
      element < Tape::sentinel ? uint32_t(element) : Tape::firstElement;
  source.ie_recordEnd =
      source.isConfirming ? source.ie_recordAt : source.roomEnd;
  if (source.isConfirming && !source.sampled.add(at))
    source.confirmSample();
}

void Source::start(ie_source *self, ie_address at, ie_size bytes) noexcept {
  Source &source = sourceOf(self);
  source.anchor(at, bytes);
  source.ie_tape = source.plan->tape.begin();
  if (!source.copier) {
    source.setWindow(source.plan->tape.elements());
    source.ie_copy = source.ie_origin;
    source.ie_miss = missTape;
  } else {
    source.startCopy();
  }
  if (source.ie_miss)
    source.ie_miss(self, at, bytes);
}

void Source::startCopy() {
  if (!copier->isBuilt(*plan)) {
    const double started = now();
    tally.isOutOfMemory = !copier->build(*plan);
    tally.setupSeconds = now() - started;
    if (tally.isOutOfMemory)
      return giveUp();
  }
  if (!copier->attach(*plan, *this)) {
    tally.isOutOfMemory = true;
    return giveUp();
  }
  ie_miss = missCopy;
  alive = fresh = readable = {};
  directLoads = 0;
  nextRefresh = std::min<size_t>(2048, plan->tape.size() / 8 + 1);

  const Range watched = bytesOf(plan->tape.elements()).widenedTo(cacheLine);
  ie_head.ie_watchBegin = watched.begin;
  ie_head.ie_watchBytes = watched.size();
  ie_head.ie_conflict = giveUpCopy;
  if (watched.empty())
    return giveUp();
  for (size_t i = 0; i < std::min<size_t>(writes, std::size(recentWrites)); ++i)
    giveUpCopy(&ie_head, recentWrites[i].begin, recentWrites[i].size());
}

void Source::noteWrite(ie_view *self, ie_address at, ie_size bytes) noexcept {
  Source &source = sourceOf(self);
  source.recentWrites[source.writes++ % std::size(source.recentWrites)] = {
      at, at + bytes};
}

/// Without a race, only this thread reads what it writes, so only its copy
/// ends.
void Source::giveUpCopy(ie_view *self, ie_address at, ie_size bytes) noexcept {
  Source &source = sourceOf(self);
  if (!source.bytesOf(source.plan->tape.elements())
           .within({at, at + bytes})
           .empty())
    source.giveUp();
}

void Source::giveUp() {
  ie_miss = nullptr;
  ie_head.ie_bytes = ie_head.ie_watchBytes = 0;
  tally.misses = std::max(tally.misses, tally.accesses);
}

void Source::countMiss() {
  if (++tally.misses > tally.accesses / 4)
    giveUp();
}

bool Source::skipOnTape(size_t element) {
  return *ie_tape != Tape::sentinel && *ie_tape++ == element;
}

void Source::missTape(ie_source *self, ie_address at, ie_size) noexcept {
  Source &source = sourceOf(self);
  if (!source.skipOnTape(source.elementAt(at)))
    source.countMiss();
}

void Source::missCopy(ie_source *self, ie_address at, ie_size) noexcept {
  Source &source = sourceOf(self);
  const size_t element = source.elementAt(at);
  source.alive = source.alive.joined({element, element + 1});
  if (!source.plan->stream.skip(element))
    source.countMiss();
  if (++source.directLoads == source.nextRefresh && source.ie_miss)
    source.refresh();
}

void Source::refresh() {
  nextRefresh *= 2;
  const Range wanted = alive.within(plan->tape.elements());
  if (wanted.size() == fresh.size())
    return;
  if (fresh.empty())
    fresh = {wanted.begin, wanted.begin};
  const double started = now();
  // The program may have protected the middle of its array.
  const Range bytes = bytesOf(wanted);
  if (readable.empty())
    readable = readableAround(bytes.begin);
  if (bytes.within(readable).size() < bytes.size())
    return giveUp();
  copier->refresh(*plan, ie_origin, wanted, fresh);
  setWindow(fresh = wanted);
  refreshSeconds += now() - started;
}

} // namespace ie
