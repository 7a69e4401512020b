// Each exported name sends a call along its caller's route.
#include "entries.h"

#include <stddef.h>

#include "call.h"
#include "routes.h"

// A function ignores the arguments that it does not have.
static int pass(const struct call *call) {
  const uintptr_t *word = call->arguments;
  return ((int (*)(WORDS_10(uintptr_t)))call->next)(word[0], word[1], word[2], word[3], word[4],
                                                    word[5], word[6], word[7], word[8], word[9]);
}

#define DEFINE(name, server_name, is_fortran, words)                                               \
  static struct entry entry_##name = {#name, server_name, is_fortran, NULL};                       \
  uintptr_t name(words(uintptr_t)) {                                                               \
    const struct route *route = route_of(&entry_##name, __builtin_return_address(0));              \
    if (!route->server) return ((uintptr_t(*)(words(uintptr_t)))route->next)(words());             \
    const struct call call = {pass, route->next, {words()}};                                       \
    return ((uintptr_t(*)(const struct call *, words(uintptr_t)))route->server)(&call, words());   \
  }
EVERY_ENTRY(DEFINE)

#define LIST(name, server, is_fortran, words) &entry_##name,
struct entry *const entries[] = {EVERY_ENTRY(LIST) NULL};
