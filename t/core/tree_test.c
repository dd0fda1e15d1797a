#include "t/core/tap.h"

enum { LARGE = 5000 };

static Text key_for(Heap *heap, int number) {
  return text_format(heap, "key-%d", number);
}

static void test_large_map(Heap *heap) {
  Node *map = map_new(heap, NO_ORIGIN);
  for (int i = 0; i < LARGE; i++)
    map_set(heap, map, key_for(heap, i), integer_new(heap, NO_ORIGIN, i));
  for (int i = 0; i < LARGE; i += 2)
    map_delete(map, key_for(heap, i));

  int wrong = 0;
  for (int i = 0; i < LARGE; i++) {
    const Node *value = map_get(map, key_for(heap, i));
    wrong += i % 2 ? !value || value->integer != i : value != NULL;
  }
  ok(wrong == 0 && map->count == LARGE / 2, "lookups pass over deleted entries");

  map_set(heap, map, key_for(heap, 0), null_new(heap, NO_ORIGIN));
  ok(map_position(map, key_for(heap, 0)) == LARGE / 2, "a key that returns goes last");
  ok(tree_value(map, 1)->integer == 3, "positions close up");
}

enum { FEW_KEYS = 24 };

/* Counts the keys below FEW_KEYS on which a map and the numbers that it should have differ. */
static int count_wrong(Heap *heap, const Node *map, const bool *has) {
  int wrong = 0;
  for (int i = 0; i < FEW_KEYS; i++) {
    const Node *value = map_get(map, key_for(heap, i));
    wrong += has[i] ? !value || value->integer != i : value != NULL;
  }
  return wrong;
}

/* The sizes go back and forth past the last tag, and past the size that brings an index. */
static void test_small_maps(Heap *heap) {
  enum { STEPS = 4000, PHASE = 100, STEPS_PER_COPY = 7 };
  Node *map = map_new(heap, NO_ORIGIN);
  bool has[FEW_KEYS] = {0};
  int wrong = 0;
  uint64_t random = 1;
  for (int step = 0; step < STEPS; step++) {
    random = random * 6364136223846793005U + 1;
    int number = (int)((random >> 33) % FEW_KEYS);
    bool is_growing = step / PHASE % 2 == 0;
    has[number] = is_growing == (random >> 62 != 0);
    if (has[number]) {
      map_set(heap, map, key_for(heap, number), integer_new(heap, NO_ORIGIN, number));
    } else {
      map_delete(map, key_for(heap, number));
    }
    if (step % STEPS_PER_COPY == 0) map = collection_copy(heap, map);
    if (step % PHASE == 0 && collection_recycle(map, 0)) memset(has, 0, sizeof has);
    wrong += count_wrong(heap, map, has);
  }
  ok(wrong == 0, "lookups stay true through deletes, growth, copies and recycling");
}

static void test_crowding_keys(Heap *heap) {
  enum { KEYS = 1024, BUCKETS = 2 * KEYS };
  Node *map = collection_new(heap, NO_ORIGIN, TYPE_MAP, KEYS);
  for (int number = 0; map->count < KEYS; number++) {
    Text key = key_for(heap, number);
    if (text_hash(key) % BUCKETS < BUCKETS / 32) map_set(heap, map, key, null_new(heap, NO_ORIGIN));
  }
  size_t longest = 0;
  for (size_t bucket = 0, run = 0; bucket < BUCKETS; bucket++) {
    run = map->index[bucket] ? run + 1 : 0;
    if (run > longest) longest = run;
  }
  ok(longest < KEYS / 2, "keys that were chosen for their hashes are spread over the index");
}

static void test_equality(Heap *heap) {
  static const struct {
    const char *a, *b;
    bool equal;
  } cases[] = {
      {"{a: 1, b: [x]}", "{b: [x], a: 1.0}", true},
      {"[1, 2]", "[2, 1]", false},
      {"{a: 1}", "{b: 1}", false},
      {"{a: null}", "{}", false},
      {"'1'", "1", false},
      {"[]", "{}", false},
      {"9007199254740993", "9007199254740992", false},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const Node *a = parse(heap, cases[i].a);
    const Node *b = parse(heap, cases[i].b);
    bool hashes_agree = !cases[i].equal || tree_hash(heap, a) == tree_hash(heap, b);
    ok(tree_equal(heap, a, b) == cases[i].equal && hashes_agree, "%s %s %s", cases[i].a,
       cases[i].equal ? "equals" : "differs from", cases[i].b);
  }
}

static void test_copy(Heap *heap) {
  const Node *original = parse(heap, "a:\n  b: [1]\n");
  Node *copy = tree_copy(heap, original);
  Node *list = map_field(map_field(copy, "a"), "b");
  list_insert(heap, list, 0, (Entry){.value = null_new(heap, NO_ORIGIN)});
  is_text(to_json(heap, original), "{\"a\":{\"b\":[1]}}", "a copy shares no collection");
  is_text(to_json(heap, copy), "{\"a\":{\"b\":[null,1]}}", "and takes edits");
  Position position = origin_position(heap, list->origin);
  ok(position.line == 2 && position.column == 6, "and keeps origins");
}

void run_tests(Heap *heap) {
  test_large_map(heap);
  test_small_maps(heap);
  test_crowding_keys(heap);
  test_equality(heap);
  test_copy(heap);
}
