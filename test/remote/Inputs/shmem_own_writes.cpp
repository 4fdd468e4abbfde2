// Inside one loop a PE reads back what it put, stored and added. A copy taken
// before the write must not serve the read.
#include "remote_inputs.h"

#include <shmem.h>

int main() {
  shmem_init();
  constexpr int part = 512, trips = 4000;
  const int me = shmem_my_pe(), pes = shmem_n_pes();
  // Each PE has its own part of every PE's table, so there is no race.
  auto *table = static_cast<long *>(shmem_calloc(part * pes, sizeof(long)));
  shmem_barrier_all();
  long sum = 0;
  for (int sweep = 0; sweep < 4; ++sweep) {
    for (int i = 0; i < trips; ++i) {
      const int pe = mix(i) % pes;
      long *const cell = &table[me * part + mix(i + trips) % part];
      sum += shmem_long_g(cell, pe);
      if (i % 50 == 0 && pe == me) {
        *cell += 3;
      } else if (i % 50 == 1) {
        shmem_long_p(cell, i, pe);
        shmem_quiet();
      } else if (i % 50 == 2) {
        shmem_long_atomic_add(cell, 7, pe);
        shmem_quiet();
      }
      sum += 2 * shmem_long_g(cell, pe);
    }
    shmem_barrier_all();
  }
  if (me == 0)
    report(1, static_cast<double>(sum));
  shmem_finalize();
}
