#include "command/Options.h"

using namespace llvm;

namespace ie {
namespace {

/// Where an option has its value.
enum Form { Flag, Joined, Separate, Either, Both };

struct Option {
  StringLiteral name;
  Form form;
  Role role;
};

/// Any other option is one word that ie passes on.
constexpr Option options[] = {
    {"-o", Either, Role::Output},
    {"-x", Either, Role::Language},
    {"-c", Flag, Role::NoLink},
    {"-S", Flag, Role::NoLink},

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
    {"-coverage", Flag, Role::AsWritten},
    {"-ftest-coverage", Flag, Role::AsWritten},
    {"-fcoverage-mapping", Flag, Role::AsWritten},
    {"-fsingle-precision-constant", Flag, Role::AsWritten},
    {"-I-", Flag, Role::AsWritten},
    {"-working-directory", Either, Role::AsWritten},

    // CMake gives the first three to every C++20 source.
    {"-fmodules", Flag, Role::Modules},
    {"-fmodules-ts", Flag, Role::Modules},
    {"-fmodule-mapper=", Joined, Role::Modules},
    {"-fmodule-implementation-of", Separate, Role::AsWritten},
    {"-fmodules-user-build-path", Separate, Role::AsWritten},
    {"-fmodule", Joined, Role::AsWritten},

    {"-I", Either, Role::UserDirectory},
    {"-iquote", Either, Role::UserDirectory},
    {"-include-pch", Separate, Role::Preprocessor},
    {"-include", Either, Role::ForcedInclude},
    {"-imacros", Either, Role::ForcedInclude},
    {"-A", Either, Role::Preprocessor},
    {"-D", Either, Role::Preprocessor},
    {"-U", Either, Role::Preprocessor},
    {"-isystem-after", Either, Role::Preprocessor},
    {"-isystem", Either, Role::Preprocessor},
    {"-cxx-isystem", Either, Role::Preprocessor},
    {"-stdlib++-isystem", Either, Role::Preprocessor},
    {"-idirafter", Either, Role::Preprocessor},
    {"-iprefix", Either, Role::Preprocessor},
    {"-iwithprefixbefore", Either, Role::Preprocessor},
    {"-iwithprefix", Either, Role::Preprocessor},
    {"-iwithsysroot", Either, Role::Preprocessor},
    {"--system-header-prefix", Either, Role::Preprocessor},
    {"--no-system-header-prefix", Either, Role::Preprocessor},
    {"-Xpreprocessor", Separate, Role::Preprocessor},
    {"-Xclang", Separate, Role::Preprocessor},

    {"-MD", Flag, Role::Dependencies},
    {"-MMD", Flag, Role::Dependencies},
    {"-MP", Flag, Role::Dependencies},
    {"-MV", Flag, Role::Dependencies},
    {"-MF", Either, Role::Dependencies},
    {"-MT", Either, Role::Dependencies},
    {"-MQ", Either, Role::Dependencies},
    {"-Wp,-M", Joined, Role::Dependencies},
    {"-fdeps-", Joined, Role::Dependencies},

    {"-MJ", Either, Role::Record},
    {"-gen-cdb-fragment-path", Separate, Role::Record},
    {"--serialize-diagnostics", Separate, Role::Record},
    {"-aux-info", Separate, Role::Record},

    {"-fprofile-use", Joined, Role::Profile},
    {"-fprofile-instr-use", Joined, Role::Profile},
    {"-fprofile-sample-use", Joined, Role::Profile},
    {"-fauto-profile", Joined, Role::Profile},
    {"-fbranch-probabilities", Flag, Role::Profile},

    {"-ffile-prefix-map=", Joined, Role::PrefixMap},
    {"-fdebug-prefix-map=", Joined, Role::PrefixMap},
    {"-fmacro-prefix-map=", Joined, Role::PrefixMap},

    {"-static", Flag, Role::Linker},
    {"-static-pie", Flag, Role::Linker},
    {"-shared", Flag, Role::Linker},
    {"-nostdlib", Flag, Role::Linker},
    {"-nodefaultlibs", Flag, Role::Linker},
    {"-nostartfiles", Flag, Role::Linker},
    {"-nolibc", Flag, Role::Linker},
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
    {"-Xarch_", Both, Role::Other},
    {"-Xoffload-", Both, Role::Other},
    {"-Xopenmp-target", Both, Role::Other},
};

/// The rest of those that take the next word. test/wrap/options.test checks
/// this against the compilers' own lists.
constexpr StringLiteral takeValue[] = {"--analyzer-output",
                                       "--bootclasspath",
                                       "--CLASSPATH",
                                       "--classpath",
                                       "--config",
                                       "--dump",
                                       "--dumpbase",
                                       "--dumpbase-ext",
                                       "--dumpdir",
                                       "--dyld-prefix",
                                       "--encoding",
                                       "--extdirs",
                                       "--for-assembler",
                                       "--intrinsic-modules-path",
                                       "--mhwdiv",
                                       "--output-class-directory",
                                       "--param",
                                       "--resource",
                                       "--rtlib",
                                       "--specs",
                                       "--sysroot",
                                       "--vfsoverlay",
                                       "-alias_list",
                                       "-allowable_client",
                                       "-arch",
                                       "-arch_only",
                                       "-arcmt-migrate-report-output",
                                       "-B",
                                       "-b",
                                       "-bundle_loader",
                                       "-ccc-arcmt-migrate",
                                       "-ccc-gcc-name",
                                       "-ccc-install-dir",
                                       "-ccc-objcmt-migrate",
                                       "-client_name",
                                       "-compatibility_version",
                                       "-current_version",
                                       "-darwin-target-variant",
                                       "-darwin-target-variant-triple",
                                       "-dependency-dot",
                                       "-dependency-file",
                                       "-dsym-dir",
                                       "-dumpbase",
                                       "-dumpbase-ext",
                                       "-dumpdir",
                                       "-dylib_file",
                                       "-dylinker_install_name",
                                       "-exported_symbols_list",
                                       "-F",
                                       "-fdebug-compilation-dir",
                                       "-fexperimental-openacc-macro-override",
                                       "-filelist",
                                       "-fintrinsic-modules-path",
                                       "-fnew-alignment",
                                       "-force_load",
                                       "-framework",
                                       "-ftrapv-handler",
                                       "-G",
                                       "-gnatO",
                                       "-h",
                                       "-Hd",
                                       "-Hf",
                                       "-hlsl-entry",
                                       "-iapinotes-modules",
                                       "-iframework",
                                       "-iframeworkwithsysroot",
                                       "-image_base",
                                       "-imultiarch",
                                       "-imultilib",
                                       "-init",
                                       "-install_name",
                                       "-interface-stub-version=",
                                       "-isysroot",
                                       "-ivfsoverlay",
                                       "-J",
                                       "-lazy_framework",
                                       "-lazy_library",
                                       "-meabi",
                                       "-mllvm",
                                       "-mmlir",
                                       "-module-dependency-dir",
                                       "-mthread-model",
                                       "-multiply_defined",
                                       "-multiply_defined_unused",
                                       "-object-file-name",
                                       "-pagezero_size",
                                       "-R",
                                       "-read_only_relocs",
                                       "-reexport_framework",
                                       "-reexport_library",
                                       "-resource-dir",
                                       "-seg1addr",
                                       "-seg_addr_table",
                                       "-seg_addr_table_filename",
                                       "-segs_read_only_addr",
                                       "-segs_read_write_addr",
                                       "-specs",
                                       "-sub_library",
                                       "-sub_umbrella",
                                       "-Tbss",
                                       "-Tdata",
                                       "-Ttext",
                                       "-umbrella",
                                       "-undefined",
                                       "-unexported_symbols_list",
                                       "-V",
                                       "-validator-version",
                                       "-vfsoverlay",
                                       "-weak_framework",
                                       "-weak_library",
                                       "-weak_reference_mismatches",
                                       "-wrapper",
                                       "-Xanalyzer",
                                       "-Xassembler",
                                       "-Xcuda-fatbinary",
                                       "-Xcuda-ptxas",
                                       "-Xf",
                                       "-Xmicrosoft-visualc-tools-root",
                                       "-Xmicrosoft-visualc-tools-version",
                                       "-Xmicrosoft-windows-sdk-root",
                                       "-Xmicrosoft-windows-sdk-version",
                                       "-Xmicrosoft-windows-sys-root",
                                       "-Zlinker-input"};

/// If it has a value, that follows it or an `=`.
struct Alias {
  StringLiteral name, meaning;
  bool hasValue;
};

constexpr Alias aliases[] = {
    {"--ansi", "-ansi", false},
    {"--assemble", "-S", false},
    {"--assert", "-A", true},
    {"--compile", "-c", false},
    {"--define-macro", "-D", true},
    {"--dependencies", "-M", false},
    {"--entry", "-e", true},
    {"--for-linker", "-Xlinker", true},
    {"--force-link", "-u", true},
    {"--imacros", "-imacros", true},
    {"--include", "-include", true},
    {"--include-barrier", "-I-", false},
    {"--include-directory", "-I", true},
    {"--include-directory-after", "-idirafter", true},
    {"--include-prefix", "-iprefix", true},
    {"--include-with-prefix", "-iwithprefix", true},
    {"--include-with-prefix-after", "-iwithprefix", true},
    {"--include-with-prefix-before", "-iwithprefixbefore", true},
    {"--language", "-x", true},
    {"--library-directory", "-L", true},
    {"--no-standard-libraries", "-nostdlib", false},
    {"--openmp", "-fopenmp", false},
    {"--output", "-o", true},
    {"--prefix", "-B", true},
    {"--preprocess", "-E", false},
    {"--print-file-name", "-print-file-name=", true},
    {"--print-prog-name", "-print-prog-name=", true},
    {"--shared", "-shared", false},
    {"--static", "-static", false},
    {"--static-pie", "-static-pie", false},
    {"--std", "-std=", true},
    {"--stdlib", "-stdlib=", true},
    {"--undefine-macro", "-U", true},
    {"--user-dependencies", "-MM", false},
    {"--write-dependencies", "-MD", false},
    {"--write-user-dependencies", "-MMD", false},
    {"-serialize-diagnostics", "--serialize-diagnostics", true},
};

std::string takeWord(ArrayRef<const char *> &rest) {
  const char *const word = rest.front();
  rest = rest.drop_front();
  return word;
}

/// A whole word matches before a prefix does, and otherwise the first row.
Argument takeByTable(ArrayRef<const char *> &rest) {
  const std::string word = takeWord(rest);
  const auto withNext = [&](Role role, StringRef name) -> Argument {
    if (rest.empty())
      return {Role::Other, {word}, "", ""};
    const std::string value = takeWord(rest);
    return {role, {word, value}, name.str(), value};
  };
  if (is_contained(takeValue, word))
    return withNext(Role::Other, word);
  for (const auto &[name, form, role] : options)
    if (word == name && form != Joined)
      return form == Flag ? Argument{role, {word}, word, ""}
                          : withNext(role, name);
  for (const auto &[name, form, role] : options)
    if (StringRef(word).starts_with(name) && form != Flag && form != Separate)
      return form == Both
                 ? withNext(role, name)
                 : Argument{role, {word}, name.str(), word.substr(name.size())};
  return {Role::Other, {word}, "", ""};
}

} // namespace

Argument takeOption(ArrayRef<const char *> &rest) {
  const StringRef word = rest.front();
  const auto [name, joined] = word.split('=');
  const Alias *alias = find_if(
      aliases, [&, name = name](const Alias &row) { return row.name == name; });
  const bool isJoined = word.contains('=');
  if (alias == std::end(aliases) ||
      (alias->hasValue ? !isJoined && rest.size() < 2 : isJoined))
    return takeByTable(rest);
  takeWord(rest);
  const std::string value = !alias->hasValue ? ""
                            : isJoined       ? joined.str()
                                             : takeWord(rest);
  const bool isOneWord = alias->meaning.ends_with("=");
  const std::string first = alias->meaning.str() + (isOneWord ? value : "");
  const char *const words[] = {first.c_str(), value.c_str()};
  ArrayRef<const char *> plain(words, alias->hasValue && !isOneWord ? 2 : 1);
  return takeByTable(plain);
}

} // namespace ie
