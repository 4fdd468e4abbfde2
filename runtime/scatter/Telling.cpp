// Target: telling a trace of the updates.

#include "scatter/Target.h"

namespace ie {

void Target::hideWindow() {
  hidden = window();
  ie_head.ie_bytes = 0;
  watchAlso(hidden);
}

void Target::tellTo(Trace *listener) {
  trace = listener;
  told = ie_queue;
  if (!trace && !hidden.empty())
    ie_head.ie_bytes = hidden.size();
}

/// Applies those that are for the hidden window, and gives the first other.
ie_queued *Target::sendToWindow(ie_queued *first, ie_queued *last) {
  ie_queued *others = first;
  for (ie_queued *entry = first; entry != last; ++entry) {
    if (hidden.contains(entry->ie_at)) {
      const ie_queued moved = {entry->ie_at + ie_head.ie_image - hidden.begin,
                               entry->ie_value};
      __builtin_prefetch(memoryAt(moved.ie_at), 1, 2);
      if (entry != others)
        *entry = *others;
      *others++ = moved;
    }
  }
  algebra->applyQueued(first, size_t(others - first));
  return others;
}

} // namespace ie
