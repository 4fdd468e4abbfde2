// Allocation that may fail. Every caller has a way on without the memory.
#pragma once

#include "Clock.h"
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace ie {

constexpr size_t cacheLine = 64, hugePage = size_t(2) << 20;

/// A half-open range of addresses.
struct Range {
  uintptr_t begin = 0, end = 0;

  bool empty() const { return end <= begin; }
  size_t size() const { return empty() ? 0 : end - begin; }
  bool contains(uintptr_t at) const { return begin <= at && at < end; }
  Range shifted(uintptr_t by) const {
    return empty() ? Range() : Range{begin + by, end + by};
  }
  Range within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  Range joined(Range other) const {
    if (empty() || other.empty())
      return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  /// `unit` is a power of two.
  Range widenedTo(size_t unit) const {
    return empty() ? Range() : Range{begin & -unit, (end + unit - 1) & -unit};
  }
};

/// The program's memory at an address that the runtime computed.
template <class T = char> T *memoryAt(uintptr_t address) {
  return reinterpret_cast<T *>(address); // NOLINT(performance-no-int-to-ptr)
}
inline uintptr_t addressOf(const volatile void *memory) {
  return reinterpret_cast<uintptr_t>(memory);
}

/// The empty `asm` is a side effect. GCC drops the call of a function that has
/// none but prefetches.
template <int writes = 0, int locality = 3> void prefetch(uintptr_t at) {
  __builtin_prefetch(memoryAt(at), writes, locality);
  __asm__ volatile("");
}

/// Fetches `range` in sequence, before random accesses wait for each line in
/// turn.
inline void warm(Range range) {
  for (uintptr_t at = range.begin; at < range.end; at += cacheLine)
    prefetch<0, 2>(at);
}

template <class T> T unaligned(const void *memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

/// Calls `visit` with a value of the unsigned type that has `bytes` bytes.
template <class Visit> void withBits(size_t bytes, Visit visit) {
  switch (bytes) {
  case 1:
    return visit(uint8_t());
  case 2:
    return visit(uint16_t());
  case 4:
    return visit(uint32_t());
  default:
    return visit(uint64_t());
  }
}

/// Bytes held, for one loop or for the process.
struct Account {
  std::atomic<size_t> held, peak;
};

/// Buffers that this thread allocates from now on are charged to `account`.
void chargeTo(Account &account);

/// Plans and buffers. They count against IE_MEMORY_LIMIT, lie on huge pages if
/// large, and are first touched by whoever fills them.
class Buffer {
public:
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { release(); }

  /// Makes room for at least `bytes`, keeping the contents.
  [[nodiscard]] bool reserve(size_t bytes);
  /// The same, but the contents become zeros.
  [[nodiscard]] bool reserveZeros(size_t bytes);
  /// Gives back what lies beyond `bytes`, where that is worth a system call.
  void trim(size_t bytes);
  void release();
  void swap(Buffer &other) {
    std::swap(memory, other.memory);
    std::swap(capacity, other.capacity);
    std::swap(account, other.account);
  }

  template <class T = char> T *data() const { return static_cast<T *>(memory); }
  size_t size() const { return capacity; }

private:
  [[nodiscard]] bool charge(size_t bytes);
  void refund(size_t bytes);

  void *memory = nullptr;
  size_t capacity = 0;
  Account *account = nullptr;
};

/// The most that all Buffers have held at once.
size_t peakBufferBytes();

/// The size of one core's cache.
size_t coreCacheBytes();

/// Reports how long new memory took to fault in and fill.
void noteFirstTouch(size_t bytes, double seconds);
/// What more will take, by those reports.
double secondsToTouch(size_t bytes);

/// Calls `touch(at, count)` on the bytes from `from` up to `to`, until the
/// clock passes `deadline`. Gives how far it got.
template <class Touch>
size_t touchUntil(double deadline, size_t from, size_t to, bool isNew,
                  Touch touch) {
  constexpr size_t step = size_t(1) << 20;
  const double started = now();
  double time = started;
  size_t at = from;
  for (; at < to && time < deadline; time = now()) {
    const size_t count = std::min(step, to - at);
    touch(std::exchange(at, at + count), count);
  }
  if (isNew)
    noteFirstTouch(at - from, time - started);
  return at;
}

/// Small bookkeeping, which the limit leaves out. No two share a cache line.
/// Null if there is no memory.
void *allocate(size_t bytes);
void deallocate(void *memory, size_t bytes);

template <class T> T *create() {
  void *memory = allocate(sizeof(T));
  return memory ? new (memory) T() : nullptr;
}
template <class T> void destroy(T *object) {
  if (object)
    object->~T();
  deallocate(object, sizeof(T));
}

template <class T> class Array {
public:
  Array() = default;
  Array(const Array &) = delete;
  Array &operator=(const Array &) = delete;
  ~Array() { clear(); }

  /// Replaces the contents with `wanted` new objects.
  [[nodiscard]] bool create(size_t wanted) {
    clear();
    items = static_cast<T *>(allocate(bytesFor(wanted)));
    for (; items && capacity < wanted; ++capacity)
      new (items + capacity) T();
    count = capacity;
    return items;
  }
  /// The same if there are too few. Otherwise those beyond stay, out of sight.
  [[nodiscard]] bool reuse(size_t wanted) {
    count = std::min(wanted, capacity);
    return count == wanted || create(wanted);
  }
  void showAll() { count = capacity; }
  void clear() {
    for (count = capacity; count;)
      items[--count].~T();
    deallocate(std::exchange(items, nullptr),
               bytesFor(std::exchange(capacity, 0)));
  }

  size_t size() const { return count; }
  T &operator[](size_t index) const { return items[index]; }
  T *begin() const { return items; }
  T *end() const { return items + count; }

private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
  static size_t bytesFor(size_t objects) { return objects * sizeof(T); }

  T *items = nullptr;
  size_t count = 0, capacity = 0;
};

} // namespace ie
