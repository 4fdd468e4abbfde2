/* A client and a server, whose calls give one window different units. With
 * SERVER it is the server's file, and with TOGETHER it holds both. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 3000 };
long serve(void);

#if defined SERVER || defined TOGETHER
long serve(void) {
  static struct {
    long key, value;
  } pairs[COUNT];
  MPI_Win window;
  long sum = 0;
  for (int i = 0; i < COUNT; ++i)
    pairs[i].key = i, pairs[i].value = -1;
  MPI_Win_create(pairs, sizeof pairs, sizeof *pairs, MPI_INFO_NULL,
                 MPI_COMM_WORLD, &window);
  MPI_Win_free(&window);
  for (int i = 0; i < COUNT; ++i)
    sum += pairs[i].key - 7 * pairs[i].value;
  return sum;
}
#endif

#ifndef SERVER
static long ask(void) {
  static const long one = 1;
  MPI_Win window;
  long sum = 0;
  MPI_Win_create(NULL, 0, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
  for (int i = 0; i < COUNT; ++i) {
    long key;
    MPI_Get(&key, 1, MPI_LONG, 1, i * 1237 % COUNT, 1, MPI_LONG, window);
    MPI_Win_flush(1, window);
    sum += key;
  }
  for (int i = 0; i < 3 * COUNT; ++i)
    MPI_Accumulate(&one, 1, MPI_LONG, 1, i * 1237 % COUNT, 1, MPI_LONG, MPI_SUM,
                   window);
  MPI_Win_unlock(1, window);
  MPI_Win_free(&window);
  return sum;
}

int main(void) {
  int me;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  long sum = me ? serve() : ask();
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (me == 0)
    printf("checksum %ld\n", sum);
  MPI_Finalize();
}
#endif
