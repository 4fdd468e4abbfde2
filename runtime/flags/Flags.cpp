// The call-path flags: a lock-free hash table of counters. It is initialised
// statically and never freed, so constructors and destructors may use it.
#include "flags/Count.h"
#include "flags/Mode.h"
#include "host/Own.h"
#include <cstdint>
#include <ie/flags.h>
#include <iterator>

namespace ie {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

/// Wide enough that a counter which `longjmp` leaks never wraps.
using Counter = std::atomic<uint64_t>;

struct Flags {
  Counter outerLoops, invalidStructures;
  /// The guards that tell a count, and what the last of them told.
  Counter countedLoops, entries, trips;
  std::atomic<bool> isExact;
  ie_u64 funcID;
  Flags *next; ///< In its bucket. Fixed once the entry is published.
};

constexpr int bucketBits = 12;
std::atomic<Flags *> buckets[1 << bucketBits];

constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;

std::atomic<Flags *> &bucketOf(ie_u64 funcID) {
  return buckets[funcID * goldenRatio >> (64 - bucketBits)];
}

Flags *findFrom(Flags *flags, ie_u64 funcID) {
  while (flags && flags->funcID != funcID)
    flags = flags->next;
  return flags;
}

Flags *find(ie_u64 funcID) {
  return findFrom(bucketOf(funcID).load(std::memory_order_acquire), funcID);
}

/// Null if memory has run out: the flag is then dropped.
[[gnu::cold]] Flags *insert(ie_u64 funcID) {
  // Most programs need no `malloc`, whose first call in a thread is dear.
  static Flags firstFlags[256];
  static std::atomic<size_t> taken;
  const size_t number = taken++;
  const bool isAllocated = number >= std::size(firstFlags);
  auto *fresh = isAllocated
                    ? static_cast<Flags *>(std::calloc(1, sizeof(Flags)))
                    : &firstFlags[number];
  if (!fresh)
    return nullptr;
  fresh->funcID = funcID;
  std::atomic<Flags *> &bucket = bucketOf(funcID);
  while (!bucket.compare_exchange_weak(fresh->next, fresh)) {
    if (Flags *rival = findFrom(fresh->next, funcID)) {
      std::free(isAllocated ? fresh : nullptr);
      return rival;
    }
  }
  return fresh;
}

Flags *set(ie_u64 funcID, Counter Flags::*counter) {
  Flags *flags = find(funcID);
  if (!flags)
    flags = insert(funcID);
  if (flags)
    (flags->*counter).fetch_add(1, relaxed);
  return flags;
}

/// The counter, for inline code to unset. It never has to test for null.
ie_u64 *held(Flags *flags, Counter Flags::*counter) {
  static Counter dropped;
  return reinterpret_cast<ie_u64 *>(flags ? &(flags->*counter) : &dropped);
}

void unset(ie_u64 funcID, Counter Flags::*counter) {
  ie_u64 *const count = held(find(funcID), counter);
  ie_releaseFlag(&count);
}

/// The threads of a team get different answers, as racing flags may give them.
bool tossCoin() {
  static std::atomic<uint64_t> state;
  const uint64_t bits = state.fetch_add(goldenRatio, relaxed);
  return (bits ^ bits >> 31) * goldenRatio >> 63 != 0;
}

} // namespace

OuterCount outerCountOf(uint64_t funcID) {
  const Flags *flags = find(funcID);
  if (!flags || !flags->countedLoops.load(relaxed))
    return {};
  return {flags->entries.load(relaxed), flags->trips.load(relaxed),
          flags->isExact.load(relaxed)};
}

} // namespace ie

using namespace ie;

int own::ie_isCallPathValid(ie_u64 ie_funcID) {
  switch (callPathMode()) {
  case CallPathMode::Valid:
    return 1;
  case CallPathMode::Invalid:
    return 0;
  case CallPathMode::Random:
    return tossCoin();
  default:
    break;
  }
  const Flags *flags = find(ie_funcID);
  return flags && flags->outerLoops.load(relaxed) &&
         !flags->invalidStructures.load(relaxed);
}

int own::ie_hasInvalidEnclosingStructure(ie_u64 ie_funcID) {
  const Flags *flags = find(ie_funcID);
  return flags && flags->invalidStructures.load(relaxed);
}

void own::ie_setHasOuterLoop(ie_u64 ie_funcID) {
  set(ie_funcID, &Flags::outerLoops);
}

void own::ie_unsetHasOuterLoop(ie_u64 ie_funcID) {
  unset(ie_funcID, &Flags::outerLoops);
}

void own::ie_setHasInvalidEnclosingStructure(ie_u64 ie_funcID) {
  set(ie_funcID, &Flags::invalidStructures);
}

void own::ie_unsetHasInvalidEnclosingStructure(ie_u64 ie_funcID) {
  unset(ie_funcID, &Flags::invalidStructures);
}

ie_u64 *own::ie_holdOuterLoop(ie_u64 ie_funcID) {
  return held(set(ie_funcID, &Flags::outerLoops), &Flags::outerLoops);
}

ie_u64 *own::ie_holdInvalidStructure(ie_u64 ie_funcID) {
  return held(set(ie_funcID, &Flags::invalidStructures),
              &Flags::invalidStructures);
}

ie_u64 *own::ie_holdCount(ie_u64 ie_funcID, long ie_trips, int ie_isExact) {
  Flags *flags = set(ie_funcID, &Flags::countedLoops);
  if (flags) {
    flags->entries.fetch_add(1, relaxed);
    flags->trips.store(ie_trips > 0 ? uint64_t(ie_trips) : 0, relaxed);
    flags->isExact.store(ie_isExact, relaxed);
  }
  return held(flags, &Flags::countedLoops);
}

// The table's chains grow by themselves, so it needs no hint.
void own::ie_setNumFuncsForDynamicCallPathFlags(ie_u64 /*ie_count*/) {}
