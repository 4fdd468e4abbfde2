// One thread's part in the executions of a remote loop.
//
// An execution is one *round*, or several: copies and held updates last for
// one. No result depends on what a lane remembers of earlier rounds.
#pragma once

#include "Site.h"
#include "remote/Meter.h"
#include "remote/Windows.h"

namespace ie::remote {

constexpr size_t pageBytes = size_t(1) << IE_PAGE_BITS;
/// A block's key has so many bits for its page, and the rest for its peer.
constexpr unsigned pageKeyBits = 42;

class Lane : public ie_port {
public:
  /// Null if there is no memory. Until `close`, no other thread gets it.
  static Lane *claim(Site &site, unsigned member);
  /// `teamSize` is that of an OpenMP loop, or else 0.
  void open(unsigned traits, bool isValid, unsigned teamSize);
  /// Sends what it holds, and adds its execution to `summary`.
  void close(Summary &summary);

  int serve(const ie_access &access, char *data);
  void called(bool succeeded, bool isComplete);
  // Flushes.cpp
  int serveFlush(uint64_t handle, int rank, bool isLocal);
  void flushed(bool succeeded);

  Lane *nextInScope = nullptr;

private:
  /// What the library has been seen to do in this round.
  struct Epoch {
    bool isPassive = false; ///< So a fetch can be completed.
    bool isFlushed = false; ///< So earlier puts have arrived.
  };

  struct Space {
    const ie_transport *library = nullptr; ///< Null if the entry is free.
    uint64_t handle = 0, serial = 0;
    uint32_t round = 0;
    Window *window = nullptr; ///< Null for symmetric memory.
    /// 0 if the targets' units are unknown. Each displacement then has a page
    /// of its own.
    size_t unit = 0;
    bool isServed = false, hasGets = false, hasUpdates = false;
    unsigned lastUpdate = 0;
    Epoch epoch = {}; ///< Of all its peers.
    /// A peer with the current era has a call that a flush must complete.
    uint32_t era = 1, dirtyPeers = 0;
  };

  struct Peer {
    uint64_t key;
    Range known; ///< The part of its window that calls have shown to exist.
    Cost cost;
    uint32_t firstBlock, firstHeld, nextHolding;
    uint32_t round, dirtyEra;
    bool hasAnswered; ///< For a window, in this round: its epoch is open.
    bool isReplicated, wasServed;
    Epoch epoch;

    unsigned space() const { return unsigned(key >> 32); }
    int rank() const { return int(uint32_t(key)); }
  };

  /// A peer's page, for gets or for updates.
  struct Block {
    uint64_t key;
    Range wanted;
    size_t image; ///< Of `wanted`, in `copies` or in `held`.
    uint32_t usedIn, filledIn,
        roomyIn; ///< The last: its image is a whole page.
    bool isWide; ///< It wants all that is known of its page.
    uint32_t next, nextHeld;
    uint8_t history; ///< A bit for `usedIn` and each round before it.
    unsigned kind;
    uint64_t token;
  };

  /// A round is like an earlier one if both start with the same access.
  struct Memoir {
    uint64_t firstAccess = 0;
    Range symmetric[2]; ///< Around the gets, and around the updates.
  };
  static constexpr unsigned remembered = 8;

  /// The memory of updates that were sent.
  struct Parcel {
    Buffer memory;
    struct {
      const Window *window;
      uint64_t since;
    } waits[IE_SPACES] = {};
    bool isFree() const;
  };

  /// An access that the lane understands.
  struct Request {
    const ie_access &access;
    Space &space;
    Peer &peer;
    Range range;
    char *data;
  };

  // Lane.cpp
  void beginRound();
  void forgetAll();
  void pause();
  void hideSpaces();
  /// Runs the rest of the execution as written.
  void stop();
  void review();
  Space *spaceOf(const ie_access &access);
  Peer *peerOf(const Space &space, int rank);
  void recall(const ie_access &access);
  bool tryToServe(const Request &request);
  Range &knownPart(const Request &request);
  /// Null if there is no memory.
  Block *blockAt(const Request &request, uintptr_t at);
  static Range pageOf(const Block &block) {
    const uintptr_t first =
        block.key << (64 - pageKeyBits) >> (64 - pageKeyBits) << IE_PAGE_BITS;
    return {first, first + pageBytes};
  }
  /// Notes a use. True if that was not the first in this round.
  bool touch(Block &block);
  /// True if a page is likely to be used again.
  bool looksDense(const Request &request);

  // Slots.cpp
  void startSlots();
  void show(const Request &request, Range range, const char *image);
  void hideAll();
  /// For a buffer of images, which may move.
  bool reserve(Buffer &buffer, size_t bytes);

  // Copies.cpp
  bool get(const Request &request);
  const char *locate(const Request &request, Range part);
  const char *copyOf(const Request &request, Range part);
  bool prepare(const Request &request, Block &block);
  bool fetch(const Request &request, Block **list, int count);
  void makeProgress();
  void replicate(const Request &request);

  // Sums.cpp
  bool update(const Request &request);
  bool hold(const Request &request, Block &block);
  void drainDelays();
  void sendAll();
  void send(Peer &peer);

  // Flushes.cpp
  void noteOpenCall(Space &space, Peer &peer);
  void noteServed(const Request &request);
  void chooseElisions();

  Site *site = nullptr;
  std::atomic<bool> isClaimed;
  Meter meter;
  unsigned traits = 0, teamSize = 0;
  bool mayReplicate = false, isStopped = false;
  Strategy strategy = Strategy::Original;

  uint32_t round = 0;
  Memoir memoirs[remembered];
  bool hasRecalled = false;
  unsigned roundsSinceLike = 0; ///< 0 if none is remembered.
  size_t blocksUsed = 0, blocksWidened = 0;

  Space spaces[IE_SPACES];
  Table<Peer> peers;
  Table<Block> blocks;
  Buffer slots, copies;
  size_t copiedBytes = 0, heldBytes = 0;
  uint64_t generation = 0; ///< Of the slots that count.
  uint64_t shown = 0, accessesWhenResized = 0;

  uint32_t distantPeer = 0; ///< One across a network, that it has fetched from.
  uintptr_t distantAddress = 0;
  double fetchedAt = 0, nextProgress = 0;

  Parcel parcels[16];
  Parcel *held = nullptr;
  uint32_t firstHolding = 0;

  bool hasServed = false, servedUnflushed = false;
  /// The call that the shim is making.
  struct {
    Space *space;
    uint32_t peer;
    Range range;
    unsigned kind;
    bool isLocal;
  } call = {};
  uint32_t lastCalled = 0; ///< The peer of the last access that was not served.
  Lane *nextOfSite = nullptr;
  unsigned member = 0;
};

inline Range pageAround(uintptr_t at) {
  return Range{at, at + 1}.widenedTo(pageBytes);
}

inline bool covers(Range outer, Range inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

} // namespace ie::remote
