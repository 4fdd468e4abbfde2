#include "command/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include <mutex>

using namespace llvm;

namespace ie {
namespace {

struct Toolchain {
  Words before, after; ///< Options that go around the user's.
  bool isOurClang = false, isGcc = false;
};

/// The -std option that gives the macros' values.
std::string standardOf(const StringMap<StringRef> &macros) {
  const bool cxx = macros.contains("__cplusplus");
  unsigned date = 0;
  macros.lookup(cxx ? "__cplusplus" : "__STDC_VERSION__")
      .consumeInteger(10, date);
  // A draft has a date before that of its standard.
  static const std::map<unsigned, StringRef> cxxYears = {{199711, "++98"},
                                                         {201103, "++11"},
                                                         {201402, "++14"},
                                                         {201703, "++17"},
                                                         {202002, "++20"},
                                                         {202302, "++23"},
                                                         {~0U, "++26"}},
                                             cYears = {{199409, "89"},
                                                       {199901, "99"},
                                                       {201112, "11"},
                                                       {201710, "17"},
                                                       {~0U, "23"}};
  return (macros.contains("__STRICT_ANSI__") ? "-std=c" : "-std=gnu") +
         (cxx ? cxxYears : cYears).lower_bound(date)->second.str();
}

/// The options that a script around the compiler adds, as `-v` shows them.
void readAddedOptions(StringRef line, Words &options) {
  const bool isGccs = line.consume_front("COLLECT_GCC_OPTIONS=");
  if (!isGccs && !line.contains(" -cc1 "))
    return;
  BumpPtrAllocator storage;
  StringSaver saver(storage);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(line, saver, words);
  for (const StringRef word : words) {
    // Clang shows what its driver made of them, among much else.
    const bool changesTypes =
        word.starts_with("-fpack-struct") ||
        is_contained({"-fno-signed-char", "-fshort-enums", "-ftrapv"}, word);
    if (word == "-relaxed-aliasing")
      options.emplace_back("-fno-strict-aliasing");
    else if (isGccs ? word.starts_with("-f") || word.starts_with("-m")
                    : changesTypes)
      options.push_back(word.str());
  }
}

/// Reads the answer to `-E -dM -v`.
Toolchain readAnswer(StringRef answer) {
  Toolchain toolchain;
  StringMap<StringRef> macros;
  std::vector<StringRef> directories;
  bool inList = false;
  for (StringRef line : split(answer, '\n')) {
    if (line.starts_with("#include <...>")) {
      inList = true;
    } else if (inList && line.consume_front(" ")) {
      directories.push_back(line);
    } else if (line.consume_front("#define ")) {
      const auto [name, value] = line.split(' ');
      macros[name] = value;
      if (!name.starts_with("_"))
        toolchain.before.push_back(("-D" + name + "=" + value).str());
    } else {
      inList = false;
      readAddedOptions(line, toolchain.before);
    }
  }
  if (macros.empty())
    return {};
  toolchain.before.push_back(standardOf(macros));
  toolchain.isOurClang =
      macros.lookup("__clang_major__") == utostr(LLVM_VERSION_MAJOR);
  toolchain.isGcc = answer.contains("COLLECT_GCC=");
  if (directories.empty())
    return toolchain;

  // Clang's own omp.h and intrinsics take the place of the compiler's.
  toolchain.after.emplace_back("-nostdlibinc");
  const char *option = "-isystem";
  Words last; // GCC has some that Clang lacks, such as quadmath.h.
  for (const StringRef directory : directories)
    if (sys::fs::exists(directory + "/stdarg.h") &&
        sys::fs::exists(directory + "/float.h")) {
      option = "-idirafter";
      if (toolchain.isGcc)
        last = {option, directory.str()};
    } else {
      toolchain.after.insert(toolchain.after.end(), {option, directory.str()});
    }
  append_range(toolchain.after, last);
  return toolchain;
}

Toolchain toolchainOf(const Invocation &invocation, StringRef language) {
  // The answer would list the directories of CPATH among the system's.
  Words question = {"env", "-C",    invocation.directory,
                    "-u",  "CPATH", invocation.compiler};
  // Only options that choose a standard or a library: others may write files.
  for (const Argument &argument : invocation.all(Role::Other))
    for (const StringRef prefix :
         {"-std", "--std", "-ansi", "-nostd", "--sysroot", "-isysroot",
          "--gcc-", "-B", "-specs", "--specs", "--config", "-cxx=", "-cc="})
      if (StringRef(argument.words.front()).starts_with(prefix))
        append_range(question, argument.words);
  question.insert(question.end(),
                  {"-E", "-dM", "-v", "-x", language.str(), "/dev/null"});

  static std::mutex mutex;
  static std::map<Words, Toolchain> answers;
  const std::lock_guard lock(mutex);
  const auto [answer, isNew] = answers.try_emplace(question);
  if (isNew)
    answer->second = readAnswer(outputOf(question, /*withErrors=*/true));
  return answer->second;
}

} // namespace

std::string outputOf(const Words &command, bool withErrors) {
  const auto program = sys::findProgramByName(command.front());
  SmallString<128> log;
  if (!program || sys::fs::createTemporaryFile("ie-probe", "txt", log))
    return "";
  const FileRemover remover(log);
  sys::RemoveFileOnSignal(log);
  const std::vector<StringRef> words(command.begin(), command.end());
  const std::optional<StringRef> streams[] = {"", log.str(),
                                              withErrors ? log.str() : ""};
  if (sys::ExecuteAndWait(*program, words, std::nullopt, streams) != 0)
    return "";
  const auto text = MemoryBuffer::getFile(log);
  return text ? (*text)->getBuffer().str() : "";
}

bool isGcc(const Invocation &invocation) {
  return toolchainOf(invocation, "c").isGcc;
}

Command commandFor(const Invocation &invocation, const Argument &source) {
  const char *language =
      StringRef(source.language).starts_with("c++") ? "c++" : "c";
  const Toolchain toolchain = toolchainOf(invocation, language);
  Command command = {invocation.directory, source.value, toolchain.before,
                     toolchain.isOurClang};
  command.isForGcc = toolchain.isGcc;
  const Words options = invocation.preprocessingAgain().wordsWithout(
      {Role::Source, Role::Header, Role::OtherInput, Role::Output,
       Role::Language, Role::NoLink, Role::NoCode, Role::Dependencies,
       Role::Record, Role::Profile, Role::Modules, Role::Linker});
  append_range(command.flags, options);
  append_range(command.flags, toolchain.after);
  if (!invocation.enablesOpenMP())
    command.flags.emplace_back("-fno-openmp");
  command.flags.insert(command.flags.end(), {"-x", language});

  if (StringRef(language) == "c++")
    command.libraryDirectories = invocation.libraryDirectories();

  command.preprocessor = {"env", "-C", invocation.directory,
                          invocation.compiler};
  for (const std::string &word : options)
    if (word != "-P" && !StringRef(word).contains("-save-temps") &&
        !StringRef(word).starts_with("-ftime-"))
      command.preprocessor.push_back(word);
  append_range(command.preprocessor,
               Words{"-E", "-dD", "-dI", "-w", "-x", language, source.value});
  return command;
}

} // namespace ie
