// The verifier accepts the rewriter's output, and rejects it once it is broken.
// DEFINE: %{verify} = ie-probe verify %s %t.broken.c -isystem%build/include
// DEFINE: %{break} = %t.c > %t.broken.c && not %{verify} | FileCheck %s
// RUN: ie-rewrite %s -o %t.c
// RUN: cp %t.c %t.broken.c && %{verify}

// RUN: sed -E 's/^ *IE_HAS_OUTER_LOOP.(\w+), /ie_u64 *\1 = ie_holdOuterLoop(/' \
// RUN:   %{break} --check-prefix=UNSET
// UNSET: verifier.c:{{[0-9]+}}: a flag is set and not unset on every exit

// RUN: sed -E 's/^ *IE_HAS_OUTER_LOOP.\w+, /ie_setHasOuterLoop(/' \
// RUN:   %{break} --check-prefix=DIFFERS
// RUN: sed -E 's/^( *IE_HAS_OUTER_LOOP.\w+), .*/\1, 7);/' \
// RUN:   %{break} --check-prefix=FUNCID
// FUNCID: no loop checks funcID 0x7

// RUN: sed 's/^  *return 0;/goto inside;/' %{break} --check-prefix=JUMP
// JUMP: cannot jump from this goto statement to its label

// RUN: sed -E 's/^( *)IE_END\(.*/\1;/' %{break} --check-prefix=END
// END: a loop's run is begun and not ended

// RUN: sed 's/^\( *y.*\) += 1/\1 += 3/' %{break} --check-prefix=DIFFERS
// RUN: sed 's/^\( *y.*\) += 2/\1 += 3/' %{break} --check-prefix=DIFFERS
// RUN: sed 's/^#pragma omp atomic//' %{break} --check-prefix=DIFFERS
// RUN: sed 's/^\(#pragma omp for\) nowait/\1/' %{break} --check-prefix=DIFFERS
// RUN: sed 's/^#line [0-9]*/#line 500/' %{break} --check-prefix=DIFFERS
// DIFFERS: the text differs from the original

int idx[100];
long y[100];
const char *const built = __TIME__;

static void team(void) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

static void solo(void) {
#pragma omp for nowait
  for (int i = 0; i < 100; ++i) {
#pragma omp atomic
    y[idx[i]] += 2;
  }
}

int main(void) {
  for (int step = 0; step < 3; ++step) {
    team();
  inside:
    solo();
  }
  return 0;
}
