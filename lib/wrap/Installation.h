// The other parts of ie, found from the running tool, so that an installation
// can be moved.
#pragma once

#include "command/Invocation.h"

namespace ie {

class Installation {
public:
  explicit Installation(const char *argv0);

  std::string rewriter() const { return prefix + "/bin/ie-rewrite"; }
  std::string includeDirectory() const { return prefix + "/include"; }
  std::string libraryDirectory() const { return prefix + "/lib"; }

  /// Options that link the runtime only if an input uses it. They are safe at
  /// the end of any link command.
  Words linkOptions(bool statically) const;

private:
  std::string prefix;
};

} // namespace ie
