// ie-wrap COMPILER ARGS...: the compiler, with rewriting and the runtime.
#include "wrap/Compile.h"
#include "llvm/Support/raw_ostream.h"

static const char help[] = R"(usage: ie-wrap COMPILER ARGS...

Compiles and links as COMPILER ARGS... would, and gives irregular OpenMP loops
inspectors and executors. What it cannot improve, it compiles as written.

  make CC="ie-wrap gcc" CXX="ie-wrap g++"
  CC="ie-wrap gcc" CXX="ie-wrap g++" cmake -B build

When building:
  IE_COMPILE_DB=DIR     see the whole program, from DIR/compile_commands.json

When running the program:
  IE_STATS=FILE         write what each loop did (%p: process, %r: MPI rank)
  IE_STRATEGY=NAME      auto (the default), original, executor, or a strategy
  IE_DETERMINISTIC=1    the same bits at any number of threads
  IE_MEMORY_LIMIT=SIZE  a cap on plans and buffers, such as 512M

`ie-rewrite --report=text` says which loops are rewritten, or why not.
)";

int main(int argc, char **argv) {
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
  ie::wrapCompiler({argv + 1, argv + argc}, ie::Installation(argv[0]));
}
