// Each loop is followed by its verdict, and no other loop has one.
// RUN: ie-rewrite %s --report=json -- -fopenmp $(oshcc --showme:compile | sed 's/-I/-isystem/g') > report.json
// RUN: python3 %S/Inputs/verdicts.py %s report.json
// clang-format off
#include <mpi.h>
#include <shmem.h>
#include <algorithm>
#include <cstdlib>
#include <vector>

extern long *x, *y, s;
extern int *idx, n, pe;
extern MPI_Win w;
extern volatile int stop;
void unseen();

namespace first {
inline void unused() { shmem_long_atomic_inc(x, pe); }
const auto read = [](int i) { return shmem_long_g(x + i, pe); };
void sum(int left, const int *next) {
  while (left--) // gather
    s += read(*next++);
}
}

struct Far {
  long *base;
  long operator[](int i) const { return shmem_long_g(base + i / n, i % n); }
};
template <class T> T total(const T *from) {
  T sum = 0;
  for (int i = 0; i < n; ++i) { // gather
    T value;
    shmem_getmem(&value, from + idx[i], sizeof value, pe);
    sum += value;
  }
  return sum;
}

void served(const Far &far, const std::vector<int> &keys) {
  s = total(x) + total(idx);
  for (const int key : keys) // gather
    s += far[key];
  for (int step = 0; step < n; ++step) {
    for (int i = 0; i < n; ++i) // scatter
      for (long j = far[i]; j < far[i + 1]; ++j)
        shmem_long_atomic_inc(y + idx[j], pe);
    shmem_barrier_all();
  }
  for (long next = s; next >= 0;) // gather
    next = far[next];
  for (int low = 0, high = n; low < high;) { // gather
    const int middle = (low + high) / 2;
    if (far[middle] < s) low = middle + 1; else high = middle;
  }
#pragma omp parallel for default(none) shared(far, idx, n) reduction(+ : s) // gather
  for (int i = 0; i < n; ++i)
    s += far[idx[i]];
  for (int i = 0; i < n; ++i) { // gather
    MPI_Request request;
    MPI_Rget(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, w, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  std::for_each(keys.begin(), keys.end(), [&](int key) { s += far[key]; }); // gather
  for (int i = 0; i < n; ++i) { // scatter
    if (n < 0) exit(1);
    shmem_long_atomic_inc(x + rand() % n, pe);
  }
  // ie: trust
  for (int i = 0; i < n; ++i) { // gather
    s += far[idx[i]];
    unseen();
  }
}

void polling(const Far &far) {
  while (far[0] == 0) {} // polls
  for (int tries = 0; tries < n; ++tries) // polls
    if (far[0]) break;
  for (int i = 0; i < n; ++i) // polls
    if (!far[i]) --i;
  for (int i = 0; i < n;) // polls
    if (far[i]) ++i;
  for (int i = 0; i < n; ++i) { // polls
  again:
    if (!far[i]) goto again;
  }
  long seen = 0;
  for (int tries = 0; tries < n && !seen; ++tries) // polls
    seen = far[tries % 4];
  while (!seen) // polls
    shmem_long_get(&seen, x, 1, pe);
}

void left(const Far &far, MPI_Request *other) {
  for (int i = 0; i < n; ++i) // communicates
    s += far[i] + shmem_long_atomic_fetch_add(x, 1, pe);
  for (int i = 0; i < n; ++i) { // communicates
    shmem_long_atomic_add(x + idx[i], 1, pe);
    shmem_fence();
  }
  for (int i = 0; i < n; ++i) { // communicates
    MPI_Win_lock(MPI_LOCK_SHARED, pe, 0, w);
    MPI_Get(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, w);
    MPI_Win_unlock(pe, w);
  }
  for (int i = 0; i < n; ++i) { // communicates
    MPI_Accumulate(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, MPI_SUM, w);
    MPI_Win_flush(pe, w);
  }
  for (int i = 0; i < n; ++i) { // communicates
    MPI_Wait(other + i, MPI_STATUS_IGNORE);
    MPI_Get(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, w);
    MPI_Win_flush(pe, w);
  }
  for (int i = 0; i < n; ++i) // no-completion
    MPI_Get(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, w);
  for (int i = 0; i < n; ++i) // no-completion
    MPI_Rget(y + i, 1, MPI_LONG, pe, idx[i], 1, MPI_LONG, w, other + i);
  for (int i = 0; i < n; ++i) // unknown-call
    if (far[i] < 0) exit(0);
  for (int i = 0; i < n && !stop; ++i) // synchronises
    shmem_long_atomic_inc(x + idx[i], pe);
  for (int i = 0; i < n; ++i) { // unknown-call
    s += far[idx[i]];
    unseen();
  }
  // ie: off
  for (int i = 0; i < n; ++i) // opted-out
    for (int j = 0; j < n; ++j)
      s += far[idx[j]];
}
