#include "wrap/Compiler.h"
#include "base/Paths.h"
#include "command/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace ie {
namespace {

/// The programs that the wrappers further up have run, one a line.
constexpr const char *activeWrappers = "IE_WRAP_ACTIVE";
constexpr size_t deepestNesting = 8;

bool isScript(const std::string &program) {
  const auto start = MemoryBuffer::getFileSlice(program, 2, 0);
  return start && (*start)->getBuffer() == "#!";
}

/// The programs of that name, in the order of PATH.
Words programsNamed(const std::string &name) {
  if (name.empty() || StringRef(name).contains('/'))
    return Words(!name.empty(), name);
  Words programs;
  for (const StringRef directory : split(std::getenv("PATH"), ':'))
    if (const auto program =
            sys::findProgramByName(name, directory.empty() ? "." : directory))
      programs.push_back(*program);
  return programs;
}

/// The processor, the system and the C library must be the runtime's.
bool isHost(StringRef target) {
  const StringRef host = LLVM_HOST_TRIPLE;
  return target.split('-').first == host.split('-').first &&
         target.contains("linux") &&
         all_of(ArrayRef<StringRef>{"musl", "android", "uclibc", "x32"},
                [&](StringRef library) {
                  return target.contains(library) == host.contains(library);
                });
}

/// A cross compiler has a prefix, such as `aarch64-linux-`, or is a script.
bool mayBeCross(const std::string &compiler) {
  const auto hasPrefix = [](StringRef program) {
    const StringRef name = sys::path::filename(program).rtrim("-.0123456789");
    return name.contains('-') && !isHost(name);
  };
  const Words programs = programsNamed(compiler);
  return !programs.empty() &&
         (hasPrefix(compiler) || isScript(programs.front()) ||
          hasPrefix(realPath(currentDirectory(), programs.front())));
}

} // namespace

std::string compilerNamedBy(StringRef link) {
  StringRef name = sys::path::filename(link);
  if (name == "ie-wrap")
    return "";
  // Under any other name of the user's choosing, it is ie-wrap too.
  const bool isKnown =
      name.consume_front("ie-") ||
      is_contained({"cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran"},
                   name.rtrim("-.0123456789"));
  return isKnown ? name.str() : "";
}

bool findCompanion(Words &command) {
  const StringRef tool = command.front();
  const bool scans = tool == "clang-scan-deps";
  if (!scans && tool != "llvm-ar" && tool != "llvm-ranlib")
    return tool == "gcc-ar" || tool == "gcc-ranlib";
  // The scanner finds the headers by the compiler's path.
  const auto dashes = find(command, "--");
  const bool namesCompiler = scans && command.end() - dashes > 1;
  const Words compilers =
      programsNamed(namesCompiler ? compilerNamedBy(dashes[1]) : "clang");
  std::string beside;
  if (!compilers.empty()) {
    beside = (sys::path::parent_path(
                  realPath(currentDirectory(), compilers.front())) +
              "/" + tool)
                 .str();
    if (namesCompiler)
      dashes[1] = compilers.front();
  }
  if (sys::fs::can_execute(beside))
    command.front() = beside;
  else if (!scans && programsNamed(tool.str()).empty())
    command.front() = tool.split('-').second.str(); // As CMake would have it.
  return true;
}

bool enterWrapper(Words &command) {
  const std::string active = StringRef(std::getenv(activeWrappers)).str(),
                    here = currentDirectory(),
                    self = sys::fs::getMainExecutable("", nullptr);
  const auto leadsBack = [&](const std::string &program) {
    const std::string real = realPath(here, program);
    return (real == self && !compilerNamedBy(program).empty() &&
            !sys::path::filename(program).starts_with("ie-")) ||
           (is_contained(split(active, '\n'), real) && isScript(real));
  };
  const Words programs = programsNamed(command.front());
  const auto program = find_if_not(programs, leadsBack);
  if ((!programs.empty() && program == programs.end()) ||
      StringRef(active).count('\n') > deepestNesting) {
    errs()
        << "ie-wrap: error: '" << command.front()
        << "' only leads back to ie-wrap; name the real compiler by its path\n";
    _exit(127);
  }
  if (program != programs.begin())
    command.front() = *program;
  const std::string chosen = programs.empty() ? "" : realPath(here, *program);
  setenv(activeWrappers, (active + chosen + "\n").c_str(), /*overwrite=*/1);
  return !active.empty();
}

std::string whyForeign(const Invocation &invocation) {
  std::string target;
  for (const Argument &argument : invocation.arguments) {
    if (argument.option == "-m32" || argument.option == "-mx32")
      return "ie does not work with " + argument.option;
    if (argument.option == "--target=" || argument.option == "-target")
      target = argument.value;
  }
  if (target.empty() && mayBeCross(invocation.compiler))
    target = StringRef(outputOf({invocation.compiler, "-dumpmachine"},
                                /*withErrors=*/false))
                 .trim();
  // A compiler that is neither GCC nor Clang may answer anything.
  if (!StringRef(target).contains('-') ||
      StringRef(target).find_first_of(" \n") != StringRef::npos ||
      isHost(target))
    return "";
  return "it is for " + target + ", and ie's runtime for " LLVM_HOST_TRIPLE;
}

} // namespace ie
