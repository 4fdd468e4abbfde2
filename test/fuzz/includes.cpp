// Any text may be a source to scan for headers, or a response file.
// RUN: source %S/Inputs/fuzz.sh
// RUN: seed '#include "input.c"' '# include_next <a.h>' '#include NAME' '#pragma omp for'
// RUN: seed '-I. "-include input.c" -DX=omp @input.c' "'-o' a\\ b"
// RUN: FUZZ_RUNS=$((${FUZZ_RUNS:-20000} / 4)) fuzz %s %root/lib/{wrap/Includes,command/Invocation,command/Options}.cpp
#include "wrap/Includes.h"
#include <cassert>
#include <fstream>

using namespace ie;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const llvm::StringRef text(data, size);
  // A path could lead out of the test's folder.
  if (text.contains('/'))
    return -1;
  std::ofstream("input.c") << text.str();

  const Invocation invocation(Words{"cc", "input.c", "@input.c"}, ".");
  assert(invocation.has(Role::Source));
  const UserFiles files = scanUserFiles(invocation, "input.c");
  assert(files.paths.front() == "./input.c");
  assert(files.mayHoldLoop || !text.contains("pragma omp "));
  return 0;
}
