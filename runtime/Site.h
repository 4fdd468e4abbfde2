// The process's record of each rewritten loop.
#pragma once

#include "Driver.h"
#include "Meeting.h"
#include "Statistics.h"

namespace ie {

namespace remote {
class Lane;
} // namespace remote

/// Never destroyed, and holds no pointer into the program: a library may be
/// unloaded, and loops may run in static destructors.
struct Site {
  uint64_t id = 0;
  const char *file = nullptr, *function = nullptr;
  unsigned line = 0, targets = 0, sources = 0;
  Site *nextInBucket = nullptr, *next = nullptr;

  Driver driver;
  /// The process was forked while a thread held the driver, which may therefore
  /// never be free.
  bool isAbandoned = false;
  bool isExcluded = false; ///< By IE_ONLY.
  /// For loops whose threads decide alone. Null if there is no memory.
  Driver *soloDriver(unsigned thread);
  /// Made when the first of them has passed the screen.
  struct SoloDrivers {
    std::atomic<Driver *> byThread[mostSoloThreads];
  };
  std::atomic<SoloDrivers *> soloDrivers;
  Screen screen;

  bool isRemote = false;
  std::atomic<remote::Lane *> remoteLanes;
  Ledger remoteLedger;
  std::atomic<unsigned> remoteRest; ///< Executions that are to get no lane.

  alignas(cacheLine) Meeting meeting;
  std::atomic<bool> isNamedUnordered;
  Account account;
  Counters counters;
};

/// Null if there was no memory, and then for every thread, from then on.
Site *siteOf(const ie_site &loop);

/// The head of the list of all sites, newest first.
Site *firstSite();

/// Frees the plans of every driver that is not running, if they were last used
/// before `time`.
void evictIdlePlans(double time);

} // namespace ie
