// Gets that share no page, so that a copy of one serves no other. It is built
// for OpenSHMEM, or with USE_MPI for MPI. There is no expert's variant.
#include "remote_inputs.h"

#ifdef USE_MPI
#include <mpi.h>
#else
#include <shmem.h>
#endif

constexpr long page = 512;

#ifdef USE_MPI
static MPI_Win window;
static int me, pes;

static double *start(long elements) {
  double *x;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &pes);
  MPI_Win_allocate(elements * long{sizeof(double)}, sizeof(double),
                   MPI_INFO_NULL, MPI_COMM_WORLD, &x, &window);
  MPI_Win_lock_all(0, window);
  return x;
}
static double get(const double *, long at, int pe) {
  double value;
  MPI_Get(&value, 1, MPI_DOUBLE, pe, at, 1, MPI_DOUBLE, window);
  MPI_Win_flush(pe, window);
  return value;
}
static void meet() {
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
}
static void finish() {
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
#else
static int me, pes;

static double *start(long elements) {
  shmem_init();
  me = shmem_my_pe();
  pes = shmem_n_pes();
  return static_cast<double *>(shmem_malloc(elements * sizeof(double)));
}
static double get(const double *x, long at, int pe) {
  return shmem_double_g(&x[at], pe);
}
static void meet() { shmem_barrier_all(); }
static void finish() { shmem_finalize(); }
#endif

int main(int argc, char **argv) {
  const Options options(argc, argv, 14, 8);
  const long pages = 1L << options.scale;
  double *const x = start(pages * page);
  for (long at = 0; at < pages * page; ++at)
    x[at] = unit(at + me);
  meet();

  double sum = 0;
  const double began = now();
  for (long sweep = 0; sweep < 10L * options.sweeps; ++sweep) {
    for (long i = 0; i < pages; ++i)
      sum += get(x, i * 0x9e3779b1 % pages * page + long(mix(i + sweep) % page),
                 int((me + i) % pes));
    meet();
  }
  if (me == 0)
    report(now() - began, sum);
  finish();
}
