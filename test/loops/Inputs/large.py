"""large.py nested|updates|loops COUNT: prints a source with that much of one thing."""

import sys

shape, count = sys.argv[1], int(sys.argv[2])
LOOP = "#pragma omp parallel for\nfor (int i = 0; i < n; ++i) {{\n{}}}\n"
UPDATE = "#pragma omp atomic\ny[idx[i] + {}] += {};\n"
if shape == "nested":
    body = LOOP.format(UPDATE.format(0, " + ".join(["x[i]"] * count)))
elif shape == "updates":
    body = LOOP.format("".join(UPDATE.format(k, "x[i]") for k in range(count)))
else:
    body = "".join(LOOP.format(UPDATE.format(k, "x[i]")) for k in range(count))
print(f"void f(double *y, const double *x, const int *idx, int n) {{\n{body}}}")
