#include "wrap/Compile.h"
#include "wrap/Includes.h"
#include "wrap/Mirror.h"
#include "wrap/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace llvm;

namespace ie {
namespace {

/// Set for the compiler, which may itself be a script that calls ie-wrap.
constexpr const char *insideWrapper = "IE_WRAP_ACTIVE";

Words operator+(Words words, const Words &more) {
  append_range(words, more);
  return words;
}

std::string textOf(const std::string &file) {
  const auto buffer = MemoryBuffer::getFile(file);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// The line of `diagnostics` that best says what went wrong.
std::string firstError(StringRef diagnostics) {
  for (StringRef line : split(diagnostics, '\n'))
    if (line.contains("error")) {
      line.consume_front("ie-rewrite: error: ");
      return line.str();
    }
  return diagnostics.split('\n').first.str();
}

/// Makes the target of a dependency file depend on `paths` too, one a line.
bool addDependencies(const std::string &file, StringRef paths) {
  if (paths.empty())
    return true;
  const std::string rules = textOf(file);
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

/// One command with one output.
class Compilation {
public:
  Compilation(const Invocation &invocation, const Installation &installation,
              const Words &runtime)
      : invocation(invocation), installation(installation), runtime(runtime) {}

  Exit run() {
    if (Error obstacle = rewrite())
      return runAsWritten(toString(std::move(obstacle)));
    const std::string unanalysed = textOf(log());
    const Exit exit =
        mirror.hasRewrittenFiles() ? runRewritten() : runAsWritten("");
    if (exit.succeeded())
      errs() << unanalysed;
    return exit;
  }

private:
  std::string log() const { return mirror.scratch("log"); }

  /// Leaves in the log a line for each unit that could not be analysed.
  Error rewrite() {
    for (const Argument &option : invocation.all(Role::AsWritten))
      return createStringError("ie does not work with " + option.words.front());
    for (const Argument &input : invocation.arguments)
      if (input.isInput() && !input.language.empty() &&
          !sys::fs::is_regular_file(input.value))
        return createStringError("'" + input.value + "' can be read only once");
    if (Error error = mirror.create(invocation))
      return error;
    const Exit exit = ie::run(
        Words{installation.rewriter(), "--stage=" + mirror.scratch(""), "--"} +
            invocation.commandWithout({}),
        log());
    if (exit.succeeded())
      return Error::success();
    const std::string cause = firstError(textOf(log()));
    return createStringError(exit.signal || cause.empty() ? "ie-rewrite failed"
                                                          : cause);
  }

  /// A unit that the compiler rejects gets the compiler's words alone.
  Exit runAsWritten(const std::string &why) {
    const Exit exit = ie::run(invocation.commandWithout({}) + runtime);
    if (exit.succeeded() && !why.empty()) {
      Words sources;
      for (const Argument &source : invocation.all(Role::Source))
        sources.push_back(source.value);
      errs() << asWrittenNote(join(sources, ", "), why);
    }
    return exit;
  }

  Exit runRewritten() {
    std::vector<std::string> files;
    for (const Argument &source : invocation.all(Role::Source))
      append_range(files, scanUserFiles(invocation, source.value).paths);
    const std::string includes = installation.includeDirectory();
    if (Error error = mirror.complete(invocation, files, includes))
      return runAsWritten(toString(std::move(error)));
    if (!writeDependencies())
      return runAsWritten("its dependencies could not be listed");
    if (!ie::run(mirror.redirect(invocation, includes) + runtime, log())
             .succeeded())
      return runAsWritten("the rewritten unit did not compile: " +
                          firstError(textOf(log())));
    return textOf(log()).empty() ? Exit() : repeatForDiagnostics();
  }

  /// The plain compiler writes the dependency file, so it is exact. Where the
  /// command names both the file and its target, preprocessing is enough.
  bool writeDependencies() {
    if (!invocation.has(Role::Dependencies))
      return true;
    const bool named = invocation.has(Role::NoLink) && invocation.has("-MF") &&
                       (invocation.has("-MT") || invocation.has("-MQ"));
    const Words command =
        named ? invocation.commandWithout({Role::NoLink, Role::Output}) +
                    Words{"-E", "-o", "/dev/null"}
              : invocation.commandWithout({}) + Words{"-fsyntax-only"};
    return ie::run(command + Words{"-w"}, log()).succeeded() &&
           addDependencies(dependencyFile(),
                           textOf(mirror.scratch(Mirror::reliesOnName)));
  }

  std::string dependencyFile() const {
    SmallString<256> name(output());
    sys::path::replace_extension(name, ".d");
    for (const Argument &option : invocation.all(Role::Dependencies))
      if (option.option == "-MF")
        name = option.value;
      else if (StringRef(option.value).contains("D,")) // -Wp,-MD,FILE
        name = StringRef(option.value).split(',').second.split(',').first;
    return name.str().str();
  }

  /// A rewritten loop has two bodies, and would get each warning twice.
  Exit repeatForDiagnostics() {
    const Exit exit =
        ie::run(invocation.commandWithout({Role::Output, Role::Dependencies}) +
                Words{"-o", mirror.scratch("plain")} + runtime);
    if (!exit.succeeded() && sys::fs::is_regular_file(output()))
      (void)sys::fs::remove(output());
    return exit;
  }

  std::string output() const {
    std::string name = "a.out";
    if (invocation.has(Role::NoLink))
      name = (sys::path::stem(invocation.all(Role::Source).begin()->value) +
              (invocation.has("-S") ? ".s" : ".o"))
                 .str();
    for (const Argument &option : invocation.all(Role::Output))
      name = option.value;
    return name;
  }

  const Invocation &invocation;
  const Installation &installation;
  const Words &runtime; ///< The options that link it, if the command links.
  Mirror mirror;
};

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

} // namespace

std::string asWrittenNote(StringRef source, StringRef why) {
  return ("ie-wrap: note: " + source +
          " is compiled as written: " + firstError(why) + "\n")
      .str();
}

void wrapCompiler(const Words &command, const Installation &installation) {
  SmallString<256> directory;
  if (std::getenv(insideWrapper) || sys::fs::current_path(directory))
    become(command);
  setenv(insideWrapper, "1", /*overwrite=*/1);

  const Invocation invocation(command, directory.str().str());
  if (!invocation.targetsHost())
    become(command);
  const Words runtime =
      invocation.links()
          ? installation.linkOptions(invocation.has(Role::Static))
          : Words();
  if (!mayNeedRewriting(invocation))
    become(command + runtime);

  deferSignals();
  Exit worst;
  for (const Invocation &part : splitByOutput(invocation)) {
    const Exit exit = mayNeedRewriting(part)
                          ? Compilation(part, installation, runtime).run()
                          : run(part.commandWithout({}));
    if (!exit.succeeded())
      worst = exit;
  }
  exitLike(worst);
}

} // namespace ie
