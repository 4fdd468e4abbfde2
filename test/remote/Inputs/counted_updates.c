// Counts a process's remote updates, by the linker's --wrap, and prints them as
// it ends. Packets would not do: TCP merges those of updates as time allows.
#include <mpi.h>
#include <stdio.h>

static long updates;

__attribute__((destructor)) static void report(void) {
  printf("updates %ld\n", updates);
}

#ifdef COUNTS_SHMEM
void __real_shmem_long_atomic_add(long *, long, int);
void __wrap_shmem_long_atomic_add(long *element, long value, int pe) {
  ++updates;
  __real_shmem_long_atomic_add(element, value, pe);
}
/// The runtime sends by this one.
void __real_shmem_ctx_long_atomic_add(void *, long *, long, int);
void __wrap_shmem_ctx_long_atomic_add(void *context, long *element, long value,
                                      int pe) {
  ++updates;
  __real_shmem_ctx_long_atomic_add(context, element, value, pe);
}
#else
__typeof__(MPI_Accumulate) __real_MPI_Accumulate;
int __wrap_MPI_Accumulate(const void *origin, int count, MPI_Datatype type,
                          int rank, MPI_Aint at, int targetCount,
                          MPI_Datatype targetType, MPI_Op op, MPI_Win window) {
  ++updates;
  return __real_MPI_Accumulate(origin, count, type, rank, at, targetCount,
                               targetType, op, window);
}
#endif
