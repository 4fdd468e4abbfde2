// Allocation that may fail. Every caller has a way on without the memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace ie {

constexpr size_t cacheLine = 64;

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

/// Fetches `range` in sequence, before random accesses wait for each line in
/// turn.
inline void warm(Range range) {
  for (uintptr_t at = range.begin; at < range.end; at += cacheLine)
    __builtin_prefetch(memoryAt(at), 0, 2);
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

/// Small bookkeeping, which the limit leaves out. No two share a cache line.
template <class T> class Array {
public:
  Array() = default;
  Array(const Array &) = delete;
  Array &operator=(const Array &) = delete;
  ~Array() { clear(); }

  /// Replaces the contents with `wanted` new objects.
  [[nodiscard]] bool create(size_t wanted) {
    clear();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    const size_t lines = wanted * sizeof(T) / cacheLine + 1;
    items = static_cast<T *>(aligned_alloc(cacheLine, lines * cacheLine));
    for (; items && count < wanted; ++count)
      new (items + count) T();
    return items;
  }
  void clear() {
    while (count)
      items[--count].~T();
    std::free(std::exchange(items, nullptr));
  }

  size_t size() const { return count; }
  T &operator[](size_t index) const { return items[index]; }
  T *begin() const { return items; }
  T *end() const { return items + count; }

private:
  T *items = nullptr;
  size_t count = 0;
};

/// One object that is never destroyed, or null.
template <class T> T *createForever() {
  void *memory =
      aligned_alloc(cacheLine, (sizeof(T) / cacheLine + 1) * cacheLine);
  return memory ? new (memory) T() : nullptr;
}

} // namespace ie
