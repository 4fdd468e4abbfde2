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
  /// Has only ie's headers, whose neighbours must not hide the user's.
  std::string ownIncludeDirectory() const { return prefix + "/lib/ie"; }
  std::string libraryDirectory() const { return prefix + "/lib"; }

  /// Options for the end of a link command. They add the runtime only if an
  /// input uses it, and never a run path.
  Words linkOptions(const Invocation &invocation) const;

private:
  std::string prefix;
};

} // namespace ie
