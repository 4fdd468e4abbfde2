#include "Mappings.h"
#include "ProcessFile.h"
#include <cerrno>

namespace ie {
namespace {

ProcessFile sizes("/proc/self/statm");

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

Sizes parseSizes(char *text) {
  Sizes sizes = {};
  for (unsigned long *size :
       {&sizes.all, &sizes.resident, &sizes.sharedResident, &sizes.text,
        &sizes.libraries, &sizes.data})
    *size = std::strtoul(text, &text, 10);
  return sizes;
}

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

Sizes currentSizes() {
  Sizes sizes = {};
  forEachLine("/proc/self/statm",
              [&](char *line) { sizes = parseSizes(line); });
  return sizes;
}

bool maySharePages(bool afresh) {
  static Sizes whenAllWasPrivate;
  struct stat status;
  char text[256] = {};
  const int programsErrno = errno;
  const bool isRead = pread(sizes.find(status), text, sizeof text - 1, 0) > 0;
  errno = programsErrno;
  if (!isRead)
    return true;
  const Sizes now = parseSizes(text);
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
