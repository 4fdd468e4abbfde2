// Every kind of serial loop sets the flag, and every way out clears it: each
// case ends with one call outside all loops.
// RUN: ie-wrap gcc -std=c99 %{strictly} -O1 %s -o %t
// RUN: env IE_CALL_PATH=flags %count %t %s | FileCheck %s
// RUN: ie-wrap clang -std=c99 %{strictly} -Wno-unknown-pragmas %s -o %t
// RUN: env IE_CALL_PATH=flags %count %t %s | FileCheck %s
// RUN: %count %t %s | FileCheck %s --check-prefix=AUTO
#include "kernel.h"

static int next(int *count) {
  kernel();
  return ++*count < 3;
}

static void returns(void) {
  for (;;) {
    kernel();
    return;
  }
}

static void recurse(int depth) {
  for (int i = 0; i < 2; ++i) {
    if (depth > 0)
      recurse(depth - 1);
    kernel();
  }
}

static void pong(int depth);
static void ping(int depth) {
  kernel();
  if (depth > 0)
    pong(depth);
}
static void pong(int depth) {
  for (int i = 0; i < 2; ++i)
    ping(depth - 1);
}

void visible(void);
inline void inlined(void) {
  for (int i = 0; i < 2; ++i)
    visible();
}
extern void inlined(void);
void visible(void) { kernel(); }

#define THRICE for (int k = 0; k < 3; ++k)

int main(int argc, char **argv) {
  int n = 0;
  // CHECK: whileLoop: 3 of 4
  CASE(whileLoop) while (n++ < 3) kernel();
  // CHECK: doLoop: 3 of 4
  CASE(doLoop) do kernel();
  while (++n < 3)
    ;
  // CHECK: doOnce: 0 of 2
  CASE(doOnce) do kernel();
  while (0)
    ;
  // CHECK: condition: 3 of 4
  CASE(condition) while (next(&n)) {}
  // CHECK: initialiser: 0 of 2
  CASE(initialiser) for (next(&n); n < 3; ++n) {}
  // CHECK: macro: 3 of 4
  CASE(macro) THRICE kernel();
  // CHECK: breaks: 1 of 2
  CASE(breaks) for (;;) {
    kernel();
    break;
  }
  // CHECK: returns: 1 of 2
  CASE(returns) returns();
  // CHECK: jumpsOut: 1 of 2
  CASE(jumpsOut) for (;;) {
    kernel();
    goto end;
  }
  // CHECK: recursion: 14 of 15
  CASE(recursion) recurse(2);
  // CHECK: mutualRecursion: 6 of 8
  CASE(mutualRecursion) ping(2);
  // CHECK: inlineFunction: 2 of 3
  CASE(inlineFunction) inlined();
  // CHECK: unrolled: 4 of 5
  CASE(unrolled) {
#pragma GCC unroll 2
    for (int i = 0; i < 4; ++i)
      kernel();
  }
  // CHECK: unknownToClang: 4 of 5
  CASE(unknownToClang) {
    n = 0;
#pragma GCC ivdep
    for (int i = 0; i < 4; ++i)
      kernel();
  }

  // No guard can stand around these two, so repetition makes them valid.
  // CHECK: jumpsIn: 0 of 21
  // AUTO: jumpsIn: {{[12][0-9]}} of 21
  CASE(jumpsIn) {
    goto inside;
    while (++n < 20) {
    inside:
      kernel();
    }
  }
  // CHECK: switchesIn: 0 of 21
  // AUTO: switchesIn: {{[12][0-9]}} of 21
  CASE(switchesIn) switch (argc) {
  default:
    do {
      ++n;
      // Falls through.
    case 2:
      kernel();
    } while (n < 19);
  }
end:
  kernel();
  return 0;
}
