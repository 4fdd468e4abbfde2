// The lanes of a team, and their scratch. Loops borrow a crew for an execution,
// so memory grows with the teams that run at once, and not with the loops.
#pragma once

#include "gather/Growth.h"
#include "order/Guide.h"
#include "scatter/Scatterer.h"

namespace ie {
class Driver;
} // namespace ie

struct alignas(ie::cacheLine) ie_lane {
  ie::Driver *driver = nullptr;
  unsigned thread = 0, threads = 0;
  ie::Scatterer *scatterer = nullptr;
  ie::Array<ie::Source> sources;
  ie::Grower grower;
  ie::Guide guide;
};

namespace ie {

constexpr unsigned mostSoloThreads = 512;

class Crew {
public:
  /// Null if there is no memory. A solo thread gets a crew that it had before,
  /// whose scratch is in its cache.
  static Crew *borrow(std::optional<unsigned> soloThread, unsigned threads,
                      unsigned targets, unsigned sources);
  void giveBack() { isBusy.store(false, std::memory_order_release); }
  /// Frees the scratch of all crews that are not borrowed.
  static void releaseIdle();
  void releaseScratch();

  Array<ie_lane> lanes;
  ScatterTeam team;

private:
  bool tryBorrow() { return !isBusy.exchange(true, std::memory_order_acquire); }
  bool fit(unsigned threads, unsigned targets, unsigned sources);

  std::atomic<bool> isBusy{true};
  Crew *next = nullptr;
};

} // namespace ie
