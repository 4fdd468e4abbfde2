#include "wrap/Compile.h"
#include "wrap/Compilation.h"
#include "wrap/Compiler.h"
#include "wrap/Includes.h"
#include "wrap/Reports.h"
#include "llvm/Support/FileSystem.h"
#include <cstdlib>

using namespace llvm;

namespace ie {
namespace {

/// In a whole program, a unit with no directive may have to set flags.
bool mayNeedRewriting(const Invocation &invocation) {
  if (invocation.has(Role::NoCode) || !invocation.has(Role::Source))
    return false;
  if (!StringRef(std::getenv("IE_COMPILE_DB")).empty())
    return true;
  return any_of(invocation.all(Role::Source), [&](const Argument &source) {
    const UserFiles files = scanUserFiles(invocation, source.value);
    return files.mayCallRemotely ||
           (invocation.enablesOpenMP() &&
            (files.mayHoldLoop || mayUseLibraryLoop(invocation, source)));
  });
}

/// `cc -c a.c b.c` is two compilations.
std::vector<Invocation> splitByOutput(const Invocation &whole) {
  if (!whole.has(Role::NoLink) || whole.has(Role::Output))
    return {whole};
  std::vector<Invocation> parts;
  for (const Argument &input : whole.arguments) {
    if (!input.isInput())
      continue;
    Invocation &part = parts.emplace_back(whole);
    part.arguments.clear();
    for (const Argument &argument : whole.arguments)
      if (&argument == &input || !argument.isInput())
        part.arguments.push_back(argument);
  }
  return parts;
}

/// These take the place of any from when the sources had loops.
void keepEmptyReports(const Invocation &invocation) {
  if (!keepsReports() || invocation.has(Role::NoCode))
    return;
  for (const Argument &source : invocation.all(Role::Source))
    keepReport(
        invocation, source,
        reportOn(invocation, source, {},
                 !invocation.enablesOpenMP() &&
                         scanUserFiles(invocation, source.value).mayHoldLoop
                     ? "its command has no -fopenmp"
                     : ""));
}

} // namespace

void wrapCompiler(Words command, const Installation &installation) {
  SmallString<256> directory;
  if (findCompanion(command) || enterWrapper(command) ||
      sys::fs::current_path(directory))
    become(command);

  const Invocation invocation(command, directory.str().str());
  const bool rewrites = mayNeedRewriting(invocation);
  const std::string obstacle =
      rewrites || invocation.links() ? whyForeign(invocation) : "";
  const Words runtime = invocation.links() && obstacle.empty()
                            ? installation.linkOptions(invocation)
                            : Words();
  const std::vector<Invocation> parts = splitByOutput(invocation);
  if (!rewrites) {
    for_each(parts, keepEmptyReports);
    become(command + runtime);
  }

  deferSignals();
  Exit worst;
  for (const Invocation &part : parts) {
    const bool isPlain = parts.size() > 1 && !mayNeedRewriting(part);
    if (isPlain)
      keepEmptyReports(part);
    const Exit exit = isPlain ? run(part.commandWithout({}))
                              : compile(part, installation, runtime, obstacle);
    if (!exit.succeeded())
      worst = exit;
  }
  exitLike(worst);
}

} // namespace ie
