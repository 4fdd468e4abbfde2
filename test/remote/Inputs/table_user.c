/* It knows OpenSHMEM only through table.c. */
#include <stdio.h>

long tableGet(const long *table, long index);
void tableAdd(long *table, long index, long value);
void tableSet(long *table, long index, long value);
long *tableOpen(long size);
int tableMeet(void);
void shmem_finalize(void);

int main(void) {
  long *const table = tableOpen(100), sum = 0;
  for (long i = 0; i < 9000; ++i)
    tableAdd(table, i * i % 100, i);
  const int me = tableMeet();
  for (long i = 0; i < 9000; ++i)
    sum += i * tableGet(table, i * 7 % 100);
  tableMeet();
  for (long i = 0; me == 0 && i < 9; ++i) {
    tableSet(table, 1, i);
    sum += tableGet(table, 1);
  }
  if (tableMeet() == 0)
    printf("checksum %ld\n", sum);
  shmem_finalize();
}
