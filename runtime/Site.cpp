#include "Site.h"
#include <cstring>
#include <pthread.h>

namespace ie {
namespace {

constexpr size_t bucketCount = 1024;
/// The address of a list of sites. A failed allocation closes the list for
/// good, so that all threads agree on which loops have a site.
using Bucket = std::atomic<uintptr_t>;
constexpr uintptr_t closed = 1;
Bucket buckets[bucketCount];
std::atomic<Site *> newest;

Site *find(uintptr_t list, uint64_t id) {
  Site *site = memoryAt<Site>(list & ~closed);
  while (site && site->id != id)
    site = site->nextInBucket;
  return site;
}

[[gnu::noinline]] Site *create(const ie_site &loop, Bucket &bucket) {
  Site *site = createForever<Site>();
  char *file = strdup(loop.ie_file), *function = strdup(loop.ie_function);
  Site *winner = nullptr;
  if (site && file && function) {
    site->id = loop.ie_id;
    site->file = file;
    site->function = function;
    site->line = loop.ie_line;
    site->targets = loop.ie_targets;
    site->sources = loop.ie_sources;
    uintptr_t list = bucket;
    while (!(winner = find(list, loop.ie_id)) && !(list & closed)) {
      site->nextInBucket = memoryAt<Site>(list);
      if (bucket.compare_exchange_weak(list, addressOf(site))) {
        site->next = newest;
        while (!newest.compare_exchange_weak(site->next, site)) {
        }
        return site;
      }
    }
  } else {
    winner = find(bucket.fetch_or(closed), loop.ie_id);
  }
  std::free(site);
  std::free(file);
  std::free(function);
  return winner;
}

[[gnu::constructor]] void watchForks() {
  pthread_atfork(nullptr, nullptr, [] {
    for (Site *site = newest; site; site = site->next) {
      site->isAbandoned = !site->driver.tryLock();
      if (!site->isAbandoned)
        site->driver.unlock();
    }
  });
}

} // namespace

bool MeetingThreshold::enter(long trips) {
  uint64_t state = thresholdAndCount.load(std::memory_order_acquire);
  do {
    if (uint64_t(trips) < state >> countBits)
      return false;
  } while (!thresholdAndCount.compare_exchange_weak(state, state + 1));
  return true;
}

void MeetingThreshold::leave(unsigned threads, long trips, bool raises) {
  const uint64_t threshold = thresholdAndCount >> countBits;
  uint64_t alone = threshold << countBits | threads;
  const uint64_t raised = uint64_t(trips) + uint64_t(trips) / 4 + 1;
  if (!raises || raised >> (64 - countBits) ||
      !thresholdAndCount.compare_exchange_strong(alone, raised << countBits))
    thresholdAndCount -= threads;
}

Driver *Site::soloDriver(unsigned thread) {
  if (thread >= mostSoloThreads)
    return nullptr;
  Driver *known = soloDrivers[thread].load(std::memory_order_acquire);
  if (known)
    return known;
  auto *fresh = createForever<Driver>();
  if (!fresh || soloDrivers[thread].compare_exchange_strong(known, fresh))
    return fresh;
  std::free(fresh);
  return known;
}

Site *siteOf(const ie_site &loop) {
  Bucket &bucket = buckets[loop.ie_id % bucketCount];
  const uintptr_t list = bucket.load(std::memory_order_acquire);
  Site *site = find(list, loop.ie_id);
  return site || list & closed ? site : create(loop, bucket);
}

Site *firstSite() { return newest; }

void evictIdlePlans(double time) {
  const auto evict = [&](Driver *driver) {
    if (driver && driver->tryLock()) {
      driver->evict(time);
      driver->unlock();
    }
  };
  for (Site *site = newest; site; site = site->next) {
    evict(&site->driver);
    for (const std::atomic<Driver *> &solo : site->soloDrivers)
      evict(solo);
  }
}

} // namespace ie
