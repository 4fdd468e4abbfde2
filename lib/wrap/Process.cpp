#include "wrap/Process.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ie {
namespace {

constexpr int endingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
volatile sig_atomic_t child = 0, deferred = 0;

void forward(int signal) {
  deferred = signal;
  if (child > 0)
    kill(child, signal);
}

/// A signal that the build ignores stays ignored, for the compiler too.
void handleSignals(void (*handler)(int)) {
  for (const int signal : endingSignals)
    if (std::signal(signal, handler) == SIG_IGN)
      std::signal(signal, SIG_IGN);
}

Exit runDirectly(const Words &command, const std::string &errors) {
  if (deferred)
    return {0, deferred};
  // Signals wait until both processes know who is to take them.
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  child = fork();
  if (child == 0) {
    handleSignals(SIG_DFL);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    if (!errors.empty() &&
        dup2(open(errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                  0600),
             STDERR_FILENO) < 0)
      _exit(1);
    become(command);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);

  int status = 0;
  const bool ran = child > 0 && llvm::sys::RetryAfterSignal(
                                    -1, waitpid, pid_t(child), &status, 0) > 0;
  child = 0;
  if (!ran) {
    llvm::errs() << "ie-wrap: error: cannot run '" << command[0]
                 << "': " << llvm::sys::StrError() << "\n";
    return {126, 0};
  }
  return WIFSIGNALED(status) ? Exit{0, WTERMSIG(status)}
                             : Exit{WEXITSTATUS(status), 0};
}

} // namespace

std::vector<char *> argumentVector(const Words &command) {
  std::vector<char *> argv;
  for (const std::string &word : command)
    argv.push_back(const_cast<char *>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

void become(const Words &command) {
  std::vector<char *> argv = argumentVector(command);
  execvp(argv[0], argv.data());
  const int cause = errno;
  llvm::errs() << "ie-wrap: error: cannot run '" << command[0]
               << "': " << llvm::sys::StrError(cause) << "\n";
  _exit(cause == ENOENT ? 127 : 126);
}

void deferSignals() { handleSignals(forward); }

Exit run(const Words &command, const std::string &errors) {
  // Response files were expanded, and the system may not take it all.
  constexpr size_t mostBytes = 64 << 10;
  size_t bytes = 0;
  const auto rest = llvm::find_if(command, [&](const std::string &word) {
    return (bytes += word.size() + 1) > mostBytes;
  });
  llvm::SmallString<128> file;
  int descriptor = -1;
  if (rest == command.end() ||
      llvm::sys::fs::createTemporaryFile("ie-wrap", "rsp", descriptor, file))
    return runDirectly(command, errors);
  const llvm::FileRemover remover(file);
  {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    for (const std::string &word : llvm::make_range(rest, command.end())) {
      out << '"';
      for (const char c : word)
        out << (c == '"' || c == '\\' ? "\\" : "") << c;
      out << "\"\n";
    }
  }
  return runDirectly(
      Words(command.begin(), rest) + Words{"@" + file.str().str()}, errors);
}

void exitLike(Exit exit) {
  if (const int signal = deferred ? deferred : exit.signal) {
    std::signal(signal, SIG_DFL);
    raise(signal);
    _exit(128 + signal);
  }
  _exit(exit.status);
}

} // namespace ie
