// Whether anyone outside a team could use its target while a loop runs: another
// thread, or another process. A team in company updates shared memory only with
// atomics.
#pragma once

namespace ie::company {

/// Notes that this thread has the number `member` in some team. A thread with a
/// number above 0 is OpenMP's own, and idle unless its initial thread is busy.
void introduce(int member);

/// True if a team of `threads` would have members that are not introduced, and
/// a roll call has not already failed to find them.
bool wantsRollCall(int threads);

/// False only if every other thread is OpenMP's own, and no memory is shared.
/// Only the team that has the gate alone may ask. See maySharePages for
/// `afresh`.
bool exists(bool afresh);

/// Before this code is unloaded. All threads count as company from then on.
void stopWatching();

} // namespace ie::company
