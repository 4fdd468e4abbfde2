// The process's memory map, as the kernel lists it.
#pragma once

#include "Memory.h"

namespace ie {

/// The memory around `at` that can be read without a fault; empty if the kernel
/// does not say. Asking makes no page resident.
Range readableAround(uintptr_t at);

/// In pages; see proc_pid_statm(5). A new shared mapping adds to `all` and not
/// to `data`, and once touched, to `sharedResident`.
struct Sizes {
  unsigned long all, resident, sharedResident, text, libraries, data;

  bool isLike(const Sizes &other) const {
    return all == other.all && sharedResident == other.sharedResident &&
           data == other.data;
  }
};

/// Zeros if the kernel does not say.
Sizes currentSizes();

/// False if the process has no memory that another can write too. The list is
/// read again if `afresh`, or if the sizes of the process's memory changed.
/// Only the team that has the gate alone may ask.
bool maySharePages(bool afresh);

} // namespace ie
