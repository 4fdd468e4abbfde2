/* PageRank in OpenSHMEM, written the natural way: one remote get for each edge.
 * Vertex v lives on PE v % pes. Usage: remote_ranks [SWEEPS] */
#define _POSIX_C_SOURCE 200809L
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROWS = 2048, DEGREE = 12 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void sweep(const int *edges, const double *rank, double *next, int pes) {
  for (int row = 0; row < ROWS; ++row) {
    double sum = 0;
    for (int edge = row * DEGREE; edge < (row + 1) * DEGREE; ++edge)
      sum += shmem_double_g(&rank[edges[edge] / pes], edges[edge] % pes);
    next[row] = 0.15 + 0.85 * sum / DEGREE;
  }
}

int main(int argc, char **argv) {
  static int edges[ROWS * DEGREE];
  static double rank[ROWS], next[ROWS];
  shmem_init();
  const int me = shmem_my_pe(), pes = shmem_n_pes();
  unsigned state = 1 + (unsigned)me;
  for (int edge = 0; edge < ROWS * DEGREE; ++edge)
    edges[edge] =
        (int)((state = state * 1664525 + 1013904223) >> 8) % (ROWS * pes);
  for (int row = 0; row < ROWS; ++row)
    rank[row] = row % 7;
  shmem_barrier_all();

  const double start = now();
  for (int left = argc > 1 ? atoi(argv[1]) : 20; left > 0; --left) {
    sweep(edges, rank, next, pes);
    shmem_barrier_all();
    for (int row = 0; row < ROWS; ++row)
      rank[row] = next[row];
    shmem_barrier_all();
  }
  const double seconds = now() - start;

  double sum = 0;
  for (int row = 0; row < ROWS; ++row)
    sum += row * rank[row];
  if (me == 0)
    printf("checksum %.17g\nseconds %f\n", sum, seconds);
  shmem_finalize();
}
