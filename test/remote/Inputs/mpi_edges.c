/* Calls that fail, puts from before a loop, a window whose handle is used again,
 * and polling that looks like a walk. */
#include <mpi.h>
#include <stdio.h>

static int me;
static long *cells;

static MPI_Win openWindow(int count, long first) {
  MPI_Win window;
  MPI_Win_allocate(count * (MPI_Aint)sizeof(long), sizeof(long), MPI_INFO_NULL,
                   MPI_COMM_WORLD, &cells, &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  for (int i = 0; i < count; ++i)
    cells[i] = first + i;
  MPI_Win_lock_all(0, window);
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
  return window;
}

static void closeWindow(MPI_Win window) {
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static long sum(MPI_Win window, int count, int rank) {
  long total = 0;
  for (int i = 0; i < 4000; ++i) {
    long value = -1;
    const int status = MPI_Get(&value, 1, MPI_LONG, i % 700 == 699 ? rank : !me,
                               i * 37 % count, 1, MPI_LONG, window);
    total += 1000000L * (status != MPI_SUCCESS);
    total += 1000000L * (MPI_Win_flush(!me, window) != MPI_SUCCESS) + value;
  }
  return total;
}

static long findFlag(MPI_Win window) {
  long value = 0;
  for (int i = 0; value >= 0 && i < 2; i = 1 - i) {
    MPI_Get(&value, 1, MPI_LONG, 1, i, 1, MPI_LONG, window);
    MPI_Win_flush(1, window);
  }
  return value;
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  long total = 0;
  for (int count = 2000; count > 0; count -= 900) {
    MPI_Win window = openWindow(count, count);
    total += sum(window, count, !me) + sum(window, count, MPI_PROC_NULL) +
             sum(window, count, 7);
    const long changed = 5;
    MPI_Put(&changed, 1, MPI_LONG, !me, 37, 1, MPI_LONG, window);
    total += sum(window, count, !me);
    closeWindow(window);
  }

  MPI_Win window = openWindow(2, 0);
  if (me == 1) {
    for (const double start = MPI_Wtime(); MPI_Wtime() < start + 0.2;)
      MPI_Win_flush_all(window);
    cells[1] = -3;
    MPI_Win_sync(window);
  } else {
    total += findFlag(window);
    printf("checksum %ld\n", total);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  closeWindow(window);
  MPI_Finalize();
}
