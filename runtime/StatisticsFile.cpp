#include "StatisticsFile.h"
#include "Environment.h"
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <initializer_list>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ie {
namespace {

char startingDirectory[PATH_MAX];

[[gnu::constructor(101)]] void noteDirectory() {
  const int programsErrno = errno;
  syscall(SYS_getcwd, startingDirectory, sizeof startingDirectory);
  errno = programsErrno;
}

/// As Open MPI, PMIx, MPICH, Cray PALS and Slurm tell it.
const char *mpiRank() {
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                           "PMI_ID", "PALS_RANKID", "SLURM_PROCID"})
    if (const char *value = valueOf(name);
        value && !value[std::strspn(value, "0123456789")])
      return value;
  return "0";
}

bool expand(const char *pattern, char (&path)[PATH_MAX]) {
  size_t length = 0;
  const auto add = [&](const char *format, auto part) {
    if (length < PATH_MAX)
      length +=
          size_t(std::snprintf(path + length, PATH_MAX - length, format, part));
  };
  if (*pattern != '/' && *startingDirectory == '/')
    add("%s/", startingDirectory);
  for (; *pattern; ++pattern) {
    if (*pattern != '%' || (pattern[1] != 'p' && pattern[1] != 'r'))
      add("%c", *pattern);
    else if (*++pattern == 'p')
      add("%d", getpid());
    else
      add("%s", mpiRank());
  }
  errno = ENAMETOOLONG;
  return length < PATH_MAX;
}

bool writeFile(const char *path, bool replaces, bool (*write)(FILE *)) {
  struct stat status;
  const bool exists = !fstatat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW);
  if (exists && !replaces)
    return true;
  const bool isRegular = !exists || S_ISREG(status.st_mode);
  char partial[PATH_MAX + 32];
  std::snprintf(partial, sizeof partial, "%s.%d.tmp", path, getpid());
  FILE *out = isRegular ? std::fopen(partial, "wx") : std::fopen(path, "w");
  if (!out)
    return false;
  const bool isWhole = write(out);
  if (std::fclose(out) == 0 && isWhole &&
      (!isRegular || !rename(partial, path)))
    return true;
  const int cause = errno;
  if (isRegular)
    std::remove(partial);
  errno = cause;
  return false;
}

} // namespace

void writeStatisticsFile(const char *pattern, bool replaces,
                         bool (*write)(FILE *)) {
  char path[PATH_MAX];
  if (!expand(pattern, path) || !writeFile(path, replaces, write))
    std::fprintf(stderr, "ie: warning: cannot write statistics to %s: %s\n",
                 path, std::strerror(errno));
}

} // namespace ie
