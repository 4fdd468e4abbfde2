// Calls `scatter` in a library that it loads anew for each call.
#include "detail/indirect.h"
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  static int index[items];
  static long sums[bins], counts[bins];
  for (int i = 0; i < items; ++i)
    index[i] = i * 7 % bins;
  for (int step = 0; step < 5; ++step) {
    void *library = dlopen("./libkernel.so", RTLD_NOW | RTLD_LOCAL);
    if (!library)
      return 1;
    ((void (*)(long *, const int *))dlsym(library, "scatter"))(sums, index);
    dlclose(library);
    tally(counts, index);
  }
  printf("sum %ld, count %ld\n", sums[7], counts[7]);
  return 0;
}
