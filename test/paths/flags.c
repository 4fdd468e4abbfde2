// The flags need nothing else of the runtime, link from C, and work before `main`.
// DEFINE: %{plain} = -std=c++17 -fPIC -fno-exceptions -fno-threadsafe-statics
// RUN: cd %root/runtime
// RUN: gcc %{plain} -I. -Iinclude -c flags/Flags.cpp -o %t.o
// RUN: gcc -shared -Wl,--no-undefined %t.o -o %t.so
// RUN: gcc -std=c99 %{strictly} -Iinclude %s %build/lib/libie.a -o %t
// RUN: %t
#include <assert.h>
#include <ie/flags.h>

__attribute__((constructor)) static void early(void) { ie_setHasOuterLoop(0); }

int main(void) {
  assert(ie_isCallPathValid(0) && !ie_isCallPathValid(1));

  ie_unsetHasOuterLoop(0);
  ie_unsetHasOuterLoop(0);
  ie_unsetHasInvalidEnclosingStructure(0);
  assert(!ie_isCallPathValid(0));
  {
    IE_HAS_OUTER_LOOP(outer, 0);
    assert(ie_isCallPathValid(0));
    {
      IE_HAS_OUTER_LOOP(inner, 0);
      IE_HAS_INVALID_STRUCTURE(task, 0);
      assert(!ie_isCallPathValid(0) && ie_hasInvalidEnclosingStructure(0));
    }
    assert(ie_isCallPathValid(0));
  }
  assert(!ie_isCallPathValid(0));

  // Far more functions than the hint, first set by several threads at once.
  ie_setNumFuncsForDynamicCallPathFlags(1);
#pragma omp parallel num_threads(4)
  for (ie_u64 id = 0; id < 50000; ++id)
    ie_setHasOuterLoop(id);
  for (ie_u64 id = 0; id < 50000; ++id) {
    for (int thread = 0; thread < 4; ++thread) {
      assert(ie_isCallPathValid(id));
      ie_unsetHasOuterLoop(id);
    }
    assert(!ie_isCallPathValid(id));
  }
  return 0;
}
