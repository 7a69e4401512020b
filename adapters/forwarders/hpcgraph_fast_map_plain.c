#include "hpcgraph/fast_map.inc"

/* C++ objects have these inline. */
HIDDEN uint64_t mult_hash(fast_map *map, uint64_t key) { return graphcomm_hpc_mult_hash(map, key); }
HIDDEN uint64_t get_value(fast_map *map, uint64_t key) { return graphcomm_hpc_get_value(map, key); }
HIDDEN void set_value(fast_map *map, uint64_t key, uint64_t value) {
  graphcomm_hpc_set_value(map, key, value);
}
HIDDEN void set_value_uq(fast_map *map, uint64_t key, uint64_t value) {
  graphcomm_hpc_set_value_uq(map, key, value);
}
HIDDEN uint64_t get_max_key(fast_map *map) { return graphcomm_hpc_get_max_key(map); }
