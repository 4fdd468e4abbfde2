#include "frontend/Options.h"
#include "command/Invocation.h"

using namespace llvm;

namespace ie {
namespace {

// A row that ends in `*` is a prefix. `-fno-X` counts as `-fX`, and a value
// after `=` is left out.

/// Exceptions to the families below. They change a type's layout or arithmetic
/// in a way that the parse does not see.
constexpr StringRef refused[] = {"-mfpmath=387",
                                 "-mfpmath=both",
                                 "-mfpmath=sse,387",
                                 "-mfpmath=sse+387",
                                 "-mfpmath=387*",
                                 "-mms-bitfields",
                                 "-mabi=ms",
                                 "-msoft-float",
                                 "-mgeneral-regs-only",
                                 "-m16"};

constexpr StringRef understood[] = {
    // Diagnostics, debug information and side files: the code is the same.
    "-W*", "-w", "-g*", "-v", "-H", "-C", "-CC", "-P", "-Q*", "-R*", "-d*",
    "-pipe", "-pedantic*", "--pedantic*", "--verbose", "--serialize*",
    "-save-temps*", "--save-temps*", "-time*", "-aux-info", "-fdiagnostics*",
    "-fcolor-diagnostics", "-fansi-escape-codes", "-fcaret-diagnostics",
    "-fshow-*", "-fmessage-length", "-fmax-errors", "-ferror-limit",
    "-fanalyzer*", "-fdump-*", "-fopt-info*", "-ftime-*", "-fdebug-*",
    "-fdwarf*", "-fstandalone-debug", "-flimit-debug-info", "-fvar-tracking*",
    "-feliminate-unused-*", "-frecord-*", "-fsave-optimization-record",
    "-foptimization-record*", "-fverbose-asm", "-fstack-usage",
    "-fcallgraph-info", "-fident", "-frandom-seed", "-fworking-directory",
    "-ftrack-macro-expansion", "-ftabstop", "-fcanonical-system-headers",
    "-no-canonical-prefixes", "-fpch-*", "-fmacro-backtrace-limit",
    "-ftemplate-*", "-fconstexpr-*", "-fbracket-depth", "-felide-type",
    "-fcrash-diagnostics*",
    // The language and its types. The parse gets these too.
    "-std*", "--std*", "-ansi", "-nostd*", "-undef", "-trigraphs", "-pthread",
    "-fopenmp", "-fopenmp-simd", "-fopenmp-version", "-fexceptions",
    "-fcxx-exceptions", "-frtti", "-fpermissive", "-fstrict-aliasing",
    "-fsigned-char", "-funsigned-char", "-fshort-enums", "-fshort-wchar",
    "-fpack-struct", "-fbuiltin*", "-ffreestanding", "-fhosted",
    "-fgnu89-inline", "-fgnu-keywords", "-fasm", "-fms-extensions", "-fchar8_t",
    "-fconcepts*", "-fcoroutines", "-faligned-new", "-faligned-allocation",
    "-fsized-deallocation", "-fthreadsafe-statics", "-felide-constructors",
    "-foperator-names", "-fdollars-in-identifiers", "-fextended-identifiers",
    "-finput-charset", "-fexec-charset", "-fext-numeric-literals",
    "-flax-vector-conversions", "-fstrict-enums", "-fstrict-flex-arrays",
    "-fimplicit-*", "-fcheck-new", "-fabi-version", "-fgnuc-version",
    "-fuse-cxa-atexit", "-fnonansi-builtins",
    // Arithmetic. An executor computes each operand as the original does, and
    // no
    // identity is ever an operand of the program's own.
    "-ffast-math", "-funsafe-math-optimizations", "-fassociative-math",
    "-freciprocal-math", "-ffinite-math-only", "-fsigned-zeros",
    "-ftrapping-math", "-frounding-math", "-fsignaling-nans", "-fmath-errno",
    "-fcx-*", "-ffp-*", "-ffloat-store", "-fexcess-precision", "-fhonor-*",
    "-fapprox-func", "-fdenormal-fp-math", "-fveclib", "-fwrapv*",
    "-fstrict-overflow",
    // Optimisation and the machine, which keep a program's meaning.
    "-O*", "-m*", "--param*", "-target", "--target", "-flto*",
    "-ffat-lto-objects", "-fwhole-program*", "-fuse-linker-plugin",
    "-fprofile-*", "-fauto-profile", "-fbranch-*", "-ftree-*", "-fipa-*",
    "-finline*", "-findirect-inlining", "-fearly-inlining",
    "-fpartial-inlining", "-fkeep-*", "-funroll-*", "-fpeel-loops",
    "-funswitch-loops", "-fsplit-loops", "-fsplit-paths", "-fsplit-wide-types*",
    "-fsplit-ivs-in-unroller", "-fsplit-lto-unit",
    "-fvariable-expansion-in-unroller", "-fversion-loops-for-strides",
    "-floop-*", "-fgraphite*", "-fmove-loop-*",
    "-faggressive-loop-optimizations", "-funsafe-loop-optimizations",
    "-ffinite-loops", "-fprefetch-loop-arrays", "-fpredictive-commoning",
    "-fivopts", "-fvect*", "-fslp-vectorize", "-fsimd-cost-model", "-falign-*",
    "-fsched*", "-fsel*", "-fmodulo-sched*", "-fgcse*", "-fcse-*", "-fdce",
    "-fdse", "-flifetime-dse", "-fira-*", "-flra-*", "-fpeephole*",
    "-freorder-*", "-frename-registers", "-fweb", "-ftracer", "-fcrossjumping",
    "-fthread-jumps", "-fif-conversion*", "-fguess-branch-probability",
    "-fexpensive-optimizations", "-fstrength-reduce", "-fforce-addr",
    "-fcaller-saves", "-fdefer-pop", "-fshrink-wrap*", "-fstore-merging",
    "-fcode-hoisting", "-fforward-propagate", "-fdevirtualize*",
    "-fstrict-vtable-pointers", "-foptimize-*", "-fomit-frame-pointer",
    "-fdelete-null-pointer-checks", "-fisolate-erroneous-*", "-fjump-tables",
    "-fmerge-*", "-fconserve-stack", "-fstack-reuse", "-ftoplevel-reorder",
    "-funit-at-a-time",
    // Checks that the compiler adds to the executor as to the original.
    "-fsanitize*", "-fstack-protector*", "-fstack-clash-protection",
    "-fstack-check", "-fcf-protection", "-fhardened", "-ftrivial-auto-var-init",
    "-fzero-*", "-pg", "-p", "-finstrument-functions*",
    "-fpatchable-function-entry",
    // Symbols, sections, the toolchain and the link.
    "-fPIC", "-fpic", "-fPIE", "-fpie", "-fplt", "-fcommon", "-fvisibility*",
    "-fsemantic-interposition", "-ffunction-sections", "-fdata-sections",
    "-ftls-model", "-fgnu-unique", "-faddrsig", "-funwind-tables",
    "-fasynchronous-unwind-tables", "-fintegrated-*", "-fuse-ld", "-shared*",
    "-static-*", "-pie", "-no-pie", "-rdynamic", "-s", "-nodefaultlibs",
    "-nostartfiles", "-rtlib", "--rtlib", "-unwindlib", "--unwindlib",
    "--ld-path", "--config*", "-resource-dir", "-B*", "--sysroot", "-isysroot",
    "-imultilib", "--gcc-*", "-specs", "--specs", "-Xassembler", "-cxx", "-cc",
    // Clang's own words for a precompiled header, which is read from its text.
    "-include-pch", "-include", "-emit-pch"};

bool isListed(ArrayRef<StringRef> rows, StringRef option) {
  return any_of(rows, [&](StringRef row) {
    return row.consume_back("*") ? option.starts_with(row) : option == row;
  });
}

bool isUnderstood(StringRef option) {
  if (isListed(refused, option))
    return false;
  const std::string name = option.starts_with("-fno-")
                               ? "-f" + option.drop_front(5).str()
                               : option.str();
  // Turning a feature off leaves nothing of it to understand.
  return !option.starts_with("-") ||
         isListed(understood, StringRef(name).split('=').first) ||
         is_contained(
             {"-fno-trapv", "-fno-non-call-exceptions", "-fno-openacc"},
             option);
}

} // namespace

std::string findUnknownOption(ArrayRef<std::string> flags) {
  Words words = {"cc"};
  append_range(words, flags);
  for (const Argument &argument : Invocation(words, ".").arguments) {
    const bool passesOn =
        argument.option == "-Xclang" || argument.option == "-Xpreprocessor";
    const StringRef option = passesOn ? argument.value : argument.words.front();
    if ((passesOn || argument.role == Role::Other) && !isUnderstood(option))
      return option.str();
  }
  return "";
}

} // namespace ie
