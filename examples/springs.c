// A cloth of springs. Each spring pulls on its two nodes, so the force loop
// needs atomics. Forces are whole numbers: any order gives the same sums.
#include <omp.h>
#include <stdio.h>

enum { side = 1024, nodes = side * side, steps = 100 };

struct Spring {
  int from, to;
};

static struct Spring springs[3 * nodes];
static double height[nodes], force[nodes];

static int weave(void) {
  int count = 0;
  for (int node = 0; node < nodes - side - 1; ++node) {
    springs[count++] = (struct Spring){node, node + 1};
    springs[count++] = (struct Spring){node, node + side};
    springs[count++] = (struct Spring){node, node + side + 1};
    height[node] = (node % 101) * (node % 37);
  }
  return count;
}

static void pull(int count) {
#pragma omp parallel for
  for (int s = 0; s < count; ++s) {
    const double stretch = height[springs[s].to] - height[springs[s].from];
#pragma omp atomic
    force[springs[s].from] += stretch;
#pragma omp atomic
    force[springs[s].to] -= stretch;
  }
}

static void relax(void) {
#pragma omp parallel for
  for (int node = 0; node < nodes; ++node) {
    height[node] += (int)(force[node] / 8);
    force[node] = 0;
  }
}

int main(void) {
  const int count = weave();
  const double start = omp_get_wtime();
  for (int step = 0; step < steps; ++step) {
    pull(count);
    relax();
  }
  const double seconds = omp_get_wtime() - start;

  double energy = 0;
  for (int node = 0; node < nodes; ++node)
    energy += height[node] * height[node];
  printf("energy %.0f, %.3f s\n", energy, seconds);
}
