// The executable and the shared libraries that are loaded, and where the dynamic linker looks for
// their symbols.
#ifndef PMPI_OBJECTS_H
#define PMPI_OBJECTS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

struct object {
  // In the order of loading. The executable has 0, and an empty path.
  int index;
  uintptr_t start, end;
  char path[PATH_MAX];
};

// Each says whether there is such an object.
bool object_at(const void *address, struct object *object);
bool object_number(int index, struct object *object);

bool is_in_same_object(const void *one, const void *other);
// From now on, dlclose leaves it loaded.
void keep_loaded(const struct object *object);

// Looks in the object and in those that it needs.
void *symbol_within(const struct object *object, const char *name);
// The same for the object that has `address`.
void *symbol_near(const void *address, const char *name);
// Looks where the object does after the global scope: in the library whose dlopen brought it in,
// such as an interpreter's module, and in all that this needs.
void *symbol_in_local_scope(const struct object *object, const char *name);

#pragma GCC visibility pop

#endif
