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
  double worth = peer.cost.seconds;
  for (uintptr_t at = range.begin; at < range.end;) {
    const Range part = range.within(pageAround(at));
    const bool isOwn =
        space.window && space.window->facts.ie_ownRank == peer.rank();
    const char *image =
        isOwn || !space.window ? locate(request, part) : nullptr;
    // A timed call may fault in the library's own mapping of such memory.
    constexpr double mostForLoad = 40e-9;
    worth = image && !isOwn ? std::min(worth, mostForLoad) : worth;
    // A plain store may change this process's own memory.
    if (!image && (isOwn || !(image = copyOf(request, part))))
      return false;
    std::memcpy(bytes + (at - range.begin), image, part.size());
    at = part.end;
  }
  std::memcpy(request.data, bytes, range.size());
  if (strategy == Strategy::Original)
    strategy = firstWith(Row::Caches);
  meter.leave(worth, worth);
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
  Block *block = blockAt(request, part.begin);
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
    block->isWide =
        request.space.unit && (isDense || (isReused && isNewPart) ||
                               (block->isWide && (isReused || !isNewPart)));
    blocksWidened += isReused && block->isWide;
    if (!block->isWide) {
      block->wanted = part;
      block->roomyIn = 0;
    }
    if (!(isReused || isDense) || !fetch(request, &block, 1))
      return nullptr;
  }
  const char *const image = copies.data() + block->image;
  show(request, block->wanted, image);
  return image + (part.begin - block->wanted.begin);
}

/// Gives the block its range and an image. False if it cannot be fetched.
bool Lane::prepare(const Request &request, Block &block) {
  const Range page = pageOf(block), known = knownPart(request);
  const size_t pageImage = block.image - (block.wanted.begin - page.begin);
  const Range wanted = block.isWide ? page.within(known) : block.wanted;
  // The object that an earlier round read may have gone.
  const auto exists = [&](uintptr_t at) {
    return request.space.window ||
           request.space.library->ie_reaches(at, request.peer.rank());
  };
  if (wanted.empty() || !covers(known, wanted) || !exists(wanted.begin) ||
      !exists(wanted.end - 1))
    return false;
  const bool hasRoom = block.roomyIn == round;
  const size_t bytes = hasRoom ? 0 : block.isWide ? pageBytes : wanted.size();
  if (!reserve(copies, copiedBytes + bytes))
    return false;
  block.wanted = wanted;
  block.image =
      hasRoom ? pageImage : std::exchange(copiedBytes, copiedBytes + bytes);
  if (hasRoom || block.isWide) {
    block.roomyIn = round;
    block.image += wanted.begin - page.begin;
  }
  return true;
}

/// False unless it has filled some of the blocks, which are all the peer's.
bool Lane::fetch(const Request &request, Block **list, int count) {
  const Space &space = request.space;
  const ie_transport &library = *space.library;
  const int rank = request.peer.rank();
  std::sort(list, list + count,
            [](const Block *a, const Block *b) { return a->key < b->key; });
  int blockCount = 0, pieceCount = 0;
  for (int i = 0; i < count; ++i)
    if (prepare(request, *list[i]))
      list[blockCount++] = list[i];
  if (!blockCount)
    return false;

  ie_piece pieces[IE_MOST_PIECES];
  size_t bytes = 0;
  for (int i = 0; i < blockCount; ++i) {
    const Range wanted = list[i]->wanted;
    const ie_piece piece = {space.unit ? wanted.begin
                                       : wanted.begin >> IE_PAGE_BITS,
                            copies.data() + list[i]->image, wanted.size()};
    ie_piece *const last = pieces + std::max(pieceCount - 1, 0);
    if (pieceCount && space.unit &&
        last->ie_position + last->ie_bytes == piece.ie_position &&
        last->ie_image + last->ie_bytes == piece.ie_image)
      last->ie_bytes += piece.ie_bytes;
    else
      pieces[pieceCount++] = piece;
    bytes += piece.ie_bytes;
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
    list[i]->filledIn = round;
  if (callSeconds >= Cost::slowSeconds) {
    distantPeer = peers.numberOf(request.peer);
    distantAddress = request.range.begin;
    nextProgress = fetchedAt = now();
  }
  return true;
}

/// Many libraries answer other processes only during a call, which the loop has
/// stopped making. Those are likeliest to ask when this one just has.
void Lane::makeProgress() {
  constexpr double shortestSeconds = 10e-6, longestSeconds = 50e-6;
  const Peer &peer = peers[distantPeer];
  const Space &space = spaces[peer.space()];
  space.library->ie_progress(space.handle, peer.rank(), distantAddress);
  nextProgress =
      meter.reviewedAt + std::clamp((meter.reviewedAt - fetchedAt) / 2,
                                    shortestSeconds, longestSeconds);
}

void Lane::replicate(const Request &request) {
  Block *batch[IE_MOST_PIECES];
  int count = 0;
  for (uint32_t next = request.peer.firstBlock; next;) {
    Block &block = blocks[next];
    next = block.next;
    const uint32_t age = round - block.usedIn;
    if (age <= roundsSinceLike &&
        block.history >> (roundsSinceLike - age) & 1 && block.filledIn != round)
      batch[count++] = &block;
    if ((count == IE_MOST_PIECES || !next) &&
        fetch(request, batch, std::exchange(count, 0)))
      strategy = firstWith(Row::Replicates);
  }
}

} // namespace remote
} // namespace ie
