#include "Site.h"
#include <cstring>

namespace ie {
namespace {

constexpr size_t bucketCount = 1024;
std::atomic<Site *> buckets[bucketCount], newest;

Site *find(Site *site, uint64_t id) {
  while (site && site->id != id)
    site = site->nextInBucket;
  return site;
}

[[gnu::noinline]] Site *create(const ie_site &loop,
                               std::atomic<Site *> &bucket) {
  Site *site = createForever<Site>();
  char *file = strdup(loop.file), *function = strdup(loop.function);
  Site *winner = nullptr;
  if (site && file && function) {
    site->id = loop.id;
    site->file = file;
    site->function = function;
    site->line = loop.line;
    site->targets = loop.targets;
    site->sources = loop.sources;
    site->nextInBucket = bucket;
    while (!(winner = find(site->nextInBucket, loop.id))) {
      if (bucket.compare_exchange_weak(site->nextInBucket, site)) {
        site->next = newest;
        while (!newest.compare_exchange_weak(site->next, site)) {
        }
        return site;
      }
    }
  }
  std::free(site);
  std::free(file);
  std::free(function);
  return winner;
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
  std::atomic<Site *> &bucket = buckets[loop.id % bucketCount];
  Site *site = find(bucket.load(std::memory_order_acquire), loop.id);
  return site ? site : create(loop, bucket);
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
