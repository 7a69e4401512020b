// usage: host MODULE...
// Runs each module's main as an interpreter would: MPI comes late, and stays out of the global
// scope.
#include <dlfcn.h>
#include <stddef.h>
#include <unistd.h>

int main(int argc, char **argv) {
  dup2(STDOUT_FILENO, STDERR_FILENO);
  int status = argc < 2;
  for (int i = 1; i < argc && status == 0; i++) {
    void *module = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    status = module ? ((int (*)(void))dlsym(module, "main"))() : 2;
  }
  return status;
}
