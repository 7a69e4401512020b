// fast_map on its own.
#include "suite.h"

static void test_unallocated_map(void) {
  fast_map map;
  fill_with_garbage(&map, sizeof map);
  init_map(&map);
  CHECK(!is_init(&map) && map.capacity == 0 && map.num_unique == 0);
  empty_map(&map);
  clear_map(&map);
  init_map(&map, 5);
  CHECK(is_init(&map) && map.hashing && map.num_unique == 0);
  clear_map(&map);
  CHECK(!is_init(&map));
}

// Puts the same keys in a plain array, by the documented probe, and compares the two.
static void test_slots(uint64_t capacity, uint64_t seed) {
  fast_map map;
  fill_with_garbage(&map, sizeof map);
  init_map(&map, capacity);
  REQUIRE(map.capacity >= capacity);
  uint64_t slots = map.capacity, *keys = NEW(uint64_t, slots);
  memset(keys, 0xff, slots * sizeof *keys);
  rng_t rng = rng_seeded(seed);
  for (uint64_t i = 0; i + 1 < capacity; i++) {
    uint64_t key = i % 2 ? rng_next(&rng) : i * slots, slot = key * 2654435761U % slots;
    CHECK_EQ(mult_hash(&map, key), slot);
    while (keys[slot] != NULL_KEY) slot = (slot + 1) % slots;
    keys[slot] = key;
    CHECK_EQ(get_value(&map, key), NULL_KEY);
    set_value_uq(&map, key, 1);
    set_value_uq(&map, key, key / 2);
    CHECK(map.num_unique == i + 1 && map.unique_keys[i] == key &&
          map.unique_indexes[i] == 2 * slot);
  }
  for (uint64_t slot = 0; slot < slots; slot++) {
    CHECK_EQ(map.arr[2 * slot], keys[slot]);
    if (keys[slot] == NULL_KEY) continue;
    CHECK_EQ(map.arr[2 * slot + 1], keys[slot] / 2);
    CHECK_EQ(get_value(&map, keys[slot]), keys[slot] / 2);
  }
  free(keys);
  clear_map(&map);
}

static void test_emptying(void) {
  fast_map map;
  init_map(&map, 16);
  set_value(&map, 1, 9);
  set_value(&map, 1, 10);
  set_value_uq(&map, 17, 20);
  CHECK_EQ(map.num_unique, 1);
  empty_map(&map);
  CHECK_EQ(map.num_unique, 0);
  CHECK_EQ(get_value(&map, 1), 10);
  CHECK_EQ(get_value(&map, 17), NULL_KEY);
  free(map.arr);
  free(map.unique_keys);
  free(map.unique_indexes);
}

static void test_identity_map(void) {
  fast_map map;
  fill_with_garbage(&map, sizeof map);
  init_map_nohash(&map, 70);
  CHECK(!map.hashing && map.capacity == 70 && map.num_unique == 70);
  for (uint64_t key = 0; key < 70; key++)
    CHECK(mult_hash(&map, key) == key && get_value(&map, key) == key &&
          map.unique_keys[key] == key);
  set_value(&map, 3, 33);
  set_value_uq(&map, 4, 44);
  CHECK(get_value(&map, 3) == 33 && get_value(&map, 4) == 44 && map.num_unique == 70);
#ifndef OLD_PROBE
  CHECK_EQ(get_value(&map, 70), NULL_KEY);
  CHECK_EQ(get_value(&map, (uint64_t)1 << 40), NULL_KEY);
#endif
  clear_map(&map);
}

#ifndef OLD_PROBE
static void test_unknown_key_without_an_empty_slot(void) {
  fast_map map;
  init_map(&map, 4);
  for (uint64_t key = 0; key < 4; key++) set_value_uq(&map, key, key);
  CHECK_EQ(get_value(&map, 4), NULL_KEY);
  clear_map(&map);
  CHECK_EQ(get_value(&map, 4), NULL_KEY);
}
#endif

static void test_best_key(unsigned seed, int ties) {
  fast_map map;
  init_map(&map, 32);
  CHECK_EQ(get_max_key(&map), NULL_KEY);
  for (int i = 0; i < ties; i++) {
    set_value_uq(&map, 200 + i, 4);
    set_value_uq(&map, 100 - i, 5);
  }
  srand(seed);
  int first = rand(), second = rand();
  srand(seed);
  CHECK_EQ(get_max_key(&map), 100 - first % ties);
  CHECK_EQ(rand(), second);
  clear_map(&map);
}

void test_map(void) {
  test_unallocated_map();
#pragma omp parallel for num_threads(3)
  for (uint64_t capacity = 1; capacity < 70; capacity++) test_slots(capacity, capacity);
  test_emptying();
  test_identity_map();
#ifndef OLD_PROBE
  test_unknown_key_without_an_empty_slot();
#endif
  for (unsigned seed = 1; seed < 20; seed++) test_best_key(seed, 1 + (int)seed % 5);
}
