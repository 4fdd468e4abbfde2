// The slots, in which inline code finds the image of a page.

#include "remote/Lane.h"

namespace ie::remote {
namespace {

constexpr size_t fewestSlots = 64, mostSlots = 1 << 16;
/// A tag has a peer's 32 bits times the stride, and above them its space and
/// generation.
constexpr uint64_t leastStride = 2 * mostSlots * sizeof(ie_page);
constexpr unsigned peerTagBits = 55, generations = 64;
static_assert(2 * leastStride << 32 <= uint64_t(1) << peerTagBits);

ie_page noSlot;

} // namespace

void Lane::startSlots() { ie_slots = &noSlot; }

/// Lets inline code serve `range`, which lies in one page.
void Lane::show(const Request &request, Range range, const char *image) {
  // More slots, in another order, once too many accesses have come this way.
  if (const size_t count = ie_mask / sizeof(ie_page) + 1; ++shown > count / 2) {
    const bool missesOften = 64 * shown > meter.accesses - accessesWhenResized;
    shown = 0;
    accessesWhenResized = meter.accesses;
    const size_t wanted = std::max(2 * count, fewestSlots);
    Buffer larger;
    if (count == 1 || (missesOften && count < mostSlots))
      meter.timed([&] {
        if (!larger.reserveZeros(wanted * sizeof(ie_page)))
          return false;
        std::memset(larger.data(), 0, larger.size());
        slots.swap(larger);
        ie_slots = slots.data<ie_page>();
        ie_mask = (wanted - 1) * sizeof(ie_page);
        ie_stride = leastStride +
                    (size_t(double(wanted) * 0.382) | 1) * sizeof(ie_page);
        hideAll();
        return true;
      });
  }
  if (!slots.size())
    return;
  const uint64_t tag = ie_tagOf(this, &ie_spaces[&request.space - spaces],
                                request.access.ie_peer, request.access.ie_kind);
  *ie_slotFor(this, tag, range.begin) = {
      tag, long(range.begin), long(range.end), addressOf(image) - range.begin};
}

void Lane::hideAll() {
  generation = (generation + 1) % generations;
  if (generation == 0 && slots.size())
    std::memset(slots.data(), 0, slots.size());
  for (uint64_t i = 0; i < IE_SPACES; ++i)
    ie_spaces[i].ie_tag = (generation * IE_SPACES + i) << peerTagBits |
                          (uint64_t(double(i * ie_mask) * 0.2071) & ie_mask);
}

bool Lane::reserve(Buffer &buffer, size_t bytes) {
  if (bytes <= buffer.size())
    return true;
  const char *const before = buffer.data();
  if (!meter.timed([&] {
        return buffer.reserve(std::max(2 * bytes, 8 * pageBytes)) ||
               buffer.reserve(bytes);
      }))
    return false;
  if (buffer.data() != before)
    hideAll();
  return true;
}

} // namespace ie::remote
