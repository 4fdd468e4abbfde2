/* A thin library: a table that is dealt out to the PEs. */
#include <shmem.h>

static int ownerOf(long index) { return (int)(index % shmem_n_pes()); }

long tableGet(const long *table, long index) {
  return shmem_g(&((long *)table)[index / shmem_n_pes()], ownerOf(index));
}
void tableAdd(long *table, long index, long value) {
  shmem_atomic_add(&table[index / shmem_n_pes()], value, ownerOf(index));
}
void tableSet(long *table, long index, long value) {
  shmem_p(&table[index / shmem_n_pes()], value, ownerOf(index));
  shmem_quiet();
}
long *tableOpen(long size) {
  shmem_init();
  long *const table = shmem_calloc(size, sizeof(long));
  shmem_barrier_all(); /* Open MPI 4.1 clears the table after its own barrier. */
  return table;
}
int tableMeet(void) {
  shmem_barrier_all();
  return shmem_my_pe();
}
