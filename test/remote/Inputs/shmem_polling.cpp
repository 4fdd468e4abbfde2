// A loop of gets waits for other PEs' flags. Served from a copy, it never ends.
#include "remote_inputs.h"

#include <shmem.h>

int main() {
  shmem_init();
  constexpr int count = 64;
  const int me = shmem_my_pe(), pes = shmem_n_pes();
  auto *ready = static_cast<long *>(shmem_calloc(count, sizeof(long)));
  shmem_barrier_all();
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i)
    order[i] = i * 37 % count;
  long sum = 0;
  for (int sweep = 1; sweep <= 3; ++sweep) {
    if (me == 1) {
      for (int i = 0; i < count; ++i) {
        for (const double start = now(); now() < start + 1e-4;)
          shmem_quiet();
        shmem_long_p(&ready[order[i]], sweep, me);
        shmem_quiet();
      }
    } else {
      for (int i = 0; i < count; ++i) {
        long seen;
        do
          seen = shmem_long_g(&ready[order[i]], 1 % pes);
        while (seen != sweep);
        sum += seen;
      }
    }
    shmem_barrier_all();
  }
  if (me == 0)
    report(1, static_cast<double>(sum));
  shmem_finalize();
}
