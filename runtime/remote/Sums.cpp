// Updates: `combine` folds those to one element in a page of identities, and
// sends what differs from the identity when the round ends.
//
// A non-fetching update need not arrive before the next call that completes it
// (OpenSHMEM 1.5, 9.11; MPI 4, 12.7), and the loop holds none. MPI orders one
// origin's accumulates to a location (12.7.2), so another operator sends first.

#include "Settings.h"
#include "remote/Lane.h"
#include <limits>

namespace ie {

extern const RemoteRow rowOfCombine = {
    "combine", [](const ie_site &, bool) { return false; }, Row::Combines};

namespace remote {
namespace {

/// Of looking for the elements to send, which is paid for in advance.
constexpr double scanSecondsPerByte = 1e-10;

unsigned operatorOf(unsigned kind) { return kind & ~unsigned(IE_TYPE_BITS); }
bool isReal(unsigned kind) { return (kind & IE_TYPE_BITS) >= IE_F32; }

template <class Visit> auto withType(unsigned kind, Visit visit) {
  switch (kind & IE_TYPE_BITS) {
  case IE_I32:
    return visit(int32_t());
  case IE_U32:
    return visit(uint32_t());
  case IE_I64:
    return visit(int64_t());
  case IE_U64:
    return visit(uint64_t());
  case IE_F32:
    return visit(float());
  default:
    return visit(double());
  }
}

size_t widthOf(unsigned kind) {
  return withType(kind, [](auto value) { return sizeof value; });
}

/// As many as fill the result.
uint64_t identityOf(unsigned kind) {
  return withType(kind, [&](auto value) {
    using T = decltype(value);
    using Limits = std::numeric_limits<T>;
    const unsigned op = operatorOf(kind);
    if constexpr (Limits::has_infinity)
      value = op == IE_ADDS     ? -T(0)
              : op == IE_LOWERS ? Limits::infinity()
                                : -Limits::infinity();
    else
      value = op == IE_ANDS     ? T(-1)
              : op == IE_LOWERS ? Limits::max()
              : op == IE_RAISES ? Limits::min()
                                : 0;
    const T values[] = {value, value};
    return unaligned<uint64_t>(values);
  });
}

void fold(unsigned kind, char *image, const char *operand) {
  const unsigned op = operatorOf(kind);
  if (op == IE_ADDS)
    return ie_addInto(image, operand, kind & IE_TYPE_BITS);
  withType(kind, [&](auto sum) {
    using T = decltype(sum);
    const T old = unaligned<T>(image), term = unaligned<T>(operand);
    sum = op == IE_LOWERS ? std::min(old, term) : std::max(old, term);
    if constexpr (std::is_integral_v<T>)
      sum = op == IE_ANDS   ? old & term
            : op == IE_ORS  ? old | term
            : op == IE_XORS ? old ^ term
                            : sum;
    std::memcpy(image, &sum, sizeof sum);
  });
}

/// What MPI's minimum and maximum make of a NaN is up to the library.
bool holdsNaN(unsigned kind, const char *data, size_t bytes) {
  return operatorOf(kind) != IE_ADDS && withType(kind, [&](auto value) {
           bool found = false;
           for (size_t at = 0; at < bytes; at += sizeof value)
             found |= __builtin_isnan(
                          double(unaligned<decltype(value)>(data + at))) != 0;
           return found;
         });
}

} // namespace

bool Lane::Parcel::isFree() const {
  return std::all_of(waits, std::end(waits), [](const auto &wait) {
    return !wait.window || wait.window->hasSettled(wait.since);
  });
}

void Lane::drainDelays() {
  for (unsigned type = IE_I32; type <= IE_F64; ++type) {
    ie_delay &delay = ie_delays[type - 1];
    auto *const spare = reinterpret_cast<char *>(&delay.ie_spare);
    for (auto &term : delay.ie_terms) {
      if (term.ie_image && term.ie_image != spare)
        ie_addInto(term.ie_image, &term.ie_operand, type);
      term = {spare, 0};
    }
  }
}

bool Lane::update(const Request &request) {
  Space &space = request.space;
  Peer &peer = request.peer;
  const Range range = request.range;
  const unsigned kind = request.access.ie_kind;
  const size_t width = widthOf(kind);
  const bool changesKind = std::exchange(space.lastUpdate, kind) != kind;
  if (range.empty() || operatorOf(kind) == IE_OTHERWISE ||
      range.begin % width ||
      (isReal(kind) && (settings().deterministic ||
                        holdsNaN(kind, request.data, range.size())))) {
    sendAll();
    return false;
  }
  if (changesKind && space.window)
    sendAll();

  // An access lies in one page or two. Adding a block may move the other.
  const uintptr_t ends[] = {range.begin, range.end - 1};
  Block *both[2] = {};
  if (!blockAt(request, ends[0]) || !(both[1] = blockAt(request, ends[1]))) {
    sendAll();
    return false;
  }
  both[0] = blockAt(request, ends[0]);
  for (const Block *block : both)
    if (block->filledIn == round && block->kind != kind)
      sendAll();
  const bool isReused = touch(*both[0]);
  const Range known = knownPart(request);
  if (!peer.hasAnswered || !covers(known, range) ||
      meter.wantsTiming(peer.cost) || !(isReused || looksDense(request)))
    return false;
  for (Block *block : both)
    if (block->filledIn != round) {
      if (!hold(request, *block))
        return false;
      blocksWidened += isReused;
    }
  if (!covers(both[0]->wanted.joined(both[1]->wanted), range))
    return false;

  const auto imageOf = [&](const Block &block, uintptr_t at) {
    return held->memory.data() + block.image + (at - block.wanted.begin);
  };
  const uint64_t identity = identityOf(kind);
  const bool isFirst =
      !std::memcmp(imageOf(*both[0], range.begin), &identity, width);
  for (uintptr_t at = range.begin; at < range.end; at += width)
    fold(kind, imageOf(*both[!both[0]->wanted.contains(at)], at),
         request.data + (at - range.begin));
  const Range shownPart = both[0]->wanted.within(known);
  show(request, shownPart, imageOf(*both[0], shownPart.begin));
  strategy = firstWith(Row::Combines);
  // An element's first update must still be sent, alone or in bulk.
  const bool isBulk = space.window && space.unit;
  const double worth = peer.cost.seconds * (!isFirst ? 1 : isBulk ? 0.5 : 0);
  meter.leave(worth, worth);
  return true;
}

bool Lane::hold(const Request &request, Block &block) {
  if (!held) {
    held = std::find_if(parcels, std::end(parcels),
                        [](const Parcel &parcel) { return parcel.isFree(); });
    if (held == std::end(parcels))
      held = nullptr;
  }
  const Range wanted = request.space.unit ? pageOf(block) : request.range;
  const size_t bytes = wanted.widenedTo(8).size();
  if (!held)
    return false;
  if (heldBytes + bytes > held->memory.size())
    drainDelays();
  if (!reserve(held->memory, heldBytes + bytes))
    return false;
  block.wanted = wanted;
  block.image = std::exchange(heldBytes, heldBytes + bytes);
  block.kind = request.access.ie_kind;
  block.token = request.access.ie_token;
  block.filledIn = round;
  meter.timed([&] {
    return std::fill_n(held->memory.data<uint64_t>() + block.image / 8,
                       bytes / 8, identityOf(block.kind));
  });
  meter.spend(scanSecondsPerByte * double(bytes));
  Peer &peer = request.peer;
  block.nextHeld = std::exchange(peer.firstHeld, blocks.numberOf(block));
  if (!block.nextHeld)
    peer.nextHolding = std::exchange(firstHolding, peers.numberOf(peer));
  return true;
}

void Lane::sendAll() {
  if (!firstHolding)
    return;
  drainDelays();
  // Each process starts with itself, so that they do not all update one peer.
  const auto turnOf = [&](uint32_t number) {
    const Space &space = spaces[peers[number].space()];
    return unsigned(peers[number].rank() - (space.window
                                                ? space.window->facts.ie_ownRank
                                                : space.library->ie_ownPeer()));
  };
  while (firstHolding) {
    std::pair<unsigned, uint32_t> turns[256];
    auto *end = turns;
    for (; firstHolding && end != std::end(turns);
         firstHolding = peers[firstHolding].nextHolding)
      *end++ = {turnOf(firstHolding), firstHolding};
    std::sort(turns, end);
    std::for_each(turns, end, [&](auto turn) { send(peers[turn.second]); });
  }
  held = nullptr;
  heldBytes = 0;
  hideAll();
}

void Lane::send(Peer &peer) {
  Space &space = spaces[peer.space()];
  ie_piece pieces[IE_MOST_PIECES];
  int count = 0;
  const Block *last = nullptr;
  const auto dispatch = [&] {
    if (count)
      space.library->ie_send(space.handle, peer.rank(), pieces,
                             std::exchange(count, 0), space.unit, last->kind,
                             last->token);
  };
  const double began = now();
  while (peer.firstHeld) {
    Block &block = blocks[peer.firstHeld];
    peer.firstHeld = block.nextHeld;
    block.filledIn = 0;
    if (last && (last->kind != block.kind || last->token != block.token))
      dispatch();
    last = &block;
    char *const image = held->memory.data() + block.image;
    if (!space.unit) {
      pieces[count++] = {block.wanted.begin >> IE_PAGE_BITS, image,
                         block.wanted.size()};
      dispatch();
      continue;
    }
    // Each atomic would otherwise wait for its line in turn.
    if (const uintptr_t first = block.wanted.begin;
        !space.window && space.library->ie_reaches(first, peer.rank()))
      if (const char *mapped = space.library->ie_locate(first, peer.rank()))
        for (size_t at = 0; at < pageBytes; at += cacheLine)
          __builtin_prefetch(mapped + at, 1, 2);
    withBits(widthOf(block.kind), [&](auto bits) {
      const auto identity = decltype(bits)(identityOf(block.kind));
      const auto skip = [&](size_t at, bool updated) {
        while (at < pageBytes &&
               (unaligned<decltype(bits)>(image + at) != identity) == updated)
          at += sizeof bits;
        return at;
      };
      for (size_t at = skip(0, false); at < pageBytes;) {
        const size_t end = skip(at, true);
        pieces[count++] = {block.wanted.begin + at, image + at, end - at};
        if (count == IE_MOST_PIECES)
          dispatch();
        at = skip(end, false);
      }
    });
    if (!space.window)
      dispatch();
  }
  dispatch();
  if (!space.window)
    return;
  // The origin's buffer is MPI's until the update is complete (12.3).
  held->waits[peer.space()] = {space.window,
                               space.window->noteSend(peer.rank())};
  noteOpenCall(space, peer);
  if (space.unit && peer.cost.seconds < Cost::slowSeconds)
    meter.spend(now() - began);
}

} // namespace remote
} // namespace ie
