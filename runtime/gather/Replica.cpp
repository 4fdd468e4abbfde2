#include "gather/Source.h"
#include <cstring>

namespace ie {
namespace {

constexpr size_t ranks = 8, lookahead = IE_TAPE_LOOKAHEAD;

/// 0 for the hottest elements. Sorting more finely gains nothing.
size_t rankOf(uint8_t uses) { return size_t(__builtin_clz(uses)) - 24; }

} // namespace

bool Replica::build(const Tape &tape, size_t bytes) {
  elementBytes = bytes;
  const size_t first = tape.elements().begin, span = tape.elements().size();
  const uint32_t *loads = tape.begin();
  Buffer usesBuffer, slotsBuffer;
  if (!usesBuffer.reserveZeros(span) ||
      !slotsBuffer.reserve(span * sizeof(uint32_t)) ||
      !slotOfLoad.reserve((tape.size() + Tape::padding) * sizeof(uint32_t)))
    return false;

  auto *uses = usesBuffer.data<uint8_t>();
  for (size_t i = 0; i < tape.size(); ++i) {
    __builtin_prefetch(memoryAt(addressOf(uses) + loads[i + lookahead] - first),
                       1);
    uint8_t &count = uses[loads[i] - first];
    count += count != UINT8_MAX;
  }
  size_t withUses[UINT8_MAX + 1] = {};
  for (size_t i = 0; i < span; ++i)
    ++withUses[uses[i]];
  uint32_t nextSlot[ranks + 1] = {};
  for (unsigned count = 1; count <= UINT8_MAX; ++count)
    for (size_t rank = rankOf(uint8_t(count)); rank < ranks; ++rank)
      nextSlot[rank + 1] += uint32_t(withUses[count]);
  const size_t count = nextSlot[ranks];
  if (!members.reserve(count * sizeof(Member)) ||
      !copies.reserve(count * bytes))
    return false;

  auto *slotOf = slotsBuffer.data<uint32_t>();
  for (size_t i = 0; i < span; ++i) {
    if (uses[i]) {
      slotOf[i] = nextSlot[rankOf(uses[i])]++;
      members.data<Member>()[memberCount++] = {uint32_t(first + i), slotOf[i]};
    }
  }
  auto *slot = slotOfLoad.data<uint32_t>();
  for (size_t i = 0; i < tape.size(); ++i) {
    __builtin_prefetch(memoryAt(
        addressOf(slotOf) + (loads[i + lookahead] - first) * sizeof *slotOf));
    slot[i] = slotOf[loads[i] - first];
  }
  std::fill_n(slot + tape.size(), Tape::padding, 0);
  return true;
}

void Replica::release() {
  memberCount = 0;
  for (Buffer *buffer : {&slotOfLoad, &copies, &members})
    buffer->release();
}

void Replica::refresh(uintptr_t origin, Range elements) {
  if (elements.empty())
    return;
  const auto firstFrom = [&](uintptr_t element) {
    return std::partition_point(
        members.data<Member>(), members.data<Member>() + memberCount,
        [&](const Member &member) { return member.element < element; });
  };
  const Member *first = firstFrom(elements.begin),
               *last = firstFrom(elements.end);
  withBits(elementBytes, [&](auto bits) {
    char *to = copies.data();
    for (const Member *member = first; member != last; ++member) {
      const uintptr_t from = origin + member->element * sizeof bits;
      __builtin_prefetch(memoryAt(from + 2048), 0, 2);
      std::memcpy(to + member->slot * sizeof bits, memoryAt(from), sizeof bits);
    }
  });
}

constexpr Copier copier = {
    [](const SourcePlan &plan) { return plan.replica.isBuilt(); },
    [](SourcePlan &plan) {
      return plan.replica.build(plan.tape, plan.elementBytes);
    },
    [](SourcePlan &plan, ie_source &source) {
      source.ie_slotsOffset =
          addressOf(plan.replica.slots()) - addressOf(source.ie_tape);
      source.ie_copy = addressOf(plan.replica.values());
      return true;
    },
    [](SourcePlan &plan, uintptr_t origin, Range wanted, Range fresh) {
      plan.replica.refresh(origin, {wanted.begin, fresh.begin});
      plan.replica.refresh(origin, {fresh.end, wanted.end});
    },
    [](SourcePlan &plan) { plan.replica.release(); },
    [](size_t elementBytes) { return 2 * sizeof(uint32_t) + elementBytes; }};

/// Only popular elements make the copy smaller than the source.
extern const GatherRow rowOfReplica = {
    {"replica", mayCopySources},
    [](const GatherSurvey &survey) {
      return survey.mayCopy && survey.isSkewed ? Promise::Good : Promise::None;
    },
    true,
    &copier};

} // namespace ie
