// Running the compiler so that a build sees its exit status and its signals.
// LLVM's ExecuteAndWait neither forwards a signal nor says which ended a child.
#pragma once

#include "command/Invocation.h"

namespace ie {

struct Exit {
  int status = 0;
  int signal = 0; ///< The one that ended the process, if any did.

  bool succeeded() const { return status == 0 && signal == 0; }
};

/// For `exec`. It points into `command`.
std::vector<char *> argumentVector(const Words &command);

/// Replaces this process. Exits as a shell would if the program is missing.
[[noreturn]] void become(const Words &command);

/// From now on a signal that would end this process goes to the running child,
/// and later runs fail at once, so that the caller cleans up and returns.
void deferSignals();

/// Standard error goes to the file `errors`, unless that is empty.
Exit run(const Words &command, const std::string &errors = "");

/// Ends this process as `exit` says, or by a deferred signal.
[[noreturn]] void exitLike(Exit exit);

} // namespace ie
