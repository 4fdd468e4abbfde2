// MPI orders one origin's accumulates to a location, and a lock gives access to
// one target only. The window is short, and its unit is not the element's size.
#include "remote_inputs.h"

#include <mpi.h>

#include <algorithm>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  constexpr int part = 37, trips = 2000;
  int me, pes;
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &pes);
  long *cells;
  MPI_Win window;
  MPI_Win_allocate(part * sizeof(long), 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &cells, &window);
  std::fill_n(cells, part, 0);
  std::vector<long> amount(trips);
  std::vector<MPI_Aint> place(trips);
  for (int i = 0; i < trips; ++i) {
    amount[i] = i % 9;
    place[i] = mix(i) % part * sizeof(long);
  }
  const int next = (me + 1) % pes;
  long sum = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  for (int sweep = 0; sweep < 4; ++sweep) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    for (int i = 0; i < trips; ++i)
      MPI_Accumulate(&amount[i], 1, MPI_LONG, next, place[i], 1, MPI_LONG,
                     i % 101 == sweep ? MPI_REPLACE : MPI_SUM, window);
    MPI_Win_flush(next, window);
    for (int i = 0; i < trips; ++i) {
      long value;
      MPI_Get(&value, 1, MPI_LONG, next, place[i], 1, MPI_LONG, window);
      MPI_Win_flush_local(next, window);
      sum += value * (i + 1);
    }
    MPI_Win_unlock(next, window);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (me == 0)
    report(1, static_cast<double>(sum));
  MPI_Win_free(&window);
  MPI_Finalize();
}
