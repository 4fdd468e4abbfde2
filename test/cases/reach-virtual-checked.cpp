// Virtual calls on classes that another unit extends. Its subclasses read the target, update
// it atomically, and start a thread that runs a rewritten loop.
// Second unit: -DSUBCLASSES
#include "case.h"
#include <memory>
#include <thread>
#include <vector>

enum { N = 6000, M = 400, KINDS = 4 };
struct Padding {
  virtual ~Padding() = default;
  long unused = 0;
};
struct Particle {
  virtual ~Particle() = default;
  virtual long weight(long *, int) const { return mass; }
  virtual long operator()() const = 0;
  void deposit(long *y, const int *node) const;
  long mass = 2;
};
struct Dry : Particle {
  long operator()() const override { return 1; }
};
struct Wet : Padding, Particle {
  long weight(long *, int) const override { return mass + water; }
  long operator()() const override { return water; }
  long water = 3;
};
Particle *makeStranger(int kind);

#ifdef SUBCLASSES
namespace {
struct Reads : Dry {
  long weight(long *y, int i) const override { return y[M + i] + 1; }
};
struct Updates : Dry {
  long weight(long *y, int i) const override {
    __atomic_fetch_add(&y[i % M], 5, __ATOMIC_RELAXED);
    return 1;
  }
};
struct Delegates : Dry {
  long weight(long *, int i) const override {
    if (i < N - 200)
      return 0;
    long counts[2] = {};
    const int side[] = {0, 1, 1};
    std::thread([&] {
      for (int step = 0; step < 2; ++step) {
#pragma omp parallel for num_threads(1)
        for (int k = 0; k < 3; ++k) {
#pragma omp atomic
          counts[side[k]] += 1;
        }
      }
    }).join();
    return counts[1];
  }
};
} // namespace
Particle *makeStranger(int kind) {
  return kind == 1   ? static_cast<Particle *>(new Reads)
         : kind == 2 ? static_cast<Particle *>(new Updates)
                     : new Delegates;
}
#else
void Particle::deposit(long *y, const int *node) const {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[node[i]] += weight(y, 0);
  }
}

int main() {
  std::vector<int> node(N), own(N);
  fillIndex(node.data(), N, M - 2, 1);
  std::vector<long> y(M + N), z(M);
  for (int kind = 0; kind < KINDS; ++kind) {
    std::vector<std::unique_ptr<Particle>> particles;
    for (int i = 0; i < N; ++i) {
      own[i] = M + i;
      particles.emplace_back(kind && i % 97 == 50 ? makeStranger(kind)
                             : i % 3 ? static_cast<Particle *>(new Dry)
                                     : new Wet);
    }
    for (int step = 0; step < 5; ++step) {
      // ie: scatter
#pragma omp parallel for
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[own[i]] += 1;
        long *const pair = &y[node[i]];
#pragma omp atomic
        pair[0] += 1;
        const long weight = particles[i]->weight(y.data(), i);
#pragma omp atomic
        pair[1] += weight;
        for (int c = 0; c < 3; ++c) {
#pragma omp atomic
          z[node[i] + c] += (*particles[i])();
        }
      }
#pragma omp parallel
      {
        // ie: scatter
#pragma omp for nowait
        for (int i = 0; i < N; ++i) {
          const Particle &particle = *particles[i];
#pragma omp atomic
          y[own[i]] += 1;
#pragma omp atomic
          y[node[i]] += particle.weight(y.data(), i);
        }
      }
      // A known overrider reads the element that its iteration has updated.
      std::vector<Wet> wet(N);
      // ie: scatter
#pragma omp parallel for
      for (int i = 0; i < N; ++i) {
        const Particle *const particle = &wet[own[i] - M];
#pragma omp atomic
        wet[own[i] - M].water += i;
#pragma omp atomic
        z[node[i]] += (*particle)();
      }
      // ie: unknown-call
#pragma omp parallel for
      for (int i = 0; i < N; ++i) {
        const long weight = (*particles[i])();
#pragma omp critical
        z[node[i]] += weight;
      }
      particles[0]->deposit(y.data(), node.data());
    }
    CHECKSUM(y.data(), M + N);
    CHECKSUM(z.data(), M);
  }
}
#endif

// RUN: %check %s %t
