// ie-wrap COMPILER ARGS...: the compiler, with rewriting and the runtime.
#include "wrap/Compile.h"
#include "wrap/Compiler.h"
#include "llvm/Support/raw_ostream.h"

using ie::operator+;

static const char help[] = R"(usage: ie-wrap COMPILER ARGS...

Compiles and links as COMPILER ARGS... would, and gives irregular OpenMP loops
inspectors and executors. What it cannot improve, it compiles as written.
ie-gcc, ie-g++, ie-clang and ie-clang++ are the same in one word.

  make CC=ie-gcc CXX=ie-g++
  CC=ie-gcc CXX=ie-g++ cmake -B build

When building:
  IE_REPORTS=DIR        keep what was found, for `ie-rewrite --reports DIR`
  IE_COMPILE_DB=DIR     see the whole program, from DIR/compile_commands.json
  IE_RUNTIME=shared     link libie.so, instead of a copy of the runtime

When running the program:
  IE_STATS=FILE         write what each loop did (%p: process, %r: MPI rank)
  IE_STRATEGY=NAME      auto (the default), original, executor, or a strategy
  IE_DETERMINISTIC=1    the same bits at any number of threads
  IE_MEMORY_LIMIT=SIZE  a cap on plans and buffers, such as 512M

`ie-compare -- PROGRAM` says whether it helped, and whether the output agrees.
)";

int main(int argc, char **argv) {
  const ie::Words arguments(argv + 1, argv + argc);
  if (const std::string compiler = ie::compilerNamedBy(argv[0]);
      !compiler.empty())
    ie::wrapCompiler(ie::Words{compiler} + arguments,
                     ie::Installation(argv[0]));

  const llvm::StringRef first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    llvm::outs() << help;
    return 0;
  }
  if (first == "--version") {
    llvm::outs() << "ie-wrap " IE_VERSION "\n";
    return 0;
  }
  if (first.empty() || first.starts_with("-")) {
    llvm::errs() << "ie-wrap: error: "
                 << (first.empty() ? "no compiler given"
                                   : "unknown option '" + first.str() + "'")
                 << "; usage: ie-wrap COMPILER ARGS...\n";
    return 1;
  }
  ie::wrapCompiler(arguments, ie::Installation(argv[0]));
}
