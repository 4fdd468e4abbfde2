#include "compare/Input.h"
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace ie {

int Input::restart() {
  int ends[2] = {-1, -1};
  if (!pipe2(ends, O_CLOEXEC))
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
  pipeToRun = ends[1];
  given = 0;
  hasEnded |= isatty(STDIN_FILENO);
  if (hasEnded && text.empty())
    stop();
  return ends[0];
}

pollfd Input::awaited() const {
  if (pipeToRun < 0 || given < text.size())
    return {pipeToRun, POLLOUT, 0};
  return {STDIN_FILENO, POLLIN, 0};
}

void Input::advance() {
  if (given < text.size()) {
    const ssize_t count = write(pipeToRun, &text[given], text.size() - given);
    if (count < 0 && errno != EAGAIN)
      return stop();
    given += count > 0 ? size_t(count) : 0;
  } else {
    char part[1 << 16];
    const ssize_t count = read(STDIN_FILENO, part, sizeof part);
    hasEnded = count <= 0;
    text.append(part, hasEnded ? 0 : size_t(count));
  }
  if (hasEnded && given == text.size())
    stop();
}

void Input::stop() {
  if (pipeToRun >= 0)
    close(std::exchange(pipeToRun, -1));
}

} // namespace ie
