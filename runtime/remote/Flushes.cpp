// MPI's flushes in a loop. One that completes only accesses which were served
// has nothing to do. The first for each target is always made: it completes
// what came before the loop, and fails if the epoch is not passive (MPI 4,
// 12.5.4).

#include "remote/Lane.h"

namespace ie::remote {

void Lane::noteOpenCall(Space &space, Peer &peer) {
  space.dirtyPeers += std::exchange(peer.dirtyEra, space.era) != space.era;
  ie_elides = 0;
}

void Lane::noteServed(const Request &request) {
  if (!request.space.window)
    return;
  ie_servedHandle = request.space.handle;
  ie_servedPeer = request.peer.rank();
  if (std::exchange(request.peer.wasServed, true))
    return;
  hasServed = true;
  servedUnflushed |=
      !request.peer.epoch.isFlushed && !request.space.epoch.isFlushed;
  chooseElisions();
}

void Lane::chooseElisions() {
  ie_elides = !(traits & IE_SEES_ALL) ? 0
              : servedUnflushed       ? IE_ELIDES_LOCAL
                                      : IE_ELIDES_LOCAL | IE_ELIDES_REMOTE;
  for (const Space &space : spaces)
    if (space.round == round)
      ie_elides &= space.dirtyPeers   ? 0
                   : space.hasUpdates ? IE_ELIDES_LOCAL
                                      : ie_elides;
}

int Lane::serveFlush(uint64_t handle, int rank, bool isLocal) {
  chargeTo(site->account);
  call = {};
  Space *space = std::find_if(spaces, std::end(spaces), [&](const Space &each) {
    return each.round == round && each.handle == handle && each.isServed;
  });
  space = space == std::end(spaces) ? nullptr : space;
  Peer *const peer = space ? peerOf(*space, rank) : nullptr;
  if (space && space->hasUpdates && !isLocal) {
    stop(); // A deadline.
    return IE_CALL;
  }
  const auto hasHappened = [&](const Epoch &epoch) {
    return isLocal ? epoch.isPassive : epoch.isFlushed;
  };
  const bool isAll = space && rank == IE_ALL_PEERS;
  const bool isRepeated =
      isAll ? hasHappened(space->epoch)
            : peer && (hasHappened(peer->epoch) ||
                       (peer->hasAnswered && hasHappened(space->epoch)));
  if (isRepeated && traits & IE_SEES_ALL &&
      (isAll ? !space->dirtyPeers : peer->dirtyEra != space->era))
    return IE_SERVED;
  // It may complete a put to memory that was copied, even by another window.
  if (!isRepeated && !isLocal && hasServed && (rank >= 0 || isAll) &&
      (!peer || peer->wasServed || !peer->hasAnswered)) {
    beginRound();
    return IE_CALL;
  }
  if (!peer && !isAll)
    return IE_CALL;
  call = {space, peer ? peers.numberOf(*peer) : 0, {}, IE_GET, isLocal};
  meter.startCall({}, false);
  // A call that is timed is made as written.
  return isRepeated && !meter.isTiming() ? IE_FLUSH_LOCALLY : IE_CALL;
}

void Lane::flushed(bool succeeded) {
  if (!call.space)
    return;
  if (!succeeded)
    return stop();
  Space &space = *call.space;
  Peer *const peer = call.peer ? &peers[call.peer] : nullptr;
  if (const uint32_t timed = peer ? call.peer : lastCalled;
      timed && timed <= peers.size())
    meter.endCall(peers[timed].cost, true);
  Epoch &epoch = peer ? peer->epoch : space.epoch;
  epoch.isPassive = true;
  epoch.isFlushed |= !call.isLocal;
  if (!peer) {
    ++space.era;
    space.dirtyPeers = 0;
  } else {
    space.dirtyPeers -= std::exchange(peer->dirtyEra, 0) == space.era;
  }
  chooseElisions();
}

} // namespace ie::remote
