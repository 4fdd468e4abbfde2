// Who may update a block in place. Threads claim blocks anew in each execution,
// by address, so ownership holds whatever the plan says and however targets
// overlap. Only the team that has the gate alone may call these.
#pragma once

#include "Memory.h"

namespace ie {

constexpr unsigned blockBits = 12;
constexpr size_t blockBytes = size_t(1) << blockBits;

/// Frees every block, for a team of at most `threads`.
void resetClaims(unsigned threads);

/// True if the block is this thread's, now or already.
bool claim(uintptr_t block, unsigned thread);

/// Leaves the block to atomics and copies. False if some thread has claimed it.
bool shareBlock(uintptr_t block);

/// Claims what it can of `wanted`, and gives the longest part that it got.
Range claimRun(Range wanted, unsigned thread);

} // namespace ie
