#include "scatter/Target.h"
#include "scatter/Scatterer.h"
#include <iterator>

namespace ie {

void Target::reset(Scatterer &owner, bool keepsBlocks) {
  view = {};
  view.master = &view;
  view.conflict = resolve;
  miss = missWindow;
  queue = queueEnd = queued;
  binsBytes = queueBytes = extentCount = 0;
  scatterer = &owner;
  kind = -1;
  algebra = nullptr;
  seen = copied = {};
  slowUpdates = 0;
  sampling = {};
  bins.close();
  if (keepsBlocks)
    blocks.clear();
  else
    blocks.release();
}

void Target::setAlgebra(int newKind) {
  kind = newKind;
  algebra = &algebraOf(kind);
  identity = algebra->identity;
  if (!scatterer->mayQueue())
    return;
  queueEnd = std::end(queued);
  for (ie_queued &entry : queued)
    entry.value = algebra->identity;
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
  queueBegin = range.begin;
  queueBytes = range.size();
}

void Target::useInPlace(Range range) {
  view.begin = view.image = range.begin;
  view.bytes = range.size();
}

bool Target::useCopy(Range range) {
  // The copy keeps each element's place in its cache line, but not in its page:
  // a load stalls behind a store with the same low 12 address bits.
  constexpr size_t skew = 17 * cacheLine, slack = blockBytes + cacheLine;
  if (range.empty())
    return true;
  if (copy.size() < range.size() + slack || copyAlgebra != algebra) {
    copy.release();
    if (!copy.reserve(range.size() + slack))
      return false;
    algebra->fill(copy.data(), copy.size());
    copyAlgebra = algebra;
  }
  copied = range;
  copyStorage =
      copy.data() + (range.begin + skew - addressOf(copy.data())) % blockBytes;
  useInPlace(range);
  view.image = addressOf(copyStorage);
  watchAlso(range);
  return true;
}

void Target::warmWindow() const {
  if (view.bytes <= coreCacheBytes())
    warm({view.image, view.image + view.bytes});
}

bool Target::useBins(Range range, uint64_t updates) {
  if (!bins.open(range, *algebra, updates))
    return false;
  binsBegin = range.begin;
  binsBytes = range.size();
  binCursors = bins.cursorsByAddress();
  watchAlso(range);
  return true;
}

void Target::leaveSharedMemory() {
  blocks.forEach([](Block &block) {
    if (!block.isPrivate())
      block.storage = nullptr;
  });
}

void Target::takeSharedMemory(bool keepsCounting) {
  useInPlace({0, keepsCounting ? 0 : UINTPTR_MAX});
  view.watchBytes = queueBytes = 0;
}

void Target::watchAlso(Range range) {
  const Range all = deferred().joined(range).widenedTo(cacheLine);
  view.watchBegin = all.begin;
  view.watchBytes = all.size();
}

void Target::releaseUnused() {
  if (copied.empty())
    copy.release();
  if (bins.range().empty())
    bins.release();
}

void *Target::missWindow(ie_target *self, ie_address at, int kind) {
  auto &target = *static_cast<Target *>(self);
  if (!target.algebra)
    target.setAlgebra(kind);
  if (at - target.binsBegin < target.binsBytes)
    return target.bins.append(at);
  target.queueAround(at);
  if (target.queueEnd == target.queued ||
      at - target.queueBegin >= target.queueBytes)
    return target.slotFor(at);
  target.settle();
  if (target.scatterer->isInspecting())
    target.endSamplingIfSaturated();
  target.queue->at = at;
  return &target.queue++->value;
}

void Target::endSamplingIfSaturated() {
  const uint64_t quietUpdates = std::max<uint64_t>(1 << 15, 64 * blocks.size());
  if (sampling.ended > 0 || slowUpdates - sampling.atLastBlock < quietUpdates ||
      seen.size() >
          std::min(2 * blocks.size() * blockBytes, 8 * coreCacheBytes()) ||
      overlapsExtent(seen) || !useCopy(seen))
    return;
  sampling.ended = now();
  sampling.updates = slowUpdates - sampling.atLastBlock;
}

void *Target::slotFor(uintptr_t at) {
  settlePending();
  const Range range = {at, at + algebra->size};
  // The more is watched, the more may be queued.
  if (queueEnd != queued && scatterer->isInspecting())
    watchAlso(range.widenedTo(blockBytes));
  if (void *slot = slotInBlock(range))
    return slot;
  pendingAt = at;
  pending = algebra->identity;
  watchAlso(range);
  return &pending;
}

void Target::settlePending() {
  if (pendingAt)
    algebra->drainAtomically(memoryAt(std::exchange(pendingAt, 0)), &pending,
                             algebra->size);
}

void Target::settle() {
  ie_queued *const last = std::exchange(queue, queued);
  sendToBlocks(queued, last);
  for (ie_queued *entry = queued; entry != last; ++entry)
    entry->value = algebra->identity;
  settlePending();
}

/// Turns each address into its slot's, and then applies a whole run at once.
void Target::sendToBlocks(ie_queued *first, ie_queued *last) {
  while (first != last) {
    ie_queued *next = first;
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    for (ie_queued *end = scatterer->needsAttention() ? first : last;
         next != end; ++next) {
      Block *block = blocks.find(next->at >> blockBits);
      if (!block || !block->storage)
        break;
      ++block->updates;
      lowest = std::min<uintptr_t>(lowest, next->at);
      highest = std::max<uintptr_t>(highest, next->at);
      next->at = addressOf(block->storage) + next->at % blockBytes;
      __builtin_prefetch(memoryAt(next->at), 1, 2);
    }
    seen = seen.joined({lowest, highest + algebra->size});
    slowUpdates += uint64_t(next - first);
    algebra->applyQueued(first, size_t(next - first));
    if (next == last)
      return;
    next->at = addressOf(slotFor(next->at));
    algebra->applyQueued(next, 1);
    first = next + 1;
  }
}

void *Target::holdRow(Range range, int newKind) {
  if (!algebra)
    setAlgebra(newKind);
  if (scatterer->isInspecting() && scatterer->mayQueue())
    endSamplingIfSaturated();
  const bool isInOneBlock =
      range.begin >> blockBits == (range.end - 1) >> blockBits;
  return isInOneBlock && !binsBytes && scatterer->holdsRows()
             ? slotInBlock(range)
             : nullptr;
}

/// Null if the updates must be atomic.
void *Target::slotInBlock(Range range) {
  if (overlapsExtent(range))
    scatterer->stopDeferring();
  if (scatterer->needsAttention())
    if (void *slot = scatterer->intervene(*this, range))
      return slot;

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
  if (!block || !block->storage)
    return nullptr;
  return block->storage + range.begin % blockBytes;
}

/// Threads that inspect in turn should be quick, and need little but the hull.
void Target::inspectOnlyOutsideHull() {
  if (!scatterer->isInspecting() || view.watchBytes ||
      seen.size() > widestGap || overlapsExtent(seen))
    return;
  useInPlace(seen);
  if (sampling.ended == 0)
    sampling.ended = now();
}

Block *Target::admit(uintptr_t number) {
  if (scatterer->isInspecting() && sampling.ended == 0)
    sampling.started = now();
  sampling.atLastBlock = slowUpdates;
  Block *block = blocks.insert(number);
  if (scatterer->runsAlone())
    return block;
  if (block && scatterer->mayClaim(number)) {
    block->storage = memoryAt(block->range().begin);
    return block;
  }
  // A copy pays only if each block gets many updates.
  if (block && blocks.copies() < scatterer->copyBudget(slowUpdates))
    block->storage = blocks.allocateCopy();
  if (block && block->storage) {
    algebra->fill(block->storage, blockBytes);
    watchAlso(block->range());
  } else {
    scatterer->fallBack();
  }
  return block;
}

/// In a program without races, no other thread updates an element that this one
/// uses plainly. So it is enough to apply this thread's own updates to it.
void Target::resolve(ie_view *self, ie_address at, ie_size bytes) {
  auto &target = *static_cast<Target *>(reinterpret_cast<ie_target *>(self));
  if (!target.scatterer->beforePlainUse(target, {at, at + bytes}) ||
      !target.algebra)
    return;
  target.settlePending();
  const size_t size = target.algebra->size;
  const Range used =
      Range{at, at + bytes}.within(target.deferred()).widenedTo(size);
  // Sending the queue on could end a row that another target has lent out.
  for (ie_queued *entry = target.queued; entry != target.queue;) {
    if (used.contains(entry->at)) {
      target.algebra->drainAtomically(memoryAt(entry->at), &entry->value, size);
      std::swap(*entry, *--target.queue);
    } else {
      ++entry;
    }
  }
  target.bins.apply(used, /*atomically=*/true);
  for (uintptr_t element = used.begin; element < used.end; element += size) {
    if (target.copied.contains(element))
      target.algebra->drainAtomically(
          memoryAt(element),
          target.copyStorage + (element - target.copied.begin), size);
    const Block *block = target.blocks.find(element >> blockBits);
    if (block && block->isPrivate())
      target.algebra->drainAtomically(
          memoryAt(element), block->storage + element % blockBytes, size);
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
