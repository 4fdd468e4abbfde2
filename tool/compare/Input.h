// Gives each run the same standard input. It is read only as fast as a run
// takes it, since it may never end.
#pragma once

#include <poll.h>
#include <string>

namespace ie {

class Input {
public:
  /// Gives the descriptor for the next run to read. A terminal gives nothing.
  int restart();
  /// What `advance` waits for; a negative descriptor if nothing.
  pollfd awaited() const;
  void advance();
  void stop();

private:
  std::string text;
  size_t given = 0;
  bool hasEnded = false;
  int pipeToRun = -1;
};

} // namespace ie
