// Stands between the runtime and the system, by the linker's --wrap.
// FAIL_ONE_IN=N fails about one allocation in N, and so all of them for 1.
// SYSTEM_ROOT=DIR stands for / where the runtime looks for cgroups.
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

static bool fails() {
  static std::atomic<unsigned long> calls;
  const char *period = std::getenv("FAIL_ONE_IN");
  if (!period)
    return false;
  // Relaxed, or the count would order threads and hide their races.
  const unsigned long call = calls.fetch_add(1, std::memory_order_relaxed) + 1;
  if ((call * call * 0x9e3779b97f4a7c15U >> 33) % std::atol(period))
    return false;
  errno = ENOMEM;
  return true;
}

extern "C" {
decltype(aligned_alloc) __real_aligned_alloc;
decltype(mmap) __real_mmap;
decltype(openat) __real_openat;
decltype(sysconf) __real_sysconf;

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return fails() ? nullptr : __real_aligned_alloc(alignment, bytes);
}

void *__wrap_mmap(void *at, size_t bytes, int access, int flags, int file,
                  off_t offset) {
  return fails() ? MAP_FAILED
                 : __real_mmap(at, bytes, access, flags, file, offset);
}

int __wrap_openat(int folder, const char *path, int flags) {
  const char *root = std::getenv("SYSTEM_ROOT");
  return __real_openat(folder,
                       root && std::strstr(path, "cgroup")
                           ? (root + std::string(path)).c_str()
                           : path,
                       flags);
}

/// Always moves, and by calls that the sanitizers know.
void *__wrap_mremap(void *old, size_t oldBytes, size_t bytes, int) {
  void *moved = __wrap_mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (moved != MAP_FAILED) {
    std::memcpy(moved, old, std::min(oldBytes, bytes));
    munmap(old, oldBytes);
  }
  return moved;
}

/// A small cache, which small arrays exceed on every machine. The sanitizers
/// call this too, before they are ready.
[[clang::disable_sanitizer_instrumentation]] long __wrap_sysconf(int name) {
  return name == _SC_LEVEL2_CACHE_SIZE ? 0 : __real_sysconf(name);
}
}
