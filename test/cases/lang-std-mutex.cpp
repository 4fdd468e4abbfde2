// Updates under the mutexes of the C++ library.
// Flags: -std=c++17
#include "case.h"
#include <mutex>
#include <omp.h>
#include <vector>

enum { N = 6000, M = 300 };
static int idx[N];
static long y[M], order, conversions[N];
static std::mutex all;
static omp_lock_t outer;

struct Node {
  std::recursive_mutex mutex;
  double mass = 0, charge = 0;

  void deposit(double amount) {
    const std::scoped_lock guard{mutex};
    mass += amount;
    charge -= 2 * amount;
  }
};

struct Counted {
  int iteration;
  operator std::mutex &() const { return ++conversions[iteration], all; }
};

struct Bump {
  long *cell;
  ~Bump() { ++*cell; }
};

static void served(std::vector<std::mutex> &locks, Node *nodes) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::lock_guard<std::mutex> guard(locks[idx[i]]);
    if (i % 3 == 0)
      continue;
    y[idx[i]] += i;
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    nodes[idx[i]].deposit(i % 9);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::mutex *const lock = &locks[idx[i]];
    lock->lock();
    y[idx[i]] ^= i;
    lock->unlock();
  }
}

static void readsUnderLock(long *to, const long *from) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    auto guard = std::unique_lock(all);
    to[idx[i]] -= 2 * from[idx[i]];
  }
}

static void left() {
  // ie: lock-guards-more
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::lock_guard guard(all);
    y[idx[i]] += 1;
    order = order < N ? order + 1 : 0;
  }
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::unique_lock guard(all);
    y[idx[i]] += 1;
    guard.unlock();
  }
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::lock_guard<std::mutex> guard(Counted{i});
    y[idx[i]] += 1;
  }
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::lock_guard guard(all);
    const Bump bump = {y + idx[i]};
  }
  // The guard outlives the lock around it.
  // ie: lock-guards-more
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    omp_set_lock(&outer);
    std::lock_guard guard(all);
    y[idx[i]] += 1;
    omp_unset_lock(&outer);
    order = order < N ? order + 1 : 0;
  }
}

int main() {
  std::vector<std::mutex> locks(M);
  static Node nodes[M];
  static long other[M] = {1, 2, 3};
  omp_init_lock(&outer);
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round) {
    served(locks, nodes);
    readsUnderLock(y, round % 2 ? y : other);
    left();
  }
  double sum = 0;
  for (int k = 0; k < M; ++k)
    sum += k * nodes[k].mass + nodes[k].charge;
  CHECKSUM(y, M);
  CHECKSUM(conversions, N);
  printf("%ld %.0f\n", order, sum);
}

// RUN: %check %s %t
