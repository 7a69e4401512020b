/* The functions of HPCGraph's fast_map module. */
#include "forward.h"

HIDDEN bool is_init(fast_map *map) { return graphcomm_hpc_is_init(map); }
HIDDEN void OVERLOAD(init_map, init_map_empty)(fast_map *map) { graphcomm_hpc_init_map_empty(map); }
HIDDEN void init_map(fast_map *map, uint64_t capacity) { graphcomm_hpc_init_map(map, capacity); }
HIDDEN void init_map_nohash(fast_map *map, uint64_t capacity) {
  graphcomm_hpc_init_map_nohash(map, capacity);
}
HIDDEN void clear_map(fast_map *map) { graphcomm_hpc_clear_map(map); }
HIDDEN void empty_map(fast_map *map) { graphcomm_hpc_empty_map(map); }
