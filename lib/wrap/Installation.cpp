#include "wrap/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {

Installation::Installation(const char *argv0)
    : prefix(sys::path::parent_path(sys::path::parent_path(
          sys::fs::getMainExecutable(argv0, /*MainExecAddr=*/nullptr)))) {}

Words Installation::linkOptions(bool statically) const {
  const std::string directory = libraryDirectory();
  // The shared runtime gives a process one state, across all its libraries.
  Words linker = {"--push-state", "--as-needed", "-Bdynamic",
                  directory + "/libie.so"};
  if (statically)
    linker = {"--push-state", "--no-whole-archive", directory + "/libie.a"};
  linker.emplace_back("--pop-state");
  if (!statically && prefix != "/usr")
    linker.push_back("-rpath=" + directory);

  Words options;
  for (const std::string &word : linker)
    options.insert(options.end(), {"-Xlinker", word});
  return options;
}

} // namespace ie
