// A getter reads one member of a particle while other threads add to another
// member of it. Using the object must not disturb those updates.
#include "case.h"
#include <vector>

struct Particle {
  double m = 1, force = 0;
  double mass() const { return m; }
};

static void atomicAdd(double &sum, double value) {
#pragma omp atomic
  sum += value;
}

int main() {
  const int n = 400000, m = 50000;
  std::vector<Particle> p(m);
  std::vector<int> from(n), to(n);
  fillIndex(from.data(), n, m, 1);
  fillIndex(to.data(), n, m, 2);
  for (int i = 0; i < n; i += 2) // Half of the edges join a few hubs.
    from[i] %= 16, to[i] %= 16;
  for (int step = 0; step < 20; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      atomicAdd(p[to[i]].force, p[from[i]].mass());
  }
  double total = 0;
  for (const Particle &each : p)
    total += each.force;
  printf("%.0f\n", total);
}

// RUN: %check %s %t
