#include "scatter/Target.h"
#include "scatter/Scatterer.h"
#include <iterator>

namespace ie {

void Target::reset(Scatterer &owner, bool keepsBlocks) {
  ie_head = {};
  ie_head.ie_master = &ie_head;
  ie_head.ie_conflict = resolve;
  ie_miss = missWindow;
  ie_queue = ie_queueEnd = queued;
  ie_binsBytes = ie_queueBytes = extentCount = 0;
  ie_acquaintances = owner.acquaintances;
  scatterer = &owner;
  trace = nullptr;
  kind = -1;
  algebra = nullptr;
  seen = copied = hidden = {};
  slowUpdates = 0;
  hasBeenInPlace = isSpread = hidesWindow = false;
  sampling = {};
  bins.close();
  if (keepsBlocks)
    blocks.clear();
  else
    blocks.release();
}

void Target::setAlgebra(int newKind) {
  kind = newKind & ~IE_NEGATED;
  algebra = &algebraOf(kind);
  ie_identity = algebra->identity;
  if (!algebra->hasPartials && scatterer->canAvoidDeferring())
    addExtent({0, UINTPTR_MAX});
  if (!scatterer->mayQueue())
    return;
  ie_queueEnd = std::end(queued);
  for (ie_queued &entry : queued)
    entry.ie_value = algebra->identity;
}

Range Target::gapAround(uintptr_t at) const {
  Range gap = {0, UINTPTR_MAX};
  for (unsigned i = 0; i < extentCount; ++i) {
    if (extents[i].contains(at))
      return {};
    if (!extents[i].empty())
      gap = gap.within(extents[i].begin > at
                           ? Range{0, extents[i].begin}
                           : Range{extents[i].end, UINTPTR_MAX});
  }
  return gap;
}

void Target::queueAround(uintptr_t at) {
  const Range range = gapAround(at).within(deferred());
  ie_queueBegin = range.begin;
  ie_queueBytes = range.size();
}

void Target::useInPlace(Range range) {
  ie_head.ie_begin = ie_head.ie_image = range.begin;
  ie_head.ie_bytes = range.size();
}

bool Target::useCopy(Range range) {
  // The copy keeps each element's place in its cache line, but not in its page:
  // a load stalls behind a store with the same low 12 address bits.
  constexpr size_t skew = 17 * cacheLine, slack = blockBytes + cacheLine;
  if (range.empty())
    return true;
  const size_t bytes = (range.size() + slack + cacheLine) & -cacheLine;
  const bool isNew = copy.size() < bytes;
  if (!copy.size() || copyAlgebra != algebra)
    filledBytes = 0;
  if (filledBytes < bytes) {
    if (!copy.reserve(bytes))
      return false;
    copyAlgebra = algebra;
    filledBytes = touchUntil(scatterer->setupDeadline(), filledBytes, bytes,
                             isNew, [&](size_t at, size_t count) {
                               algebra->fill(copy.data() + at, count);
                             });
    if (filledBytes < bytes)
      return true;
  }
  copied = range;
  copyStorage =
      copy.data() + (range.begin + skew - addressOf(copy.data())) % blockBytes;
  useInPlace(range);
  ie_head.ie_image = addressOf(copyStorage);
  watchAlso(range);
  return true;
}

void Target::warmWindow() const {
  if (ie_head.ie_bytes <= coreCacheBytes())
    warm({ie_head.ie_image, ie_head.ie_image + ie_head.ie_bytes});
}

bool Target::useBins(Range range, uint64_t updates) {
  if (!bins.open(range, *algebra, updates, scatterer->setupDeadline()))
    return false;
  ie_binsBegin = range.begin;
  ie_binsBytes = range.size();
  ie_binCursors = bins.cursorsByAddress();
  watchAlso(range);
  return true;
}

void Target::leaveSharedMemory() {
  blocks.forEach([](Block &block) {
    if (!block.isPrivate())
      block.storage = nullptr;
  });
}

void Target::takeSharedMemory(bool keepsMissing) {
  useInPlace({0, keepsMissing ? 0 : UINTPTR_MAX});
  ie_head.ie_watchBytes = ie_queueBytes = 0;
}

void Target::close() {
  ie_head.ie_bytes = ie_head.ie_watchBytes = ie_binsBytes = ie_queueBytes = 0;
  hidden = {};
  extentCount = 0;
  addExtent({0, UINTPTR_MAX});
}

void Target::identify(const long *table, const char *classes) {
  scatterer->identify(table, classes);
}

void Target::watchAlso(Range range) {
  const Range all = deferred().joined(range).widenedTo(cacheLine);
  ie_head.ie_watchBegin = all.begin;
  ie_head.ie_watchBytes = all.size();
}

void Target::releaseUnused() {
  if (copied.empty())
    copy.release();
  if (bins.range().empty())
    bins.release();
}

void *Target::missWindow(ie_target *self, ie_address at, int kind) noexcept {
  auto &target = *static_cast<Target *>(self);
  if (!target.algebra)
    target.setAlgebra(kind);
  if (at - target.ie_binsBegin < target.ie_binsBytes)
    return target.bins.append(at);
  target.queueAround(at);
  if (target.ie_queueEnd == target.queued ||
      at - target.ie_queueBegin >= target.ie_queueBytes) {
    if (target.trace)
      target.trace->note(at);
    void *const slot = target.slotFor(at);
    if (target.sampling.isInPlace)
      target.followClaims(at);
    const bool mayWait =
        slot != &target.pending ||
        !(target.scatterer->runsAlone() || target.gapAround(at).empty());
    return mayWait ? slot : target.updateAtOnce(kind & IE_NEGATED);
  }
  if (target.scatterer->isInspecting() && !target.trace) {
    target.settleAndFollow(at);
    target.endSamplingIfSaturated();
  } else {
    target.settle();
  }
  target.ie_queue->ie_at = at;
  return &target.ie_queue++->ie_value;
}

void *Target::slotFor(uintptr_t at) {
  settlePending();
  const Range range = {at, at + algebra->size};
  // The more is watched, the more may be queued.
  if (ie_queueEnd != queued && scatterer->isInspecting())
    watchAlso(range.widenedTo(blockBytes));
  if (void *slot = slotInBlock(range))
    return slot;
  pendingAt = at;
  pending = algebra->identity;
  watchAlso(range);
  return &pending;
}

/// Makes the pending update from its operand, and gives a slot that is not
/// read.
void *Target::updateAtOnce(bool negates) {
  pending = ie_operand;
  if (negates)
    algebra->negate(&pending);
  settlePending();
  return &pending;
}

void Target::settlePending() {
  if (pendingAt)
    algebra->drainAtomically(memoryAt(std::exchange(pendingAt, 0)), &pending,
                             algebra->size);
}

void Target::settle() {
  tellQueued();
  told = queued;
  ie_queued *const last = std::exchange(ie_queue, queued);
  sendToBlocks(hidden.empty() ? queued : sendToWindow(queued, last), last);
  for (ie_queued *entry = queued; entry != last; ++entry)
    entry->ie_value = algebra->identity;
  settlePending();
}

/// Turns each address into its slot's, and then applies a whole run at once, so
/// that the cache misses overlap.
void Target::sendToBlocks(ie_queued *first, ie_queued *last) {
  while (first != last) {
    ie_queued *next = first, *firstPlain = first;
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    for (ie_queued *end = scatterer->needsAttention() ? first : last;
         next != end; ++next) {
      Block *block = blocks.find(next->ie_at >> blockBits);
      if (!block)
        break;
      ++block->updates;
      lowest = std::min<uintptr_t>(lowest, next->ie_at);
      highest = std::max<uintptr_t>(highest, next->ie_at);
      if (block->storage ||
          (scatterer->hasEarnedCopy(*block, blocks) && makeCopy(*block))) {
        next->ie_at = addressOf(block->storage) + next->ie_at % blockBytes;
        __builtin_prefetch(memoryAt(next->ie_at), 1, 2);
      } else {
        __builtin_prefetch(memoryAt(next->ie_at), 1, 3);
        std::swap(*next, *firstPlain++);
      }
    }
    seen = seen.joined({lowest, highest + algebra->size});
    slowUpdates += uint64_t(next - first);
    algebra->applyQueued(firstPlain, size_t(next - firstPlain));
    for (; first != firstPlain; ++first)
      algebra->drainAtomically(memoryAt(first->ie_at), &first->ie_value,
                               algebra->size);
    if (next == last)
      return;
    next->ie_at = addressOf(slotFor(next->ie_at));
    algebra->applyQueued(next, 1);
    first = next + 1;
  }
}

void *Target::holdRow(Range range, int newKind) {
  if (!algebra)
    setAlgebra(newKind);
  if (trace)
    trace->note(range.begin);
  else if (scatterer->isInspecting() && scatterer->mayQueue())
    endSamplingIfSaturated();
  if (hidden.within(range).size() == range.size())
    return memoryAt(ie_head.ie_image + (range.begin - hidden.begin));
  const bool isInOneBlock =
      range.begin >> blockBits == (range.end - 1) >> blockBits;
  return isInOneBlock && !ie_binsBytes && scatterer->holdsRows()
             ? slotInBlock(range)
             : nullptr;
}

/// Null if the updates must be atomic.
void *Target::slotInBlock(Range range) {
  if (overlapsExtent(range) && !scatterer->stopDeferring())
    return nullptr;
  if (scatterer->needsAttention())
    if (void *slot = scatterer->intervene(*this, range))
      return slot;
  if (scatterer->runsAlone() && scatterer->hasCompany())
    return nullptr;

  const uintptr_t number = range.begin >> blockBits;
  const uint64_t updates = range.size() >> (kind & 3);
  Block *block = blocks.find(number);
  if (!block)
    block = admit(number);
  slowUpdates += updates;
  seen = seen.joined(range);
  if (block)
    block->updates += updates;
  if (scatterer->runsAlone()) {
    inspectOnlyOutsideHull();
    return memoryAt(range.begin);
  }
  if (!block || !(block->storage || (scatterer->hasEarnedCopy(*block, blocks) &&
                                     makeCopy(*block))))
    return nullptr;
  return block->storage + range.begin % blockBytes;
}

Block *Target::admit(uintptr_t number) {
  if (scatterer->isInspecting() && sampling.ended == 0)
    sampling.started = now();
  sampling.atLastBlock = slowUpdates;
  Block *block = blocks.insert(number);
  if (scatterer->runsAlone())
    return block;
  // A claim obliges other threads to copy the block, which they seldom must if
  // each keeps to a few.
  constexpr size_t firstBlocks = 64, updatesIfLocal = 16;
  const bool isLocal = blocks.size() <= firstBlocks || sampling.isInPlace ||
                       slowUpdates >= updatesIfLocal * blocks.size();
  isSpread |= !isLocal;
  if (block && scatterer->prefersAtomics(isLocal, blocks.bytesOfNextCopy()) &&
      scatterer->mayShare(number))
    return block;
  if (block && scatterer->mayClaim(number)) {
    block->storage = memoryAt(block->range().begin);
    return block;
  }
  // A copy pays only if each block gets many updates.
  if (!block || blocks.copies() >= scatterer->copyBudget(slowUpdates) ||
      !makeCopy(*block))
    scatterer->fallBack();
  return block;
}

bool Target::makeCopy(Block &block) {
  const double started = now();
  const size_t newBytes = blocks.bytesOfNextCopy();
  if (!(block.storage = blocks.allocateCopy()))
    return false;
  algebra->fill(block.storage, blockBytes);
  watchAlso(block.range());
  const double seconds = now() - started;
  scatterer->noteCopy(seconds);
  if (newBytes)
    noteFirstTouch(newBytes, seconds);
  return true;
}

/// In a program without races, no other thread updates an element that this one
/// uses plainly. So it is enough to apply this thread's own updates to it. The
/// unused parts of a wider range may be others' to update in place.
void Target::resolve(ie_view *self, ie_address at, ie_size bytes) noexcept {
  auto &target = *static_cast<Target *>(reinterpret_cast<ie_target *>(self));
  const Range range = {at, at + (bytes & ~IE_ANY_PART)};
  if (!target.scatterer->beforePlainUse(target, range) || !target.algebra)
    return;
  target.settlePending();
  const size_t size = target.algebra->size;
  const Range used = range.within(target.deferred()).widenedTo(size);
  const auto apply = [&](uintptr_t element, void *partial) {
    if (!std::memcmp(partial, &target.ie_identity, size))
      return;
    if (bytes & IE_ANY_PART)
      target.scatterer->beforeForeignUpdate();
    target.algebra->drainAtomically(memoryAt(element), partial, size);
  };
  // Sending the queue on could end a row that another target has lent out.
  for (ie_queued *entry = target.queued; entry != target.ie_queue;) {
    if (used.contains(entry->ie_at)) {
      apply(entry->ie_at, &entry->ie_value);
      std::swap(*entry, *--target.ie_queue);
    } else {
      ++entry;
    }
  }
  target.bins.apply(used, /*atomically=*/true);
  for (uintptr_t element = used.begin; element < used.end; element += size) {
    if (target.copied.contains(element))
      apply(element, target.copyStorage + (element - target.copied.begin));
    const Block *block = target.blocks.find(element >> blockBits);
    if (block && block->isPrivate())
      apply(element, block->storage + element % blockBytes);
  }
}

size_t Target::drain(const Slices &slices, bool atomically) {
  size_t drained = 0;
  const auto drainCopy = [&](Range range, char *partials) {
    slices.forEachIn(range, [&](Range part) {
      (atomically ? algebra->drainAtomically : algebra->drain)(
          memoryAt(part.begin), partials + (part.begin - range.begin),
          part.size());
      drained += part.size();
    });
  };
  if (!copied.empty())
    drainCopy(copied, copyStorage);
  if (blocks.copies())
    blocks.forEach([&](const Block &block) {
      if (block.isPrivate())
        drainCopy(block.range(), block.storage);
    });
  if (!bins.range().empty())
    slices.forEachIn(bins.range(),
                     [&](Range part) { bins.apply(part, atomically); });
  return drained;
}

} // namespace ie
