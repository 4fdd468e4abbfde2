// Updates sorted by cache-sized part of the target, to be applied part by part.
#ifndef IE_RUNTIME_SCATTER_BINS_H
#define IE_RUNTIME_SCATTER_BINS_H

#include "Memory.h"
#include "scatter/Algebra.h"
#include <cstring>

namespace ie {

class Bins {
public:
  /// A bin has 2^16 elements, and starts at a multiple of its size.
  static constexpr unsigned elementBits = 16;
  static constexpr size_t largestBinBytes = sizeof(uint64_t) << elementBits;

  /// Empties the bins and lays them over `range`, with room for `updates`.
  [[nodiscard]] bool open(Range range, const Algebra &algebra,
                          uint64_t updates);
  void close() { covered = {}; }
  void release();
  bool hasMemory() const { return chunks.size(); }
  Range range() const { return covered; }

  /// `at` must be in range().
  template <class Bits> void append(uintptr_t at, Bits value) {
    const size_t element = (at - covered.begin) / sizeof(Bits);
    Packet<Bits> &packet = staging.data<Packet<Bits>>()[element >> elementBits];
    if (__builtin_expect(packet.count == packet.capacity, 0))
      spill(element >> elementBits);
    const unsigned index = packet.count++;
    packet.offsets[index] = uint16_t(element);
    packet.values[index] = value;
  }

  /// Makes what was appended visible to the threads that will apply it.
  void publish() const;
  /// Applies and empties the bin that holds `at`.
  void apply(uintptr_t at, bool atomically);

private:
  /// Updates gather in one packet for each bin, which stays in the cache. A
  /// full one is written past the cache, to the end of its bin's chain of
  /// chunks.
  static constexpr size_t packetBytes = 256, packetsPerChunk = 64;
  template <class Bits> struct alignas(cacheLine) Packet {
    static constexpr unsigned capacity = (packetBytes - 2) / (sizeof(Bits) + 2);
    uint16_t count;
    uint16_t offsets[capacity];
    Bits values[capacity];
  };
  struct Chain {
    uint32_t firstChunk, lastChunk;
    size_t packets;
  };

  void spill(size_t bin);
  void applyPacket(char *elements, char *packet, bool atomically) const;

  const Algebra *algebra = nullptr;
  Range covered;
  size_t binBytes = 0, valuesOffset = 0;
  Buffer staging, chains, chunks, nextChunk;
  uint32_t chunkCount = 0, chunksUsed = 0;
};

} // namespace ie

#endif
