#include "wrap/Dependencies.h"
#include "base/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ie {
namespace {

std::string dependencyFile(const Invocation &invocation) {
  SmallString<256> name(invocation.output());
  sys::path::replace_extension(name, ".d");
  for (const Argument &option : invocation.all(Role::Dependencies))
    if (option.option == "-MF")
      name = option.value;
    else if (StringRef(option.value).contains("D,")) // -Wp,-MD,FILE
      name = StringRef(option.value).split(',').second.split(',').first;
  return name.str().str();
}

} // namespace

Words commandForDependencies(const Invocation &invocation) {
  // Where it names both the file and its target, preprocessing is enough.
  const bool isNamed = invocation.has(Role::NoLink) && invocation.has("-MF") &&
                       (invocation.has("-MT") || invocation.has("-MQ")) &&
                       !invocation.has(Role::Modules);
  return isNamed ? invocation.commandWithout({Role::NoLink, Role::Output}) +
                       Words{"-E", "-o", "/dev/null", "-w"}
                 : invocation.commandWithout({}) + Words{"-fsyntax-only", "-w"};
}

bool addDependencies(const Invocation &invocation, StringRef paths) {
  if (paths.empty() || !invocation.has(Role::Dependencies))
    return true;
  const std::string file = dependencyFile(invocation), rules = textOf(file);
  const size_t colon = rules.find(": ");
  if (colon == std::string::npos)
    return false;
  std::string names;
  for (const char c : paths)
    names += c == '\n'              ? " "
             : c == ' ' || c == '#' ? std::string{'\\', c}
                                    : std::string(c == '$' ? 2 : 1, c);
  // The rule with no recipe lets a build go on when one of them is removed.
  return !errorToBool(writeToOutput(file, [&](raw_ostream &out) {
    out << rules << rules.substr(0, colon) << ": " << names << "\n"
        << names << ":\n";
    return Error::success();
  }));
}

} // namespace ie
