#include "Limits.h"
#include "Environment.h"
#include "Mappings.h"
#include "ProcessFile.h"
#include <climits>
#include <sys/resource.h>

namespace ie {
namespace {

/// The least number in the files called `name`, from a cgroup up to the root.
/// A container sees its own cgroup as the root. See cgroups(7).
size_t leastLimit(const char *mount, const char *group, const char *name) {
  size_t least = SIZE_MAX;
  for (int length = int(std::strlen(group)); length >= 0; --length) {
    if (group[length] && group[length] != '/')
      continue;
    char path[PATH_MAX];
    std::snprintf(path, sizeof path, "%s%.*s/%s", mount, length, group, name);
    forEachLine(path, [&](char *line) {
      if (std::strcmp(line, "max") != 0)
        least = std::min<size_t>(least, std::strtoull(line, nullptr, 10));
    });
  }
  return least;
}

size_t cgroupLimit() {
  size_t least = SIZE_MAX;
  forEachLine("/proc/self/cgroup", [&](char *line) {
    if (const char *group = std::strstr(line, ":memory:"))
      least = std::min(least, leastLimit("/sys/fs/cgroup/memory",
                                         group + std::strlen(":memory:"),
                                         "memory.limit_in_bytes"));
    else if (std::strncmp(line, "0::", 3) == 0)
      for (const char *name : {"memory.max", "memory.high"})
        least = std::min(least, leastLimit("/sys/fs/cgroup", line + 3, name));
  });
  return least;
}

/// As Open MPI, MPICH, MVAPICH, Cray PALS and Slurm tell it.
size_t ranksOnNode() {
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                           "MV2_COMM_WORLD_LOCAL_SIZE", "PMI_LOCAL_SIZE",
                           "SLURM_STEP_TASKS_PER_NODE"})
    if (const char *value = valueOf(name))
      return size_t(std::clamp(std::atol(value), 1L, 1L << 20));
  return 1;
}

size_t resourceLimit(decltype(RLIMIT_AS) resource) {
  rlimit limit = {};
  return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY
             ? SIZE_MAX
             : size_t(limit.rlim_cur);
}

} // namespace

bool countsAddresses() {
  return std::min(resourceLimit(RLIMIT_AS), resourceLimit(RLIMIT_DATA)) !=
         SIZE_MAX;
}

size_t defaultMemoryLimit(size_t held) {
  const auto page = size_t(sysconf(_SC_PAGESIZE));
  static std::atomic<size_t> resident;
  if (!resident)
    resident = std::min(size_t(sysconf(_SC_PHYS_PAGES)) * page, cgroupLimit()) /
               ranksOnNode();
  const Sizes used = currentSizes();
  const auto quarterLeft = [&](size_t limit, size_t pages) {
    const size_t programs = pages * page - std::min(pages * page, held);
    return (limit - std::min(limit, programs)) / 4;
  };
  // Past a resource limit the program's own allocations fail, and those that it
  // has yet to make cannot be known.
  constexpr size_t partsOfHardLimit = 32;
  const size_t addresses = resourceLimit(RLIMIT_AS),
               data = resourceLimit(RLIMIT_DATA);
  return std::min({quarterLeft(resident, used.resident),
                   quarterLeft(addresses, used.all),
                   quarterLeft(data, used.data),
                   std::min(addresses, data) / partsOfHardLimit});
}

} // namespace ie
