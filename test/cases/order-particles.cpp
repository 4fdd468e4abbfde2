// Particles in vectors, which are checked to be apart, so any schedule and team
// may take a new order. They move after it is made.
#include "case.h"
#include <vector>

struct Particle {
  int cell;
  long speed[2];
};
struct Node {
  long load, flux;
};

static void kick(Particle &particle, long pull) { particle.speed[1] -= pull; }

static void push(std::vector<Particle> &particles, const long *field) {
  // ie: reordered
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Particle &particle = particles[i];
    particle.speed[0] += field[particle.cell];
    kick(particle, field[particle.cell + 1]);
    particle.cell = (particle.cell + int(i % 3)) % 4000;
  }
}

static long deposit(const std::vector<Particle> &particles,
                    std::vector<Node> &nodes) {
  long total = 0;
  // ie: reordered
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : total)
  for (std::size_t i = 0; i < particles.size(); ++i) {
#pragma omp atomic
    nodes[particles[i].cell].load += particles[i].speed[0];
#pragma omp atomic
    nodes[particles[i].cell].flux += particles[i].speed[1];
    total += particles[i].cell;
  }
  return total;
}

int main() {
  std::vector<Particle> particles(9000);
  std::vector<Node> nodes(4000);
  std::vector<long> field(4001);
  unsigned seed = 1;
  for (Particle &particle : particles)
    particle.cell = nextRandom(&seed, 4000);
  for (long &value : field)
    value = nextRandom(&seed, 9);
  for (int step = 0; step < 10; ++step) {
    push(particles, field.data());
    printf("%ld\n", deposit(particles, nodes));
  }
  CHECKSUM(nodes.data(), nodes.size());
}

// RUN: %check %s %t
