#include "Memory.h"
#include "Limits.h"
#include "ProcessFile.h"
#include "Settings.h"
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace ie {
namespace {

constexpr size_t page = 4096;
/// From this size on, memory is mapped, so that releasing it gives it back.
constexpr size_t mappedFrom = size_t(64) << 10;

Account process, unassigned;
thread_local Account *charged = &unassigned;

void notePeak(Account &account, size_t held) {
  size_t peak = account.peak;
  while (peak < held && !account.peak.compare_exchange_weak(peak, held)) {
  }
}

size_t limitFor(size_t wanted) {
  if (settings().memoryLimit)
    return *settings().memoryLimit;
  // The default follows the program's own size, which takes a while to ask.
  constexpr size_t alwaysAllowed = size_t(256) << 10;
  if (process.held + wanted <= alwaysAllowed)
    return alwaysAllowed;
  constexpr size_t bytesBetweenAsking = size_t(1) << 20;
  static std::atomic<size_t> limit, sinceAsked{bytesBetweenAsking};
  if ((sinceAsked += wanted) >= bytesBetweenAsking) {
    limit = defaultMemoryLimit(process.held);
    sinceAsked = 0;
  }
  return limit;
}

/// A thread's first `malloc` may reserve 64 MiB of addresses for its arena.
bool avoidsMalloc() {
  enum : char { Unknown, No, Yes };
  static std::atomic<char> answer;
  if (char unknown = Unknown; answer == Unknown)
    answer.compare_exchange_strong(unknown, countsAddresses() ? Yes : No);
  return answer == Yes;
}

/// A running mean, by bytes. It starts from what a virtual machine may take.
std::atomic<float> secondsPerFreshByte{1e-9F};

long secondLevelBytes() {
#ifdef _SC_LEVEL2_CACHE_SIZE
  return sysconf(_SC_LEVEL2_CACHE_SIZE);
#else // As in musl.
  long kibibytes = 0;
  forEachLine("/sys/devices/system/cpu/cpu0/cache/index2/size",
              [&](const char *line) { kibibytes = std::atol(line); });
  return kibibytes << 10;
#endif
}

size_t capacityFor(size_t bytes) {
  const size_t unit = bytes >= hugePage     ? hugePage
                      : bytes >= mappedFrom ? page
                                            : cacheLine;
  return (bytes + unit - 1) & -unit;
}

/// Maps `bytes`, moving the old mapping into them if there is one.
void *map(void *old, size_t oldBytes, size_t bytes) {
  void *memory = old ? mremap(old, oldBytes, bytes, MREMAP_MAYMOVE)
                     : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return nullptr;
  if (bytes >= hugePage)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

} // namespace

void *allocate(size_t bytes) {
  bytes = (std::max<size_t>(bytes, 1) + cacheLine - 1) & -cacheLine;
  return avoidsMalloc() ? map(nullptr, 0, bytes)
                        : aligned_alloc(cacheLine, bytes);
}

void deallocate(void *memory, size_t bytes) {
  if (memory && avoidsMalloc())
    munmap(memory, std::max<size_t>(bytes, 1));
  else
    std::free(memory);
}

void noteFirstTouch(size_t bytes, double seconds) {
  constexpr double bytesRemembered = 2 << 20;
  secondsPerFreshByte =
      float((secondsPerFreshByte * bytesRemembered + seconds) /
            (bytesRemembered + double(bytes)));
}

double secondsToTouch(size_t bytes) {
  return double(bytes) * secondsPerFreshByte;
}

void chargeTo(Account &account) { charged = &account; }

bool Buffer::charge(size_t bytes) {
  const size_t limit = limitFor(bytes);
  size_t before = process.held;
  do {
    if (bytes > limit - std::min(limit, before))
      return false;
  } while (!process.held.compare_exchange_weak(before, before + bytes));
  if (!memory)
    account = charged;
  notePeak(process, before + bytes);
  notePeak(*account, account->held += bytes);
  return true;
}

void Buffer::refund(size_t bytes) {
  process.held -= bytes;
  account->held -= bytes;
}

bool Buffer::reserve(size_t bytes) {
  if (bytes <= capacity)
    return true;
  const size_t wanted = capacityFor(bytes);
  if (wanted < bytes || !charge(wanted - capacity))
    return false;
  const bool wasMapped = capacity >= mappedFrom;
  void *larger = wanted >= mappedFrom
                     ? map(wasMapped ? memory : nullptr, capacity, wanted)
                     : allocate(wanted);
  if (!larger) {
    refund(wanted - capacity);
    return false;
  }
  if (memory && !wasMapped) {
    std::memcpy(larger, memory, capacity);
    deallocate(memory, capacity);
  }
  memory = larger;
  capacity = wanted;
  return true;
}

bool Buffer::reserveZeros(size_t bytes) {
  release();
  if (!reserve(bytes))
    return false;
  if (memory && capacity < mappedFrom)
    std::memset(memory, 0, capacity);
  return true;
}

void Buffer::trim(size_t bytes) {
  const size_t wanted = capacityFor(std::max(bytes, mappedFrom));
  if (wanted < capacity && munmap(data() + wanted, capacity - wanted) == 0) {
    refund(capacity - wanted);
    capacity = wanted;
  }
}

void Buffer::release() {
  if (!memory)
    return;
  if (capacity >= mappedFrom)
    munmap(memory, capacity);
  else
    deallocate(memory, capacity);
  refund(std::exchange(capacity, 0));
  memory = nullptr;
}

size_t peakBufferBytes() { return process.peak; }

size_t coreCacheBytes() {
  if (erratic::isOn)
    return erratic::cacheBytes;
  // Asking may trap into a hypervisor, so ask once.
  static std::atomic<size_t> known;
  if (!known)
    known = size_t(std::max(secondLevelBytes(), 512L << 10));
  return known;
}

} // namespace ie
