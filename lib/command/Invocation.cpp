#include "command/Invocation.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {
namespace {

/// Where an option has its value.
enum Form { Flag, Joined, Separate, Either };

struct Option {
  StringLiteral name;
  Form form;
  Role role;
};

/// The first match counts. Any other option is one word that ie passes on.
constexpr Option options[] = {
    {"-o", Either, Role::Output},
    {"--output=", Joined, Role::Output},
    {"--output", Separate, Role::Output},
    {"-x", Either, Role::Language},
    {"-c", Flag, Role::NoLink},
    {"-S", Flag, Role::NoLink},
    {"--compile", Flag, Role::NoLink},

    {"-E", Flag, Role::NoCode},
    {"-M", Flag, Role::NoCode},
    {"-MM", Flag, Role::NoCode},
    {"-###", Flag, Role::NoCode},
    {"-fsyntax-only", Flag, Role::NoCode},
    {"--analyze", Flag, Role::NoCode},
    {"--precompile", Flag, Role::NoCode},
    {"--version", Flag, Role::NoCode},
    {"--help", Joined, Role::NoCode},
    {"-print-", Joined, Role::NoCode},
    {"--print-", Joined, Role::NoCode},
    {"-dumpversion", Flag, Role::NoCode},
    {"-dumpmachine", Flag, Role::NoCode},
    {"-show", Joined, Role::NoCode},
    {"--showme", Joined, Role::NoCode},
    {"-cc1", Joined, Role::NoCode},

    {"--coverage", Flag, Role::AsWritten},
    {"-ftest-coverage", Flag, Role::AsWritten},
    {"-fcoverage-mapping", Flag, Role::AsWritten},
    {"-fmodules", Joined, Role::AsWritten},
    {"-fmodule-", Joined, Role::AsWritten},
    {"-fsingle-precision-constant", Flag, Role::AsWritten},
    {"-I-", Flag, Role::AsWritten},

    {"-I", Either, Role::UserDirectory},
    {"-iquote", Either, Role::UserDirectory},
    {"-include-pch", Separate, Role::Preprocessor},
    {"-include", Either, Role::ForcedInclude},
    {"-imacros", Either, Role::ForcedInclude},
    {"-D", Either, Role::Preprocessor},
    {"-U", Either, Role::Preprocessor},
    {"-isystem", Either, Role::Preprocessor},
    {"-idirafter", Either, Role::Preprocessor},
    {"-iprefix", Either, Role::Preprocessor},
    {"-iwithprefixbefore", Either, Role::Preprocessor},
    {"-iwithprefix", Either, Role::Preprocessor},
    {"-Xpreprocessor", Separate, Role::Preprocessor},
    {"-Xclang", Separate, Role::Preprocessor},

    {"-MD", Flag, Role::Dependencies},
    {"-MMD", Flag, Role::Dependencies},
    {"-MP", Flag, Role::Dependencies},
    {"-MF", Either, Role::Dependencies},
    {"-MT", Either, Role::Dependencies},
    {"-MQ", Either, Role::Dependencies},
    {"-MJ", Either, Role::Dependencies},
    {"-Wp,-M", Joined, Role::Dependencies},

    {"-ffile-prefix-map=", Joined, Role::PrefixMap},
    {"-fdebug-prefix-map=", Joined, Role::PrefixMap},
    {"-fmacro-prefix-map=", Joined, Role::PrefixMap},

    {"-static", Flag, Role::Static},
    {"--static", Flag, Role::Static},
    {"-static-pie", Flag, Role::Static},
    {"-r", Flag, Role::Linker},
    {"-l", Either, Role::Linker},
    {"-L", Either, Role::Linker},
    {"-Wl,", Joined, Role::Linker},
    {"-Xlinker", Separate, Role::Linker},
    {"-rpath", Separate, Role::Linker},
    {"-T", Separate, Role::Linker},
    {"-e", Separate, Role::Linker},
    {"-u", Separate, Role::Linker},
    {"-z", Separate, Role::Linker},

    {"-fopenmp", Flag, Role::Other},
    {"-fopenmp=", Joined, Role::Other},
    {"-fno-openmp", Flag, Role::Other},
    {"-m32", Flag, Role::Other},
    {"-mx32", Flag, Role::Other},
    {"--target=", Joined, Role::Other},
    {"-target", Separate, Role::Other},
    {"--sysroot", Separate, Role::Other},
    {"-isysroot", Separate, Role::Other},
    {"-imultilib", Separate, Role::Other},
    {"-ivfsoverlay", Separate, Role::Other},
    {"-B", Separate, Role::Other},
    {"--param", Separate, Role::Other},
    {"-mllvm", Separate, Role::Other},
    {"-Xassembler", Separate, Role::Other},
    {"-Xopenmp-target", Separate, Role::Other},
    {"-aux-info", Separate, Role::Other},
    {"-dumpbase", Separate, Role::Other},
    {"-dumpbase-ext", Separate, Role::Other},
    {"-dumpdir", Separate, Role::Other},
    {"-specs", Separate, Role::Other},
    {"-wrapper", Separate, Role::Other},
    {"--serialize-diagnostics", Separate, Role::Other},
};

/// Takes one option, with its value, from the front of `rest`.
Argument takeOption(ArrayRef<const char *> &rest) {
  const StringRef word = rest.front();
  rest = rest.drop_front();
  for (const auto &[name, form, role] : options) {
    if (word == name && (form == Separate || form == Either) && !rest.empty()) {
      const std::string value = rest.front();
      rest = rest.drop_front();
      return {role, {word.str(), value}, name.str(), value};
    }
    if (form == Joined || form == Either ? word.starts_with(name)
                                         : word == name)
      return {role, {word.str()}, name.str(), word.substr(name.size()).str()};
  }
  return {Role::Other, {word.str()}, "", ""};
}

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
void demoteSystemDirectories(Invocation &invocation) {
  Words system = {"/usr/include", "/usr/local/include"};
  for (const Argument &argument : invocation.arguments)
    if (argument.option == "-isystem")
      system.push_back(invocation.absolute(argument.value));
  for (Argument &argument : invocation.arguments)
    if (argument.option == "-I" && any_of(system, [&](StringRef directory) {
          return sys::fs::equivalent(invocation.absolute(argument.value),
                                     directory);
        }))
      argument.role = Role::Preprocessor;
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
  demoteSystemDirectories(*this);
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

bool Invocation::enablesOpenMP() const {
  for (const Argument &argument : reverse(arguments))
    if (StringRef(argument.option).contains("openmp") &&
        argument.option[1] == 'f')
      return argument.option != "-fno-openmp";
  return false;
}

bool Invocation::links() const {
  if (has(Role::NoLink) || has(Role::NoCode) || has("-r"))
    return false;
  return has(Role::Source) || has(Role::OtherInput) ||
         (has(Role::Linker) && has(Role::Output) && !has(Role::Header));
}

bool Invocation::targetsHost() const {
  // A cross compiler is named like aarch64-linux-gnu-gcc.
  StringRef target = sys::path::filename(compiler);
  if (target.count('-') < 3)
    target = LLVM_HOST_TRIPLE;
  for (const Argument &argument : arguments)
    if (argument.option == "--target=" || argument.option == "-target")
      target = argument.value;
  return !has("-m32") && !has("-mx32") && target.contains("linux") &&
         target.split('-').first ==
             StringRef(LLVM_HOST_TRIPLE).split('-').first;
}

Invocation Invocation::preprocessingAgain() const {
  const auto isPreprocessed = [](const Argument &input) {
    return StringRef(input.language).ends_with("cpp-output");
  };
  Invocation result = *this;
  if (!all_of(all(Role::Source), isPreprocessed))
    return result;
  erase_if(result.arguments, [](const Argument &argument) {
    return is_contained(
        {Role::Language, Role::Preprocessor, Role::ForcedInclude},
        argument.role);
  });
  for (Argument &input : result.arguments) {
    if (isPreprocessed(input))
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
