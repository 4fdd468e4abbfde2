// Rounds, and the way of an access to its block.

#include "remote/Lane.h"
#include "Settings.h"

namespace ie::remote {
namespace {

constexpr uint64_t noHandle = ~uint64_t(0), golden = 0x9e3779b97f4a7c15;
/// The ledger lends only for a pattern that fits a cache.
constexpr size_t mostBlocksOnLoan = 4096;

} // namespace

Lane *Lane::claim(Site &site, unsigned member) {
  for (Lane *lane = site.remoteLanes; lane; lane = lane->nextOfSite)
    if (lane->member == member && !lane->isClaimed.exchange(true))
      return lane;
  Lane *const lane = create<Lane>();
  if (!lane)
    return nullptr;
  lane->site = &site;
  lane->member = member;
  lane->isClaimed = true;
  lane->startSlots();
  lane->drainDelays();
  lane->nextOfSite = site.remoteLanes;
  while (!site.remoteLanes.compare_exchange_weak(lane->nextOfSite, lane)) {
  }
  return lane;
}

void Lane::open(unsigned loopTraits, bool isValid, unsigned threads) {
  traits = loopTraits;
  teamSize = threads;
  mayReplicate = isValid && !hasTrait(settings().forced, Row::Caches);
  strategy = Strategy::Original;
  isStopped = false;
  meter.open(*site, *this);
  ie_isPaused = meter.isInDebt();
  if (ie_isPaused)
    return hideSpaces();
  // Most of the plan is of patterns that have gone.
  if (blocks.size() > 1024 + 2 * remembered * blocksUsed)
    forgetAll();
  beginRound();
}

void Lane::close(Summary &summary) {
  chargeTo(site->account);
  sendAll();
  *summary.savedSeconds += meter.close() / std::max(teamSize, 1U);
  summary.misses += meter.calls;
  if (strategy != Strategy::Original) {
    summary.step = Step::Execute;
    summary.choice = strategy;
  }
  summary.motive = meter.isInDebt() ? Motive::TooDear
                   : settings().choice != Settings::Choice::Auto
                       ? Motive::Forced
                   : summary.step == Step::Execute ? Motive::Fastest
                                                   : Motive::NothingToGain;
  isClaimed = false;
}

void Lane::beginRound() {
  sendAll();
  if (round == UINT32_MAX) {
    forgetAll();
    round = 0;
  }
  memoirs[++round % remembered] = {};
  hasRecalled = hasServed = servedUnflushed = false;
  shown = copiedBytes = blocksUsed = blocksWidened = distantPeer = 0;
  ie_servedHandle = noHandle;
  hideSpaces();
  hideAll();
}

void Lane::hideSpaces() {
  ie_elides = 0;
  for (ie_space &space : ie_spaces)
    space.ie_handle = noHandle;
}

void Lane::pause() {
  sendAll();
  hideSpaces();
  meter.pause();
}

/// Nothing is held.
void Lane::forgetAll() {
  peers.clear();
  blocks.clear();
  copies.release();
  std::fill_n(spaces, IE_SPACES, Space());
  std::fill_n(memoirs, remembered, Memoir());
  for (Parcel &parcel : parcels)
    if (parcel.isFree())
      parcel.memory.release();
}

void Lane::stop() {
  pause();
  isStopped = true;
}

void Lane::review() {
  const bool reusesPages =
      4 * blocksWidened > blocksUsed && blocksUsed <= mostBlocksOnLoan;
  const Meter::Advice advice =
      meter.review(reusesPages || meter.crossesNetwork);
  if (!ie_isPaused && distantPeer && meter.reviewedAt > nextProgress)
    makeProgress();
  // Only a get can poll.
  const bool goesOn =
      advice == Meter::Advice::GoOn ||
      (advice == Meter::Advice::Renew &&
       std::none_of(spaces, std::end(spaces),
                    [](const Space &space) { return space.hasGets; }));
  if (goesOn && !isStopped)
    return;
  if (advice == Meter::Advice::Leave || isStopped) {
    ie_openPort = nullptr;
    return;
  }
  if (advice == Meter::Advice::Pause) {
    pause();
    // Pages that were paid for serve the next trial.
    if (!reusesPages)
      meter.timed([&] { return forgetAll(), true; });
    return;
  }
  const Memoir last = memoirs[round % remembered];
  ie_isPaused = false;
  beginRound();
  if (advice == Meter::Advice::Renew)
    std::copy_n(last.symmetric, 2, memoirs[round % remembered].symmetric);
}

/// Null if the lane has no room for it.
Lane::Space *Lane::spaceOf(const ie_access &access) {
  Space *space = spaces;
  while (space != std::end(spaces) && space->library &&
         space->handle != access.ie_handle)
    ++space;
  if (space != std::end(spaces) && space->library && space->round == round)
    return space;
  const bool isWindow = access.ie_library->ie_describe;
  const auto describe = [&] {
    return Window::of(*access.ie_library, access.ie_handle);
  };
  Window *const window = isWindow ? meter.timed(describe) : nullptr;
  if (isWindow && !window)
    return nullptr;
  const uint64_t serial = window ? window->serial : 0;
  if (space == std::end(spaces) ||
      (space->library && space->serial != serial)) {
    if (std::all_of(spaces, std::end(spaces),
                    [&](const Space &each) { return each.round == round; }))
      return nullptr;
    beginRound();
    forgetAll();
    space = spaces;
  }
  // Another thread may close a team's lanes, and a context may be private.
  const bool isOwnContext = !isWindow && access.ie_handle != IE_DEFAULT_CONTEXT;
  // Blocks are addressed by it, so it stays as long as they do.
  const size_t unit = space->library         ? space->unit
                      : !window              ? 1
                      : window->hasOneUnit() ? window->facts.ie_unit
                                             : 0;
  *space = {access.ie_library, access.ie_handle, serial, round, window};
  space->unit = unit;
  space->isServed = window ? window->facts.ie_isPlain
                           : !(isOwnContext && teamSize && site->targets);
  ie_space &visible = ie_spaces[space - spaces];
  visible.ie_handle = access.ie_handle;
  visible.ie_unit = space->unit ? space->unit : pageBytes;
  return space;
}

Lane::Peer *Lane::peerOf(const Space &space, int rank) {
  Peer *const peer =
      rank < 0 || !space.isServed
          ? nullptr
          : peers.findOrAdd(uint64_t(&space - spaces) << 32 | unsigned(rank));
  if (peer && std::exchange(peer->round, round) != round) {
    peer->hasAnswered &= !space.window;
    peer->isReplicated = peer->wasServed = false;
    peer->dirtyEra = 0;
    peer->epoch = {};
  }
  return peer;
}

void Lane::recall(const ie_access &access) {
  hasRecalled = true;
  Memoir &own = memoirs[round % remembered];
  own.firstAccess =
      (access.ie_position * golden + unsigned(access.ie_peer)) * golden +
      access.ie_handle;
  for (roundsSinceLike = 1; roundsSinceLike < remembered; ++roundsSinceLike)
    if (const Memoir &like = memoirs[(round - roundsSinceLike) % remembered];
        like.firstAccess == own.firstAccess) {
      own = like;
      return;
    }
  roundsSinceLike = 0;
}

int Lane::serve(const ie_access &access, char *data) {
  chargeTo(site->account);
  call = {};
  if (meter.isDue())
    review();
  if (ie_isPaused)
    return IE_CALL;
  meter.arrive();
  Space *const space = access.ie_peer < 0 ? nullptr : spaceOf(access);
  Peer *const peer = space ? peerOf(*space, access.ie_peer) : nullptr;
  if (!hasRecalled)
    recall(access);
  const uintptr_t at =
      space ? access.ie_position * ie_spaces[space - spaces].ie_unit : 0;
  const Range range = {at, at + access.ie_bytes};
  if (!peer) {
    // With no record of a call, the lane cannot tell what a flush has to do.
    if (access.ie_peer >= 0 && (!space || space->isServed))
      stop();
    meter.leave(0, -1);
    return IE_CALL;
  }
  const Request request = {access, *space, *peer, range, data};
  if (tryToServe(request)) {
    noteServed(request);
    return IE_SERVED;
  }
  meter.leave(0, -1);
  if (ie_isPaused)
    return IE_CALL;
  lastCalled = peers.numberOf(*peer);
  call = {space, lastCalled, range, access.ie_kind, false};
  return meter.startCall(peer->cost, true) ? IE_TIMED : IE_CALL;
}

bool Lane::tryToServe(const Request &request) {
  Space &space = request.space;
  const bool updates = request.access.ie_kind != IE_GET;
  (updates ? space.hasUpdates : space.hasGets) = true;
  Range *const symmetric = memoirs[round % remembered].symmetric;
  if (!space.window)
    symmetric[updates] = symmetric[updates].joined(request.range);
  // A get might read what the loop updates.
  if (space.window ? space.hasGets && space.hasUpdates
                   : !symmetric[0].within(symmetric[1]).empty()) {
    stop();
    return false;
  }
  return updates ? update(request) : get(request);
}

void Lane::called(bool succeeded, bool isComplete) {
  if (!call.space)
    return;
  Space &space = *call.space;
  Peer &peer = peers[call.peer];
  meter.endCall(peer.cost, isComplete || call.kind != IE_GET);
  if (!succeeded)
    return stop();
  peer.hasAnswered |= !call.range.empty();
  if (!space.window)
    return;
  // A window has no gaps, and starts at displacement 0.
  if (!call.range.empty())
    peer.known.end = std::max(peer.known.end, call.range.end);
  peer.epoch.isPassive |= isComplete; // Only such epochs have requests.
  noteOpenCall(space, peer);
}

Range &Lane::knownPart(const Request &request) {
  return request.space.window
             ? request.peer.known
             : memoirs[round % remembered]
                   .symmetric[request.access.ie_kind != IE_GET];
}

Lane::Block *Lane::blockAt(const Request &request, uintptr_t at) {
  const uint64_t page = at >> IE_PAGE_BITS,
                 owner = 2 * uint64_t(peers.numberOf(request.peer)) +
                         (request.access.ie_kind != IE_GET);
  if (page >> pageKeyBits || owner >> (64 - pageKeyBits))
    return nullptr;
  const uint64_t key = owner << pageKeyBits | page;
  if (Block *known = blocks.find(key))
    return known;
  const auto add = [&] { return blocks.findOrAdd(key); };
  const bool mayGrow = !(blocks.size() & (blocks.size() - 1));
  Block *const block = mayGrow ? meter.timed(add) : add();
  if (block && request.access.ie_kind == IE_GET)
    block->next =
        std::exchange(request.peer.firstBlock, blocks.numberOf(*block));
  return block;
}

bool Lane::touch(Block &block) {
  const uint32_t age = round - std::exchange(block.usedIn, round);
  block.history = uint8_t((age < remembered ? block.history << age : 0) | 1);
  blocksUsed += age != 0;
  return age == 0;
}

bool Lane::looksDense(const Request &request) {
  constexpr size_t fewPages = 16;
  return request.space.unit &&
         (2 * blocksWidened > blocksUsed + fewPages ||
          (blocksUsed < fewPages &&
           knownPart(request).size() <= fewPages * pageBytes));
}

} // namespace ie::remote
