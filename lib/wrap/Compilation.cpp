#include "wrap/Compilation.h"
#include "base/Paths.h"
#include "command/Toolchain.h"
#include "wrap/Dependencies.h"
#include "wrap/Includes.h"
#include "wrap/Mirror.h"
#include "wrap/Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {
namespace {

/// One command has one preprocessor for all of its sources.
bool mixesPreprocessed(const Invocation &invocation) {
  const auto sources = invocation.all(Role::Source);
  const auto isPreprocessed = std::mem_fn(&Argument::isPreprocessed);
  return any_of(sources, isPreprocessed) && !all_of(sources, isPreprocessed);
}

/// False if some file is named after the objects, which would then differ.
bool canCompileApart(const Invocation &invocation) {
  return invocation.links() && !invocation.has(Role::Dependencies) &&
         !invocation.writesRecord() &&
         !invocation.hasOptionLike(
             {"-save-temps", "--save-temps", "-gsplit-dwarf", "-fprofile-",
              "-fstack-usage", "-fdump-", "-dump", "-ftime-trace",
              "-fcallgraph-info", "-fsave-"});
}

class Compilation {
public:
  Compilation(const Invocation &invocation, const Installation &installation,
              const Words &runtime)
      : invocation(invocation), installation(installation), runtime(runtime) {}

  Exit run(const std::string &obstacle) {
    if (!obstacle.empty())
      return runAsWritten(obstacle);
    if (Error error = rewrite())
      return runAsWritten(toString(std::move(error)));
    if (mixesPreprocessed(invocation) || mirror.has(Mirror::disputeName)) {
      if (canCompileApart(invocation))
        return runApart();
      if (mixesPreprocessed(invocation))
        return runAsWritten(
            "only some of the sources are preprocessed; compile each with -c");
    }
    const std::string notes = textOf(log());
    const Exit exit =
        mirror.has(Mirror::rootName) ? runRewritten() : runAsWritten("");
    if (!exit.succeeded() || hasFallenBack)
      return exit;
    errs() << notes;
    if (keepsReports())
      for (const auto &[number, source] :
           enumerate(invocation.all(Role::Source)))
        keepReport(invocation, source,
                   textOf(mirror.scratch(Mirror::reportName(number))));
    return exit;
  }

private:
  std::string log() const { return mirror.scratch("log"); }
  Words asWritten() const { return invocation.commandWithout({}) + runtime; }

  /// Leaves in the log a line for each unit that could not be analysed.
  Error rewrite() {
    for (const Argument &option : invocation.all(Role::AsWritten))
      return createStringError("ie does not work with " + option.words.front());
    for (const Argument &input : invocation.arguments)
      if (input.isInput() && !input.language.empty() &&
          !sys::fs::is_regular_file(input.value))
        return createStringError("'" + input.value + "' can be read only once");
    for (const Argument &forced : invocation.all(Role::ForcedInclude))
      if (sys::fs::get_file_type(forced.value) == sys::fs::file_type::fifo_file)
        return createStringError("'" + forced.value +
                                 "' can be read only once");
    if (Error error = mirror.create(invocation))
      return error;
    if (mixesPreprocessed(invocation))
      return Error::success();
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
    const Exit exit = ie::run(asWritten(), hasDiagnosed ? log() : "");
    hasFallenBack = !why.empty();
    if (!exit.succeeded() || !hasFallenBack)
      return exit;
    Words sources;
    for (const Argument &source : invocation.all(Role::Source)) {
      sources.push_back(source.value);
      if (keepsReports())
        keepReport(invocation, source,
                   reportOn(invocation, source, {}, firstError(why)));
    }
    errs() << asWrittenNote(join(sources, ", "), why);
    return exit;
  }

  /// Compiles each source by itself, with headers of its own, and then links.
  Exit runApart() {
    Invocation link = invocation;
    erase_if(link.arguments,
             [](const Argument &each) { return each.role == Role::Language; });
    // Clang would name the options that each step has no use for.
    const Words quietly =
        isGcc(invocation) ? Words() : Words{"-Qunused-arguments"};
    Exit worst;
    for (const auto &[number, input] : enumerate(link.arguments)) {
      if (input.role == Role::Source) {
        const std::string object = mirror.scratch(utostr(number) + ".o");
        const Invocation part(
            invocation.commandWithout({Role::Source, Role::Header,
                                       Role::OtherInput, Role::Language,
                                       Role::Output, Role::Linker}) +
                quietly +
                Words{"-c", "-x", input.language, input.value, "-o", object},
            invocation.directory);
        if (const Exit exit = compile(part, installation, {}, "");
            !exit.succeeded())
          worst = exit;
        input.words = {"-x", "none", object};
      } else if (input.isInput()) {
        input.words = {"-x", input.language.empty() ? "none" : input.language,
                       input.value};
      }
    }
    return worst.succeeded()
               ? ie::run(link.commandWithout({}) + quietly + runtime)
               : worst;
  }

  Exit runRewritten() {
    std::vector<std::string> files;
    for (const Argument &source : invocation.all(Role::Source))
      append_range(files, scanUserFiles(invocation, source.value).paths);
    if (Error error = mirror.complete(invocation, files))
      return runAsWritten(toString(std::move(error)));

    bool isMisindented = false;
    if (invocation.writesRecord()) {
      if (const Exit exit = ie::run(asWritten()); !exit.succeeded())
        return exit;
      hasDiagnosed = true;
    } else if (const Words check = commandBeforeRewritten(); !check.empty()) {
      if (!ie::run(check, log()).succeeded())
        return runAsWritten("it could not be checked: " +
                            firstError(textOf(log())));
      isMisindented =
          StringRef(textOf(log())).contains("misleading-indentation");
    }
    if (!addDependencies(invocation,
                         textOf(mirror.scratch(Mirror::reliesOnName))))
      return runAsWritten("its dependencies could not be listed");

    const Words rewritten =
        mirror.redirect(invocation, installation.ownIncludeDirectory()) +
        runtime;
    Exit exit = ie::run(rewritten, log());
    const std::string messages = textOf(log());
    // The user's rules of style are for the user's text, which is checked next.
    if (!exit.succeeded() && StringRef(messages).contains("[-Werror") &&
        !invocation.has(Role::Profile))
      exit = ie::run(rewritten + Words{"-w"}, log());
    if (!exit.succeeded())
      return runAsWritten("the rewritten unit did not compile: " +
                          firstError(messages));
    return hasDiagnosed || (messages.empty() && !isMisindented)
               ? Exit()
               : repeatForDiagnostics(messages);
  }

  /// Empty if none is needed. After a `#line`, GCC checks no indentation.
  Words commandBeforeRewritten() const {
    if (mirror.has(Mirror::gccName) &&
        any_of(invocation.arguments, [](const Argument &argument) {
          return is_contained({"-Wall", "-Werror=all",
                               "-Wmisleading-indentation",
                               "-Werror=misleading-indentation"},
                              argument.words.front());
        }))
      return invocation.commandWithout({}) + Words{"-fsyntax-only"};
    return invocation.has(Role::Dependencies)
               ? commandForDependencies(invocation)
               : Words();
  }

  /// A rewritten loop has two bodies, and would get each warning twice. A
  /// profile is the rewritten unit's, so only that can speak of it.
  Exit repeatForDiagnostics(StringRef messages) {
    for (const StringRef line : split(messages, '\n'))
      if (invocation.has(Role::Profile) &&
          (line.contains("profile") || line.contains("coverage-mismatch")) &&
          line.contains("warning: "))
        errs() << mirror.withUsersNames(line) << "\n";
    const Exit exit =
        ie::run(invocation.commandWithout(
                    {Role::Output, Role::Dependencies, Role::Profile}) +
                Words{"-o", mirror.scratch("plain")} + runtime);
    if (!exit.succeeded() && sys::fs::is_regular_file(invocation.output()))
      (void)sys::fs::remove(invocation.output());
    return exit;
  }

  const Invocation &invocation;
  const Installation &installation;
  const Words &runtime;
  Mirror mirror;
  bool hasDiagnosed = false, hasFallenBack = false;
};

} // namespace

Exit compile(const Invocation &invocation, const Installation &installation,
             const Words &runtime, const std::string &obstacle) {
  return Compilation(invocation, installation, runtime).run(obstacle);
}

std::string firstError(StringRef diagnostics) {
  for (StringRef line : split(diagnostics, '\n'))
    if (line.contains("error")) {
      line.consume_front("ie-rewrite: error: ");
      return line.str();
    }
  return diagnostics.split('\n').first.str();
}

std::string asWrittenNote(StringRef source, StringRef why) {
  return ("ie-wrap: note: " + source +
          " is compiled as written: " + firstError(why) + "\n")
      .str();
}

} // namespace ie
