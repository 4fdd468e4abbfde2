// Gets: `cache` fetches a page when it is used again, and `replica` all that a
// like round used of a peer, at the first use of any.

#include "remote/Lane.h"

namespace ie {

extern const RemoteRow rowOfCache = {
    "cache", [](const ie_site &, bool) { return false; }, Row::Caches};
/// IE_STRATEGY has this name as an alias of `stream`.
extern const RemoteRow rowOfReplica = {"replica", nullptr, Row::Replicates};

namespace remote {

bool Lane::get(const Request &request) {
  const Space &space = request.space;
  Peer &peer = request.peer;
  const Range range = request.range;
  if (range.empty() || !peer.hasAnswered || meter.wantsTiming(peer.cost) ||
      (space.window && !peer.epoch.isPassive && !space.epoch.isPassive))
    return false;
  // Until the last part is there, the program's buffer must stay as it is.
  char bytes[IE_LARGEST_ACCESS];
  for (uintptr_t at = range.begin; at < range.end;) {
    const Range part = range.within(pageAround(at));
    const bool isOwn =
        space.window && space.window->facts.ie_ownRank == peer.rank();
    const char *image =
        isOwn || !space.window ? locate(request, part) : nullptr;
    // A plain store may change this process's own memory.
    if (!image && (isOwn || !(image = copyOf(request, part))))
      return false;
    std::memcpy(bytes + (at - range.begin), image, part.size());
    at = part.end;
  }
  std::memcpy(request.data, bytes, range.size());
  if (strategy == Strategy::Original)
    strategy = firstWith(Row::Caches);
  meter.leave(peer.cost.seconds, peer.cost.seconds);
  return true;
}

/// Where a load reaches `part` itself, if one does.
const char *Lane::locate(const Request &request, Range part) {
  const ie_transport &library = *request.space.library;
  const int rank = request.peer.rank();
  Range page = pageAround(part.begin);
  const char *image = nullptr;
  if (const Window *window = request.space.window) {
    const ie_window &own = window->facts;
    const uintptr_t start = request.space.unit
                                ? page.begin
                                : request.access.ie_position * own.ie_unit;
    page.end = std::min(page.end, page.begin + own.ie_bytes -
                                      std::min(start, own.ie_bytes));
    if (own.ie_base && covers(page, part))
      image = own.ie_base + start;
  } else if (library.ie_reaches(part.begin, rank)) {
    image = library.ie_locate(part.begin, rank);
    image -= image ? part.begin - page.begin : 0;
  }
  if (!image)
    return nullptr;
  show(request, page, image);
  return image + (part.begin - page.begin);
}

const char *Lane::copyOf(const Request &request, Range part) {
  if (mayReplicate && roundsSinceLike &&
      !std::exchange(request.peer.isReplicated, true))
    replicate(request);
  Block *const block = blockAt(request, part.begin);
  if (!block)
    return nullptr;
  const bool isReused = touch(*block);
  if (block->filledIn != round || !covers(block->wanted, part)) {
    // A call that may be out of range is made as written, and fails as before.
    const Range known = knownPart(request);
    if (!covers(known, part))
      return nullptr;
    const bool isNewPart = !covers(block->wanted, part);
    const bool isDense = looksDense(request);
    block->filledIn = 0;
    if (!isReused || !request.space.unit)
      block->wanted = isNewPart ? part : block->wanted.within(known);
    if (request.space.unit && (isDense || (isReused && isNewPart))) {
      block->wanted = pageAround(part.begin).within(known);
      blocksWidened += isReused;
    }
    if (!(isReused || isDense) || !fetch(request, &block, 1))
      return nullptr;
  }
  const char *const image = copies.data() + block->image;
  show(request, block->wanted, image);
  return image + (part.begin - block->wanted.begin);
}

/// False unless it has filled some of the blocks, which are all the peer's.
bool Lane::fetch(const Request &request, Block *const *list, int count) {
  const Space &space = request.space;
  const ie_transport &library = *space.library;
  const int rank = request.peer.rank();
  Block *fetched[IE_MOST_PIECES];
  int blockCount = 0, pieceCount = 0;
  size_t bytes = 0;
  for (int i = 0; i < count; ++i) {
    Block &block = *list[i];
    const Range wanted = block.wanted;
    // The object that an earlier round read may have gone.
    if (!space.window && !(library.ie_reaches(wanted.begin, rank) &&
                           library.ie_reaches(wanted.end - 1, rank)))
      continue;
    if (block.capacity < wanted.size()) {
      const size_t capacity = wanted.size() > IE_LARGEST_ACCESS
                                  ? pageBytes
                                  : wanted.widenedTo(8).size();
      if (!reserve(copies, copiedBytes + capacity))
        continue;
      block.image = std::exchange(copiedBytes, copiedBytes + capacity);
      block.capacity = capacity;
    }
    fetched[blockCount++] = &block;
    bytes += wanted.size();
  }
  if (!blockCount)
    return false;

  ie_piece pieces[IE_MOST_PIECES];
  for (int i = 0; i < blockCount; ++i) {
    const Range wanted = fetched[i]->wanted;
    pieces[pieceCount++] = {space.unit ? wanted.begin
                                       : wanted.begin >> IE_PAGE_BITS,
                            copies.data() + fetched[i]->image, wanted.size()};
  }
  const auto transfer = [&] {
    bool succeeds = true;
    const int batch = space.unit ? pieceCount : 1;
    for (int i = 0; i < pieceCount; i += batch)
      succeeds &= library.ie_fetch(space.handle, rank, pieces + i, batch,
                                   space.unit) != 0;
    return (!(space.window || pieceCount > 1) ||
            library.ie_await(space.handle, rank)) &&
           succeeds;
  };
  // Over a network, any more is a wait for the target, which a get has too.
  const double callSeconds = request.peer.cost.seconds;
  if (!meter.timed(transfer,
                   callSeconds < Cost::slowSeconds
                       ? 1e9
                       : callSeconds * (pieceCount + 1) + 1e-9 * double(bytes)))
    return false;
  for (int i = 0; i < blockCount; ++i)
    fetched[i]->filledIn = round;
  return true;
}

void Lane::replicate(const Request &request) {
  Block *batch[IE_MOST_PIECES];
  int count = 0;
  const Range known = knownPart(request);
  for (uint32_t next = request.peer.firstBlock; next;) {
    Block &block = blocks[next];
    next = block.next;
    const uint32_t age = round - block.usedIn;
    if (age <= roundsSinceLike &&
        block.history >> (roundsSinceLike - age) & 1 &&
        block.filledIn != round && !block.wanted.empty() &&
        covers(known, block.wanted))
      batch[count++] = &block;
    if ((count == IE_MOST_PIECES || !next) &&
        fetch(request, batch, std::exchange(count, 0)))
      strategy = firstWith(Row::Replicates);
  }
}

} // namespace remote
} // namespace ie
