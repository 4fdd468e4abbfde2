#include "scatter/Target.h"
#include "scatter/Scatterer.h"

namespace ie {

void Target::reset(Scatterer &owner, bool keepsBlocks) {
  view = {0, 0, 0, 0, 0, &view, resolve};
  miss = missToBlock;
  scatterer = &owner;
  kind = -1;
  algebra = nullptr;
  seen = binned = copied = {};
  slowUpdates = 0;
  bins.close();
  if (keepsBlocks)
    blocks.clear();
  else
    blocks.release();
}

void Target::setAlgebra(int newKind) {
  kind = newKind;
  algebra = &algebraOf(kind);
}

void Target::useInPlace(Range range) {
  view.begin = range.begin;
  view.bytes = range.size();
  view.shift = 0;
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
  view.shift = addressOf(copyStorage) - range.begin;
  watchAlso(range);
  return true;
}

bool Target::useBins(Range range, uint64_t updates) {
  if (!bins.open(range, *algebra, updates))
    return false;
  constexpr decltype(miss) bySize[] = {missToBin<uint8_t>, missToBin<uint16_t>,
                                       missToBin<uint32_t>,
                                       missToBin<uint64_t>};
  miss = bySize[kind & 3];
  binned = range;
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
  view.watchBytes = 0;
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

template <class Bits>
void *Target::missToBin(ie_target *self, ie_address at, int kind) {
  auto &target = *static_cast<Target *>(self);
  if (__builtin_expect(target.binned.contains(at), 1))
    return target.bins.append<Bits>(at);
  return missToBlock(self, at, kind);
}

void *Target::missToBlock(ie_target *self, ie_address at, int kind) {
  auto &target = *static_cast<Target *>(self);
  if (void *slot =
          target.hold({at, at + (size_t(1) << (kind & 3))}, kind, false))
    return slot;
  target.pendingAt = at;
  target.pending = target.algebra->identity;
  target.watchAlso({at, at + 1});
  return &target.pending;
}

void *Target::hold(Range range, int newKind, bool isRow) {
  if (!algebra)
    setAlgebra(newKind);
  settle();
  const uintptr_t number = range.begin >> blockBits;
  if (isRow && (number != (range.end - 1) >> blockBits || !binned.empty() ||
                !scatterer->holdsRows()))
    return nullptr;
  if (scatterer->needsAttention())
    if (void *slot = scatterer->intervene(*this, range))
      return slot;

  const uint64_t updates = range.size() >> (kind & 3);
  Block *block = blocks.find(number);
  if (!block)
    block = admit(number);
  slowUpdates += updates;
  seen = seen.joined(range);
  if (block)
    block->updates += updates;
  if (scatterer->runsAlone())
    return memoryAt(range.begin);
  if (!block || !block->storage)
    return nullptr;
  return block->storage + range.begin % blockBytes;
}

Block *Target::admit(uintptr_t number) {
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
  target.settle();
  const size_t size = target.algebra->size;
  const Range used =
      Range{at, at + bytes}.within(target.deferred()).widenedTo(size);
  for (uintptr_t element = used.begin; element < used.end; element += size) {
    if (target.copied.contains(element))
      target.algebra->drainAtomically(
          memoryAt(element),
          target.copyStorage + (element - target.copied.begin), size);
    if (target.bins.range().contains(element))
      target.bins.apply(element, true);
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
    slices.forEachIn(bins.range(), [&](Range part) {
      for (uintptr_t at = part.begin; at < part.end;
           at += algebra->size << Bins::elementBits)
        bins.apply(at, atomically);
    });
  return drained;
}

} // namespace ie
