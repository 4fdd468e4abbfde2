/* Each process reads 8,192 elements of the next two, however many there are. */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  enum { count = 4096 };
  int me, processes;
  long *cells, sum = 0;
  MPI_Win window;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &processes);
  MPI_Win_allocate(count * sizeof(long), sizeof(long), MPI_INFO_NULL,
                   MPI_COMM_WORLD, &cells, &window);
  for (int i = 0; i < count; ++i)
    cells[i] = i;
  MPI_Win_lock_all(0, window);
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < 8 * count; ++i) {
    const int rank = (me + 1 + i / count % 2) % processes;
    long value;
    MPI_Get(&value, 1, MPI_LONG, rank, i * 2531L % count, 1, MPI_LONG, window);
    MPI_Win_flush(rank, window);
    sum += value;
  }
  if (me == 0)
    printf("checksum %ld\n", sum);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
