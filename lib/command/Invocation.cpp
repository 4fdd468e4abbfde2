#include "command/Invocation.h"
#include "command/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {
namespace {

StringRef languageOf(StringRef file, StringRef compiler) {
  const StringRef driver = sys::path::filename(compiler);
  const bool cxx =
      driver.contains("++") || driver.contains("cxx") || driver.contains("CC");
  const StringRef extension = sys::path::extension(file);
  if (is_contained({".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"},
                   extension))
    return "c++";
  if (is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".H"}, extension))
    return "c++-header";
  return StringSwitch<StringRef>(extension)
      .Case(".c", cxx ? "c++" : "c")
      .Case(".i", cxx ? "c++-cpp-output" : "cpp-output")
      .Case(".ii", "c++-cpp-output")
      .Default("");
}

Argument input(StringRef file, StringRef language) {
  Role role = Role::OtherInput;
  if (language.ends_with("-header"))
    role = Role::Header;
  else if (file != "-" &&
           is_contained({"c", "c++", "cpp-output", "c++-cpp-output"}, language))
    role = Role::Source;
  return {role, {file.str()}, "", file.str(), language.str()};
}

bool isLauncher(StringRef program) {
  return is_contained({"ccache", "sccache", "distcc", "icecc", "ie-wrap"},
                      sys::path::filename(program));
}

/// Compilers ignore an -I that names a system directory.
bool isSystemDirectory(const Invocation &invocation, StringRef directory) {
  Words system = {"/usr/include", "/usr/local/include"};
  for (const Argument &argument : invocation.arguments)
    if (argument.option == "-isystem")
      system.push_back(invocation.absolute(argument.value));
  return any_of(system, [&](StringRef each) {
    return sys::fs::equivalent(invocation.absolute(directory), each);
  });
}

/// Finds those that go past the driver, such as `-Xclang -MT -Xclang k.o`.
void markPassedDependencies(MutableArrayRef<Argument> arguments) {
  Argument *option = nullptr;
  for (Argument &argument : arguments) {
    if (argument.option != "-Xclang" && argument.option != "-Xpreprocessor")
      continue;
    const StringRef word = argument.value;
    const bool namesFile =
        is_contained({"-dependency-file", "-MF", "-MD", "-MMD"}, word);
    if (option) {
      argument.role = Role::Dependencies;
      if (!is_contained({"-MT", "-MQ", "-dependency-dot"}, option->value))
        argument.option = "-MF";
      option = nullptr;
    } else if (namesFile ||
               is_contained({"-MT", "-MQ", "-dependency-dot"}, word)) {
      (option = &argument)->role = Role::Dependencies;
    } else if (is_contained(
                   {"-MP", "-MV", "-sys-header-deps", "-module-file-deps"},
                   word)) {
      argument.role = Role::Dependencies;
    }
  }
}

/// Where nothing is linked, a word in no language that follows an unknown
/// option is taken for its value.
void joinUnknownValues(std::vector<Argument> &arguments) {
  std::vector<Argument> joined;
  for (Argument &argument : arguments)
    if (argument.role == Role::OtherInput && argument.language.empty() &&
        argument.value != "-" && !joined.empty() &&
        joined.back().role == Role::Other && joined.back().option.empty() &&
        !is_contained({".s", ".S", ".sx"},
                      sys::path::extension(argument.value)))
      joined.back().words.push_back(argument.value);
    else
      joined.push_back(std::move(argument));
  arguments = std::move(joined);
}

} // namespace

Invocation::Invocation(ArrayRef<std::string> command, std::string directory)
    : directory(std::move(directory)) {
  for (; command.size() > 1 && isLauncher(command[0]) && command[1][0] != '-';
       command = command.drop_front())
    launchers.push_back(command.front());
  compiler = command.front();

  SmallVector<const char *> words;
  for (const std::string &word : command.drop_front())
    words.push_back(word.c_str());
  BumpPtrAllocator storage;
  // What cannot be expanded stays, for the compiler to complain of.
  consumeError(cl::ExpansionContext(storage, cl::TokenizeGNUCommandLine)
                   .setCurrentDir(this->directory)
                   .expandResponseFiles(words));

  std::string forced = "none";
  for (ArrayRef<const char *> rest = words; !rest.empty();) {
    const StringRef word = rest.front();
    if (word.size() > 1 && word.front() == '-') {
      arguments.push_back(takeOption(rest));
      if (arguments.back().role == Role::Language)
        forced = arguments.back().value;
    } else {
      arguments.push_back(
          input(word, forced == "none" ? languageOf(word, compiler) : forced));
      rest = rest.drop_front();
    }
  }
  for (Argument &argument : arguments)
    if (argument.option == "-I" && isSystemDirectory(*this, argument.value))
      argument.role = Role::Preprocessor;
  markPassedDependencies(arguments);
  if (has(Role::NoLink))
    joinUnknownValues(arguments);
}

Words searchPathOfEnvironment() {
  Words directories;
  SmallVector<StringRef> elements;
  if (const StringRef list = std::getenv("CPATH"); !list.empty())
    list.split(elements, ':');
  for (const StringRef each : elements)
    directories.emplace_back(each.empty() ? "." : each);
  return directories;
}

Words Invocation::userDirectories() const {
  Words directories;
  for (const Argument &argument : all(Role::UserDirectory))
    directories.push_back(argument.value);
  for (const std::string &each : searchPathOfEnvironment())
    if (!isSystemDirectory(*this, each))
      directories.push_back(each);
  return directories;
}

Words Invocation::libraryDirectories() const {
  Words directories;
  for (const Argument &argument : arguments)
    if (SmallString<256> real;
        argument.option == "-isystem" &&
        !sys::fs::real_path(absolute(argument.value), real) &&
        real != "/usr/include" && !real.str().contains("/c++/"))
      directories.push_back(real.str().str());
  return directories;
}

bool Invocation::has(StringRef option) const {
  return any_of(arguments,
                [&](const Argument &a) { return a.option == option; });
}

bool Invocation::hasOptionLike(ArrayRef<StringRef> prefixes) const {
  return any_of(arguments, [&](const Argument &argument) {
    return any_of(prefixes, [&](StringRef prefix) {
      return StringRef(argument.words.front()).starts_with(prefix);
    });
  });
}

bool Invocation::enablesOpenMP() const {
  // Apple's Clang is given it so, and builds that serve it do that everywhere.
  for (const Argument &argument : arguments)
    if (argument.value == "-fopenmp" &&
        is_contained({"-Xclang", "-Xpreprocessor", "-Wp,"}, argument.option))
      return true;
  for (const Argument &argument : reverse(arguments))
    if (StringRef(argument.option).contains("openmp") &&
        argument.option[1] == 'f')
      return argument.option != "-fno-openmp";
  return false;
}

bool Invocation::links() const {
  if (has(Role::NoLink) || has(Role::NoCode) || has("-r") ||
      tellsLinker({"-r", "-i", "-Ur", "--relocatable", "-relocatable"}))
    return false;
  return has(Role::Source) || has(Role::OtherInput) ||
         (has(Role::Linker) && has(Role::Output) && !has(Role::Header));
}

bool Invocation::writesRecord() const {
  return has(Role::Record) || std::getenv("DEPENDENCIES_OUTPUT") ||
         std::getenv("SUNPRO_DEPENDENCIES");
}

bool Invocation::tellsLinker(ArrayRef<StringRef> options) const {
  return any_of(all(Role::Linker), [&](const Argument &argument) {
    return (argument.option == "-Wl," || argument.option == "-Xlinker") &&
           any_of(split(argument.value, ','),
                  [&](StringRef word) { return is_contained(options, word); });
  });
}

std::string Invocation::output() const {
  std::string name = "a.out";
  if (has(Role::NoLink) && has(Role::Source))
    name = (sys::path::stem(all(Role::Source).begin()->value) +
            (has("-S") ? ".s" : ".o"))
               .str();
  for (const Argument &option : all(Role::Output))
    name = option.value;
  return name;
}

Invocation Invocation::preprocessingAgain() const {
  Invocation result = *this;
  if (!all_of(all(Role::Source), std::mem_fn(&Argument::isPreprocessed)))
    return result;
  erase_if(result.arguments, [](const Argument &argument) {
    return is_contained(
        {Role::Language, Role::Preprocessor, Role::ForcedInclude},
        argument.role);
  });
  for (Argument &input : result.arguments) {
    if (input.isPreprocessed())
      input.language = input.language == "cpp-output" ? "c" : "c++";
    if (input.isInput())
      input.words = {"-x", input.language.empty() ? "none" : input.language,
                     input.value};
  }
  result.arguments.push_back(
      {Role::Preprocessor, {"-Ulinux", "-Uunix"}, "", ""});
  return result;
}

std::string Invocation::absolute(StringRef path) const {
  return sys::path::is_absolute(path) ? path.str()
                                      : directory + "/" + path.str();
}

Words Invocation::wordsWithout(ArrayRef<Role> roles) const {
  Words words;
  for (const Argument &argument : arguments)
    if (!is_contained(roles, argument.role))
      append_range(words, argument.words);
  return words;
}

Words Invocation::commandWithout(ArrayRef<Role> roles) const {
  Words words = launchers;
  words.push_back(compiler);
  append_range(words, wordsWithout(roles));
  return words;
}

} // namespace ie
