// Runs the user's command again and again, and leaves nothing of it behind.
#pragma once

#include "command/Invocation.h"
#include "compare/Input.h"
#include "report/Statistics.h"
#include <csignal>
#include <map>

namespace ie {

struct Run {
  double seconds = 0;
  uint64_t peakBytes = 0;
  /// Files, which live as long as the runner. A child's peak memory starts at
  /// this process's, so they are read only after the timed runs.
  std::string output, errors;
  /// By MPI rank: the sites of all its processes that were built with ie.
  std::map<std::string, std::vector<SiteStatistics>> ranks;
};

class Runner {
public:
  /// From here on, a signal that would end this process ends the current run
  /// with an error, and takes its effect when the runner is destroyed.
  Runner(Words command, double timeoutSeconds);
  Runner(const Runner &) = delete;
  Runner &operator=(const Runner &) = delete;
  ~Runner();

  /// An empty value unsets its variable.
  using Settings = std::map<std::string, std::string>;
  /// Fails unless the command exits with 0, in time.
  llvm::Expected<Run> run(Settings settings);
  bool isInterrupted() const { return interruption != 0; }

private:
  [[noreturn]] void become(const Settings &settings, const Run &run, int input,
                           int failures) const;
  llvm::Error await(pid_t child, Run &run);

  const Words command;
  const double timeoutSeconds;
  std::string directory;
  unsigned runs = 0;
  Input input;
  sigset_t before = {};
  int signals = -1, interruption = 0;
};

} // namespace ie
