#include "wrap/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ie {
namespace {

bool wantsSharedRuntime() {
  const StringRef value = StringRef(std::getenv("IE_RUNTIME")).trim();
  const bool isShared = value.equals_insensitive("shared");
  if (!isShared && !value.empty() && !value.equals_insensitive("static"))
    errs() << "ie-wrap: warning: ignoring IE_RUNTIME=" << value
           << "; valid values: static, shared\n";
  return isShared;
}

} // namespace

Installation::Installation(const char *argv0)
    : prefix(sys::path::parent_path(sys::path::parent_path(
          sys::fs::getMainExecutable(argv0, /*MainExecAddr=*/nullptr)))) {}

Words Installation::linkOptions(const Invocation &invocation) const {
  const std::string directory = libraryDirectory();
  const bool isLibrary =
      invocation.has("-shared") ||
      invocation.tellsLinker({"-shared", "--shared", "-Bshareable"});
  const bool isBare =
      any_of(ArrayRef<StringRef>{"-nostdlib", "-nodefaultlibs", "-nostartfiles",
                                 "-nolibc"},
             [&](StringRef option) { return invocation.has(option); });
  Words linker = {"--push-state", "--as-needed", "--no-whole-archive"};
  if (wantsSharedRuntime() && !invocation.has("-static") &&
      !invocation.has("-static-pie"))
    linker = linker + Words{"-Bdynamic", directory + "/libie.so"};
  if (!isLibrary && !isBare)
    linker.emplace_back("--undefined=ie_wrapped");
  linker.push_back(directory + (isLibrary ? "/libie_hidden.a" : "/libie.a"));
  // Before 2.34, glibc has its threads there.
  if (!isBare)
    linker.emplace_back("-lpthread");
  else if (any_of(invocation.arguments, [](const Argument &argument) {
             return argument.option == "-l" && argument.value == "c";
           }))
    linker = linker + Words{"-lgcc", "-lc"}; // The user's came too early.
  linker.emplace_back("--pop-state");

  Words options;
  for (const std::string &word : linker)
    options.insert(options.end(), {"-Xlinker", word});
  return options;
}

} // namespace ie
