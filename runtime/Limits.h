// How much memory ie may hold, where IE_MEMORY_LIMIT does not say.
#pragma once

#include <cstddef>

namespace ie {

/// A part of what the machine, the cgroups and the resource limits leave to
/// this process, which holds `held` bytes of it already. It reads /proc, so is
/// for large allocations.
size_t defaultMemoryLimit(size_t held);

/// True if the process's address space is limited.
bool countsAddresses();

} // namespace ie
