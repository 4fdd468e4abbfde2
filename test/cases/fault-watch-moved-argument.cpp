// A watched argument is an xvalue, which the callee changes.
#include "case.h"
#include <utility>

enum { N = 20000, M = 1024 };
struct Particle {
  long charge;
};
static long take(Particle &&particle) {
  return std::exchange(particle.charge, 0);
}

void deposit(long *y, Particle *particles, const int *idx) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long charge = take(std::move(particles[i]));
#pragma omp atomic
    y[idx[i]] += charge;
  }
}

int main() {
  static int idx[N];
  static long y[M];
  static Particle particles[N];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (Particle &particle : particles)
      ++particle.charge;
    deposit(y, particles, idx);
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t
