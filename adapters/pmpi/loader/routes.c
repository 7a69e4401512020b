// Finds what each caller would have reached without this library. That is not always MPI, nor the
// same for all callers: a solver may bring a serial stand-in with MPI's names.
#define _GNU_SOURCE
#include "routes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "objects.h"
#include "takeover.h"

static int objects_at_start;

__attribute__((constructor)) static void count_objects(void) {
  struct object object;
  while (object_number(objects_at_start, &object)) objects_at_start++;
}

// Another library's constructor may call MPI before ours has run.
static bool was_there_at_start(const void *symbol) {
  struct object object;
  return objects_at_start == 0 || (object_at(symbol, &object) && object.index < objects_at_start);
}

static void *unless_ours(void *symbol) {
  return is_in_same_object(&objects_at_start, symbol) ? NULL : symbol;
}

// For a caller that cannot be told, such as one that came through libffi. MPI's own is preferred.
static void *in_any_object(const char *name) {
  void *first = NULL;
  struct object object;
  for (int index = 1; object_number(index, &object); index++) {
    void *symbol = unless_ours(symbol_within(&object, name));
    if (symbol && linked_mpi(symbol)) return symbol;
    if (!first) first = symbol;
  }
  return first;
}

// `global` was opened later, perhaps after the caller's symbols were bound. If it has another MPI
// than the caller's own or none, only a caller that was bound before it can have worked.
static void *choose(void *global, void *local) {
  if (!global || !local) return global ? global : local;
  return linked_mpi(local) && linked_mpi(local) == linked_mpi(global) ? global : local;
}

__attribute__((noreturn)) static void give_up(const char *problem, const char *name) {
  fprintf(stderr, "graphcomm: the program calls %s, but %s\n", name, problem);
  exit(EXIT_FAILURE);
}

void *mpi_function(const char *name) {
  void *function = dlsym(RTLD_NEXT, name);
  if (!function) function = in_any_object(name);
  if (!function) give_up("has loaded no library that has it", name);
  return function;
}

const struct route *add_route(struct entry *entry, const void *caller) {
  struct route *route = malloc(sizeof *route);
  if (!route) give_up("memory has run out", entry->name);
  *route = (struct route){.end = UINTPTR_MAX, .next = dlsym(RTLD_NEXT, entry->name)};
  struct object object;
  if (!route->next || !was_there_at_start(route->next)) {
    route->start = (uintptr_t)caller, route->end = route->start + 1;
    if (object_at(caller, &object)) {
      // Or another library could come to lie at these addresses.
      keep_loaded(&object);
      route->start = object.start, route->end = object.end;
      route->next = choose(route->next, unless_ours(symbol_in_local_scope(&object, entry->name)));
    }
  }
  if (!route->next) route->next = in_any_object(entry->name);
  if (route->next) {
    if (object_at(route->next, &object)) keep_loaded(&object);
    route->server = server_of(entry, route->next);
  } else {
    route->next = substitute_for(entry->name);
    if (!route->next) give_up("has loaded no library that has it", entry->name);
  }
  // Threads that race here find the same.
  route->older = entry->routes;
  while (!atomic_compare_exchange_weak(&entry->routes, &route->older, route)) continue;
  return route;
}
