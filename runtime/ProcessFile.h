// Reading the files in which the kernel describes the process.
#pragma once

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace ie {

/// Visits the start of each line of a file of the kernel's, as a C string. It
/// needs no allocation, and keeps errno. False if the file could not be read.
template <class Visit> bool forEachLine(const char *path, Visit visit) {
  const int programsErrno = errno,
            file = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  char text[4096], line[512];
  size_t length = 0;
  ssize_t count = -1;
  off_t offset = 0;
  while (file >= 0 && (count = pread(file, text, sizeof text, offset)) > 0) {
    offset += count;
    for (ssize_t i = 0; i < count; ++i) {
      if (text[i] == '\n') {
        line[std::exchange(length, 0)] = 0;
        visit(line);
      } else if (length + 1 < sizeof line) {
        line[length++] = text[i];
      }
    }
  }
  if (file >= 0)
    syscall(SYS_close, file);
  errno = programsErrno;
  return count == 0;
}

/// A file under /proc/self that is asked before every execution, and so kept
/// open: finding it costs several times as much as reading it.
class ProcessFile {
public:
  constexpr explicit ProcessFile(const char *path) : path(path) {}
  ProcessFile(const ProcessFile &) = delete;
  ProcessFile &operator=(const ProcessFile &) = delete;
  /// It may still be asked afterwards, by a loop in a later destructor.
  ~ProcessFile() {
    if (struct stat status; isOpen(status))
      syscall(SYS_close, descriptor);
  }

  /// The descriptor, or -1. Fills `status`, and may change errno. The program
  /// may have closed or reused the last one, or forked.
  int find(struct stat &status) {
    const bool isOurs = isOpen(status);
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
  bool isOpen(struct stat &status) const {
    return descriptor >= 0 && !fstat(descriptor, &status) &&
           status.st_ino == inode && status.st_dev == device;
  }

  const char *path;
  int descriptor = -1;
  ino_t inode = 0;
  dev_t device = 0;
  pid_t owner = 0;
};

} // namespace ie
