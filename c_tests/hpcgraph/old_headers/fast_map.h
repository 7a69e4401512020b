// This folder plays the headers that a user's old objects were built against: HPCGraph's include
// guards, C++ linkage, and a probe that is inline and checks no bound.
#ifndef _FAST_MAP_H_
#define _FAST_MAP_H_

#include "structs.h"

#define NULL_KEY (~UINT64_C(0))

bool is_init(fast_map *);
void init_map(fast_map *);
void init_map(fast_map *, uint64_t);
void init_map_nohash(fast_map *, uint64_t);
void clear_map(fast_map *);
void empty_map(fast_map *);

inline uint64_t get_value(fast_map *map, uint64_t key) {
  uint64_t at = 2 * (map->hashing ? UINT64_C(2654435761) * key % map->capacity : key);
  for (; map->arr[at] != NULL_KEY; at = (at + 2) % (2 * map->capacity))
    if (map->arr[at] == key) return map->arr[at + 1];
  return NULL_KEY;
}

// The original's other inline calls go to the library's exported versions, and so test those.
uint64_t mult_hash(fast_map *, uint64_t) __asm__("graphcomm_hpc_mult_hash");
void set_value(fast_map *, uint64_t, uint64_t) __asm__("graphcomm_hpc_set_value");
void set_value_uq(fast_map *, uint64_t, uint64_t) __asm__("graphcomm_hpc_set_value_uq");
uint64_t get_max_key(fast_map *) __asm__("graphcomm_hpc_get_max_key");

#endif
