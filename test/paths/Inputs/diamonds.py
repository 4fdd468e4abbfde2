"""diamonds.py COUNT: a program with 2**COUNT call paths to its one loop."""

import sys

count = int(sys.argv[1])
print("""static int idx[9];
static double y[9], x[9];
static void d0(double *to, double *from) {
#pragma omp parallel for
  for (int i = 0; i < 9; ++i) {
#pragma omp atomic
    to[idx[i]] += from[i];
  }
}""")
for i in range(1, count + 1):
    for side in "lr":
        print(f"static void {side}{i}(double *p, double *q) {{ d{i - 1}(p, q); }}")
    print(f"static void d{i}(double *p, double *q) {{ *q ? l{i}(p, q) : r{i}(p, q); }}")
print(f"int main(void) {{ for (int step = 0; step < 3; ++step) d{count}(y, x); }}")
