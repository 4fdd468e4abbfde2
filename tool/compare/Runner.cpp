#include "compare/Runner.h"
#include "base/Paths.h"
#include "report/Comparison.h"
#include "wrap/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace ie {
namespace {

double now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

void signalChildren(int signal) {
  const std::string parent = formatv("\nPPid:\t{0}\n", getpid());
  std::error_code error;
  for (sys::fs::directory_iterator entry("/proc", error), end;
       !error && entry != end; entry.increment(error)) {
    pid_t process = 0;
    if (!to_integer(sys::path::filename(entry->path()), process))
      continue;
    const auto status =
        MemoryBuffer::getFileAsStream(entry->path() + "/status");
    if (status && (*status)->getBuffer().contains(parent))
      kill(process, signal);
  }
}

/// Orphans become this process's children, whatever group they have joined. A
/// launcher gets time to end its ranks on other hosts, and to tidy up.
void endDescendants(pid_t group) {
  constexpr double patientSeconds = 2;
  constexpr useconds_t pause = 10000;
  const double deadline = now() + patientSeconds;
  kill(-group, SIGTERM);
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended)
      continue;
    if (const bool isLate = now() > deadline; isLate || kill(-group, 0))
      signalChildren(isLate ? SIGKILL : SIGTERM);
    usleep(pause);
  }
}

/// The last lines of what a failed run printed.
std::string endOf(const Run &run) {
  constexpr size_t mostBytes = 600;
  const std::string errors = textOf(run.errors),
                    text = errors.empty() ? textOf(run.output) : errors;
  std::string shown;
  for (const StringRef line :
       split(StringRef(text).rtrim().take_back(mostBytes), '\n'))
    if (!line.empty())
      shown += "\n  " + printable(line);
  return shown;
}

Error readRanks(const std::string &directory, Run &run) {
  std::vector<std::string> files;
  if (Error error = jsonFilesIn(directory).moveInto(files))
    return error;
  for (const std::string &file : files) {
    auto sites = readStatistics(file);
    if (!sites)
      return sites.takeError();
    append_range(run.ranks[sys::path::filename(file).split('-').first.str()],
                 *sites);
  }
  return Error::success();
}

} // namespace

Runner::Runner(Words command, double timeoutSeconds)
    : command(std::move(command)), timeoutSeconds(timeoutSeconds) {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGCHLD})
    sigaddset(&watched, signal);
  if (struct sigaction hangUp = {};
      !sigaction(SIGHUP, nullptr, &hangUp) && hangUp.sa_handler != SIG_IGN)
    sigaddset(&watched, SIGHUP);
  sigprocmask(SIG_BLOCK, &watched, &before);
  signals = signalfd(-1, &watched, SFD_CLOEXEC);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Runner::~Runner() {
  if (!directory.empty())
    (void)sys::fs::remove_directories(directory);
  if (interruption) {
    std::signal(interruption, SIG_DFL);
    raise(interruption);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

void Runner::become(const Settings &settings, const Run &run, int input,
                    int failures) const {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  for (const auto &[name, value] : settings)
    value.empty() ? unsetenv(name.c_str())
                  : setenv(name.c_str(), value.c_str(), 1);
  std::vector<char *> words = argumentVector(command);
  const auto redirect = [](const std::string &file, int stream) {
    return dup2(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                     0600),
                stream) >= 0;
  };
  if (dup2(input, STDIN_FILENO) >= 0 && redirect(run.output, STDOUT_FILENO) &&
      redirect(run.errors, STDERR_FILENO))
    execvp(words[0], words.data());
  const int cause = errno;
  _exit(write(failures, &cause, sizeof cause) < 0 ? 126 : 127);
}

Error Runner::await(pid_t child, Run &run) {
  const double started = now();
  int status = 0;
  rusage usage = {};
  while (wait4(child, &status, WNOHANG, &usage) == 0) {
    constexpr double longestWait = 1000;
    const double left = timeoutSeconds - (now() - started);
    if (left <= 0)
      return createStringError("timed out: it was still running after " +
                               duration(timeoutSeconds));
    pollfd events[] = {{signals, POLLIN, 0}, input.awaited()};
    poll(events, std::size(events),
         int(std::min(left, longestWait) * 1000) + 1);
    if (signalfd_siginfo signal; events[0].revents &&
                                 read(signals, &signal, sizeof signal) > 0 &&
                                 signal.ssi_signo != SIGCHLD) {
      interruption = int(signal.ssi_signo);
      return createStringError("was interrupted");
    }
    if (events[1].revents)
      input.advance();
  }
  run.seconds = now() - started;
  run.peakBytes = uint64_t(usage.ru_maxrss) << 10;
  if (WIFSIGNALED(status))
    return createStringError(formatv("failed: signal {0} ({1}) ended it",
                                     WTERMSIG(status),
                                     strsignal(WTERMSIG(status))) +
                             endOf(run));
  if (status)
    return createStringError("failed with exit status " +
                             Twine(WEXITSTATUS(status)) + endOf(run));
  return Error::success();
}

Expected<Run> Runner::run(Settings settings) {
  if (SmallString<128> made; directory.empty()) {
    if (const auto error = sys::fs::createUniqueDirectory("ie-compare", made))
      return createStringError("has no temporary directory: " +
                               error.message());
    directory = absolutePath(currentDirectory(), made);
  }
  // Each run gets the same name, in case that the program prints it.
  const std::string statistics = directory + "/statistics",
                    name = directory + "/" + utostr(++runs);
  Run run = {0, 0, name + ".out", name + ".err", {}};
  settings["IE_STATS"] = statistics + "/%r-%p.json";
  (void)sys::fs::remove_directories(statistics);
  (void)sys::fs::create_directory(statistics);

  int failures[2] = {-1, -1};
  const int reading = input.restart();
  const pid_t child = pipe2(failures, O_CLOEXEC) ? -1 : fork();
  if (child == 0)
    become(settings, run, reading, failures[1]);
  int cause = child < 0 ? errno : 0;
  close(reading);
  close(failures[1]);
  const bool hasStarted =
      child > 0 && read(failures[0], &cause, sizeof cause) == 0;
  close(failures[0]);
  Error error =
      hasStarted ? await(child, run)
                 : createStringError("cannot be run: " + sys::StrError(cause));
  input.stop();
  if (child > 0)
    endDescendants(child);
  if (error || (error = readRanks(statistics, run)))
    return error;
  return run;
}

} // namespace ie
