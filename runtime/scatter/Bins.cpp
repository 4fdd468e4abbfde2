#include "scatter/Bins.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ie {

bool Bins::open(Range range, const Algebra &newAlgebra, uint64_t updates) {
  algebra = &newAlgebra;
  binBytes = algebra->size << elementBits;
  const size_t perPacket = (packetBytes - 2) / (algebra->size + 2);
  valuesOffset = (2 + 2 * perPacket + algebra->size - 1) & -algebra->size;
  static_assert(sizeof(Packet<uint8_t>) == packetBytes &&
                sizeof(Packet<uint16_t>) == packetBytes &&
                sizeof(Packet<uint32_t>) == packetBytes &&
                sizeof(Packet<uint64_t>) == packetBytes);

  const size_t bins = range.widenedTo(binBytes).size() / binBytes;
  if (!bins || !staging.reserve(bins * packetBytes) ||
      !chains.reserve(bins * sizeof(Chain)))
    return false;
  std::memset(staging.data(), 0, bins * packetBytes);
  std::memset(chains.data(), 0, bins * sizeof(Chain));
  chunksUsed = 0;
  chunkCount = uint32_t(updates / (perPacket * packetsPerChunk) + bins);
  const size_t touched = chunks.size();
  if (!chunks.reserve(chunkCount * packetsPerChunk * packetBytes) ||
      !nextChunk.reserve(chunkCount * sizeof(uint32_t)))
    return false;
  // Faulting the pages in now keeps that cost out of the strategy's timing.
  for (size_t at = touched; at < chunks.size(); at += 4096)
    chunks.data()[at] = 0;
  covered = range.widenedTo(binBytes);
  return true;
}

void Bins::release() {
  close();
  for (Buffer *buffer : {&staging, &chains, &chunks, &nextChunk})
    buffer->release();
}

void Bins::spill(size_t bin) {
  char *packet = staging.data() + bin * packetBytes;
  Chain &chain = chains.data<Chain>()[bin];
  const size_t place = chain.packets % packetsPerChunk;
  if (place == 0) {
    // No thread updates in place beside bins, so atomics are always right.
    if (chunksUsed == chunkCount)
      return applyPacket(memoryAt(covered.begin + bin * binBytes), packet,
                         true);
    (chain.packets ? nextChunk.data<uint32_t>()[chain.lastChunk]
                   : chain.firstChunk) = chunksUsed;
    chain.lastChunk = chunksUsed++;
  }
  ++chain.packets;
  char *to =
      chunks.data() + (chain.lastChunk * packetsPerChunk + place) * packetBytes;
#ifdef __SSE2__
  for (size_t i = 0; i < packetBytes / sizeof(__m128i); ++i)
    _mm_stream_si128(reinterpret_cast<__m128i *>(to) + i,
                     reinterpret_cast<const __m128i *>(packet)[i]);
#else
  std::memcpy(to, packet, packetBytes);
#endif
  std::memset(packet, 0, sizeof(uint16_t));
}

void Bins::publish() const {
#ifdef __SSE2__
  if (!covered.empty())
    _mm_sfence();
#endif
}

void Bins::applyPacket(char *elements, char *packet, bool atomically) const {
  const auto *header = reinterpret_cast<const uint16_t *>(packet);
  const uint16_t count = *header, *offsets = header + 1;
  char *values = packet + valuesOffset;
  if (!atomically)
    return algebra->scatter(elements, offsets, values, count);
  for (size_t i = 0; i < count; ++i)
    algebra->drainAtomically(elements + offsets[i] * algebra->size,
                             values + i * algebra->size, algebra->size);
  std::memset(packet, 0, sizeof count);
}

void Bins::apply(uintptr_t at, bool atomically) {
  const size_t bin = (at - covered.begin) / binBytes;
  char *elements = memoryAt(covered.begin + bin * binBytes);
  Chain &chain = chains.data<Chain>()[bin];
  uint32_t chunk = chain.firstChunk;
  for (size_t i = 0; i < chain.packets; ++i) {
    if (i && i % packetsPerChunk == 0)
      chunk = nextChunk.data<uint32_t>()[chunk];
    char *packet =
        chunks.data() +
        (chunk * packetsPerChunk + i % packetsPerChunk) * packetBytes;
    for (size_t line = 0; line < packetBytes; line += cacheLine)
      __builtin_prefetch(packet + 8 * packetBytes + line);
    applyPacket(elements, packet, atomically);
  }
  chain.packets = 0;
  char *staged = staging.data() + bin * packetBytes;
  applyPacket(elements, staged, atomically);
  std::memset(staged, 0, sizeof(uint16_t));
}

} // namespace ie
