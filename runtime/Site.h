// The process's record of each rewritten loop.
#pragma once

#include "Driver.h"
#include "Statistics.h"

namespace ie {

/// Lets a team skip its meeting for loops too short to repay one, and still
/// take one branch: the threshold only rises, and only while no other team is
/// between reading it and meeting.
class MeetingThreshold {
public:
  /// False if the loop is under the threshold. Otherwise the thread is counted
  /// until its team calls `leave`.
  bool enter(long trips);
  /// By one thread, after all of its team have entered.
  void leave(unsigned threads, long trips, bool raises);

private:
  static constexpr unsigned countBits = 20;
  std::atomic<uint64_t> thresholdAndCount;
};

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
  /// For loops whose threads decide alone. Null if there is no memory.
  Driver *soloDriver(unsigned thread);
  static constexpr unsigned mostSoloThreads = 512;
  std::atomic<Driver *> soloDrivers[mostSoloThreads];

  alignas(cacheLine) MeetingThreshold meeting;
  /// Executions in a row that were brief and ran the original.
  alignas(cacheLine) std::atomic<unsigned> briefOriginals;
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
