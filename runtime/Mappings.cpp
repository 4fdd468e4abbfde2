#include "Mappings.h"
#include "ProcessFile.h"
#include <cerrno>

namespace ie {
namespace {

/// Visits the start of each line of a file in /proc, as a C string. It needs no
/// allocation, and keeps errno. False if the file could not be read.
template <class Visit> bool forEachLine(const char *path, Visit visit) {
  const int programsErrno = errno,
            file = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  char text[4096], line[128];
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

struct Mapping {
  Range range;
  bool isReadable, isWritable, isShared;
};

/// A line is `begin-end rwxs ...`; see proc_pid_maps(5).
template <class Visit> bool forEachMapping(Visit visit) {
  return forEachLine("/proc/self/maps", [&](char *line) {
    const uintptr_t begin = std::strtoul(line, &line, 16);
    const uintptr_t end = std::strtoul(line + 1, &line, 16);
    visit(
        Mapping{{begin, end}, line[1] == 'r', line[2] == 'w', line[4] == 's'});
  });
}

/// In pages; see proc_pid_statm(5). A new shared mapping adds to `all` and not
/// to `data`, and once touched, to `sharedResident`.
struct Sizes {
  unsigned long all, resident, sharedResident, text, libraries, data;

  bool isLike(const Sizes &other) const {
    return all == other.all && sharedResident == other.sharedResident &&
           data == other.data;
  }
};

} // namespace

Range readableAround(uintptr_t at) {
  Range found, run;
  // A mapped file may end before its mapping does, so only memory such as the
  // heap runs on into its neighbour.
  bool runsOn = false;
  const bool isListed = forEachMapping([&](const Mapping &mapping) {
    if (!mapping.isReadable)
      return;
    run = {runsOn && run.end == mapping.range.begin ? run.begin
                                                    : mapping.range.begin,
           mapping.range.end};
    runsOn = mapping.isWritable && !mapping.isShared;
    if (run.contains(at))
      found = run;
  });
  return isListed ? found : Range();
}

bool maySharePages(bool afresh) {
  static Sizes whenAllWasPrivate;
  static ProcessFile sizes("/proc/self/statm");
  struct stat status;
  char text[256] = {}, *next = text;
  const int programsErrno = errno;
  const bool isRead = pread(sizes.find(status), text, sizeof text - 1, 0) > 0;
  errno = programsErrno;
  if (!isRead)
    return true;
  Sizes now = {};
  for (unsigned long *size : {&now.all, &now.resident, &now.sharedResident,
                              &now.text, &now.libraries, &now.data})
    *size = std::strtoul(next, &next, 10);
  if (!afresh && now.isLike(whenAllWasPrivate))
    return false;
  bool shares = false, sharesWritably = false;
  if (!forEachMapping([&](const Mapping &mapping) {
        shares |= mapping.isShared;
        sharesWritably |= mapping.isShared && mapping.isWritable;
      }))
    return true;
  // No size changes when a shared mapping becomes writable.
  whenAllWasPrivate = shares ? Sizes() : now;
  return sharesWritably;
}

} // namespace ie
