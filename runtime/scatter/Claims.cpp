#include "scatter/Claims.h"
#include <atomic>
#include <sys/mman.h>

namespace ie {
namespace {

/// A two-level table over a 48-bit address space. Only the pages that describe
/// a target are ever touched: 2 KiB of them for each MiB.
constexpr unsigned leafBits = 20, rootBits = 48 - blockBits - leafBits;
using Ticket = std::atomic<uint64_t>;
std::atomic<Ticket *> root[size_t(1) << rootBits];

/// Thread t holds ticket `firstTicket + t`. Lower tickets have expired, and the
/// last stands for a shared block.
uint64_t firstTicket = 0, nextTicket = 1;

Ticket *ticketOf(uintptr_t block) {
  if (uint64_t(block) >> (leafBits + rootBits))
    return nullptr;
  std::atomic<Ticket *> &slot = root[block >> leafBits];
  Ticket *leaf = slot.load(std::memory_order_acquire);
  if (!leaf) {
    constexpr size_t bytes = sizeof(Ticket) << leafBits;
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
      return nullptr;
    if (slot.compare_exchange_strong(leaf, static_cast<Ticket *>(memory)))
      leaf = static_cast<Ticket *>(memory);
    else
      munmap(memory, bytes);
  }
  return leaf + (block & ((size_t(1) << leafBits) - 1));
}

} // namespace

void resetClaims(unsigned threads) {
  firstTicket = nextTicket;
  nextTicket += threads + 1;
}

bool claim(uintptr_t block, unsigned thread) {
  Ticket *ticket = ticketOf(block);
  if (!ticket)
    return false;
  const uint64_t mine = firstTicket + thread;
  uint64_t holder = ticket->load(std::memory_order_relaxed);
  return holder == mine ||
         (holder < firstTicket && ticket->compare_exchange_strong(
                                      holder, mine, std::memory_order_relaxed));
}

bool shareBlock(uintptr_t block) {
  return claim(block, unsigned(nextTicket - 1 - firstTicket));
}

Range claimRun(Range wanted, unsigned thread) {
  const Range blocks = wanted.widenedTo(blockBytes);
  Range longest, current = {blocks.begin, blocks.begin};
  for (uintptr_t at = blocks.begin; at < blocks.end; at += blockBytes) {
    current.end = at + blockBytes;
    if (!claim(at >> blockBits, thread))
      current.begin = current.end;
    if (current.size() > longest.size())
      longest = current;
  }
  return longest.within(wanted);
}

} // namespace ie
