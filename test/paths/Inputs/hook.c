// A rewritable loop that any call of a `void (*)(void)` may reach.
int idx[9];
long y[9];

static void kernel(void) {
#pragma omp parallel for
  for (int i = 0; i < 9; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}
void (*hook)(void) = kernel;
