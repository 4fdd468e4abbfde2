// A command, one word on each line, loses no word when it is parsed.
// RUN: source %S/Inputs/fuzz.sh
// RUN: seed ccache gcc -fopenmp -c a.c -o a.o -MD -MF a.d -Iinc -isystem inc
// RUN: seed mpicxx -x c++ - -x none a.ii -include h.h -Wl,-z,now -lm -static
// RUN: seed a-b-c-gcc --target=x86_64-linux-gnu -fno-openmp a.i -DX -Xclang -E
// RUN: fuzz %s %root/lib/command/{Invocation,Options}.cpp
#include "command/Invocation.h"
#include <cassert>

using namespace ie;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const llvm::StringRef text(data, size);
  // No argument holds a NUL, and a response file would be read from the disk.
  if (text.contains('\0') || text.contains('@'))
    return -1;
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  const Words command(lines.begin(), lines.end());

  const Invocation invocation(command, ".");
  // Only aliases are spelled anew.
  const Words plain = invocation.commandWithout({});
  assert(plain == command || text.contains("--") ||
         text.contains("-serialize"));
  assert(Invocation(plain, ".").commandWithout({}) == plain);
  assert(!invocation.links() || !invocation.has("-c"));
  assert(!invocation.enablesOpenMP() || text.contains("openmp"));

  const Invocation again = invocation.preprocessingAgain();
  assert(again.has(Role::Source) == invocation.has(Role::Source));
  assert(again.links() == invocation.links());
  return 0;
}
