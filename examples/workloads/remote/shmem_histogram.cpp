// Repeated weighted histograms in OpenSHMEM, with one remote atomic for each
// item. The expert counts locally, and each owner collects its part.
#include "remote_inputs.h"

#include <shmem.h>

#include <algorithm>

static void count(const std::vector<int> &keys, long *bins, int sweep,
                  int pes) {
  for (size_t i = 0; i < keys.size(); ++i)
    shmem_long_atomic_add(&bins[keys[i] / pes], sweep + 1, keys[i] % pes);
}

static void expertCount(const std::vector<int> &keys, long *bins, int rows,
                        int sweep, int pes) {
  static auto *mine =
      static_cast<long *>(shmem_malloc(sizeof(long) * rows * pes));
  static std::vector<long> theirs(rows);
  std::fill_n(mine, rows * pes, 0);
  for (int key : keys)
    mine[key % pes * rows + key / pes] += sweep + 1;
  shmem_barrier_all();
  for (int pe = 0; pe < pes; ++pe) {
    shmem_long_get(theirs.data(), &mine[shmem_my_pe() * rows], rows, pe);
    for (int row = 0; row < rows; ++row)
      bins[row] += theirs[row];
  }
}

int main(int argc, char **argv) {
  shmem_init();
  const int me = shmem_my_pe(), pes = shmem_n_pes();
  const Options options(argc, argv, 19, 11);
  const Csr graph = localRows(options.scale, me, pes);
  auto *bins = static_cast<long *>(shmem_malloc(graph.rows * sizeof(long)));
  std::fill_n(bins, graph.rows, 0);
  shmem_barrier_all();

  const double start = now();
  for (int sweep = 0; sweep < options.sweeps; ++sweep) {
    if (options.expert)
      expertCount(graph.column, bins, graph.rows, sweep, pes);
    else
      count(graph.column, bins, sweep, pes);
    shmem_barrier_all();
  }
  const double seconds = now() - start;

  static double share;
  share = checksum(bins, graph.rows, me, pes);
  shmem_barrier_all();
  if (me == 0) {
    double sum = 0;
    for (int pe = 0; pe < pes; ++pe)
      sum += shmem_double_g(&share, pe);
    report(seconds, sum);
  }
  shmem_finalize();
}
