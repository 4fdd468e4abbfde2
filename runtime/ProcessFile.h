// A file under /proc/self that is asked before every execution, and so kept
// open: finding it costs several times as much as reading it.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ie {

class ProcessFile {
public:
  constexpr explicit ProcessFile(const char *path) : path(path) {}

  /// The descriptor, or -1. Fills `status`, and may change errno. The program
  /// may have closed or reused the last one, or forked.
  int find(struct stat &status) {
    const bool isOurs = descriptor >= 0 && !fstat(descriptor, &status) &&
                        status.st_ino == inode && status.st_dev == device;
    if (isOurs && owner == getpid())
      return descriptor;
    if (isOurs)
      syscall(SYS_close, descriptor);
    // The low numbers are the program's.
    constexpr int lowest = 200;
    const int opened = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    descriptor = int(syscall(SYS_fcntl, opened, F_DUPFD_CLOEXEC, lowest));
    syscall(SYS_close, opened);
    if (fstat(descriptor, &status))
      return -1;
    inode = status.st_ino;
    device = status.st_dev;
    owner = getpid();
    return descriptor;
  }

private:
  const char *path;
  int descriptor = -1;
  ino_t inode = 0;
  dev_t device = 0;
  pid_t owner = 0;
};

} // namespace ie
