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

template <class T> T *createOnce(std::atomic<T *> &slot) {
  T *known = slot.load(std::memory_order_acquire);
  if (known)
    return known;
  T *fresh = create<T>();
  if (!fresh || slot.compare_exchange_strong(known, fresh))
    return fresh;
  destroy(fresh);
  return known;
}

[[gnu::noinline]] Site *createSite(const ie_site &loop, Bucket &bucket) {
  const double began = now();
  // The names follow the site, in one allocation.
  const size_t fileBytes = std::strlen(loop.ie_file) + 1,
               functionBytes = std::strlen(loop.ie_function) + 1,
               bytes = sizeof(Site) + fileBytes + functionBytes;
  char *const memory = static_cast<char *>(allocate(bytes));
  Site *winner = nullptr;
  if (memory) {
    Site *const site = new (memory) Site();
    char *const file = memory + sizeof(Site), *const function =
                                                  file + fileBytes;
    std::memcpy(file, loop.ie_file, fileBytes);
    std::memcpy(function, loop.ie_function, functionBytes);
    site->id = loop.ie_id;
    site->file = file;
    site->function = function;
    site->line = loop.ie_line;
    site->targets = loop.ie_targets;
    site->sources = loop.ie_sources;
    site->isRemote = loop.ie_traits & IE_REMOTE;
    site->isExcluded = settings().excludes(file, loop.ie_line);
    uintptr_t list = bucket;
    while (!(winner = find(list, loop.ie_id)) && !(list & closed)) {
      site->nextInBucket = memoryAt<Site>(list);
      if (bucket.compare_exchange_weak(list, addressOf(site))) {
        site->next = newest;
        while (!newest.compare_exchange_weak(site->next, site)) {
        }
        processLedger.enter(0, began - now());
        return site;
      }
    }
  } else {
    winner = find(bucket.fetch_or(closed), loop.ie_id);
  }
  deallocate(memory, bytes);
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

Driver *Site::soloDriver(unsigned thread) {
  SoloDrivers *drivers =
      thread < mostSoloThreads ? createOnce(soloDrivers) : nullptr;
  return drivers ? createOnce(drivers->byThread[thread]) : nullptr;
}

Site *siteOf(const ie_site &loop) {
  Bucket &bucket = buckets[loop.ie_id % bucketCount];
  const uintptr_t list = bucket.load(std::memory_order_acquire);
  Site *site = find(list, loop.ie_id);
  return site || list & closed ? site : createSite(loop, bucket);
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
    if (const Site::SoloDrivers *solos = site->soloDrivers)
      for (Driver *solo : solos->byThread)
        evict(solo);
  }
}

} // namespace ie
