// The process-wide gate that every rewritten scatter passes. Loops that update
// atomically share it; a team that updates without atomics has it alone.
#pragma once

#include <sched.h>

namespace ie {

namespace gate {

/// Waits while a team has the gate alone. Called in pairs, by one thread.
void share();
void unshare();

/// Lets loops that run as written go round the gate from now on. That is safe
/// beside a team that minds its company, as theirs would be another thread.
void allowBypass();
bool isBypassed();

/// Fails if anyone is inside.
[[nodiscard]] bool tryExclude();
void unexclude();

/// Marks this thread as one of the team that has the gate, so that a scatter
/// which its loop body reaches does not wait for the team itself.
void setInsideExclusion(bool inside);

} // namespace gate

template <class Condition> void waitUntil(Condition holds) {
  for (unsigned spins = 0; !holds(); ++spins)
    if (spins > 200)
      sched_yield();
}

} // namespace ie
