// Opens each library in turn, runs its `main`, and closes it.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **paths) {
  for (int i = 1; i < count; ++i) {
    void *const library = dlopen(paths[i], RTLD_NOW | RTLD_LOCAL);
    int (*const run)(void) =
        library ? (int (*)(void))dlsym(library, "main") : NULL;
    if (!run || run() || dlclose(library))
      return 1;
    if (dlopen(paths[i], RTLD_NOW | RTLD_NOLOAD))
      puts("it stays loaded");
  }
  return 0;
}
