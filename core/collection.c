/* The entries of maps and lists: an array in document order.
 *
 * A small map has a tag for each key, so that a search reads few keys besides the right one. A
 * large one has an open-addressed index instead. Deleting from a map leaves a hole, an entry
 * without a value, so that both stay true. Holes close when someone next asks for a position. */
#include <stdlib.h>

#include "core/buffer.h"
#include "core/near_miss.h"
#include "core/tree.h"

enum { SMALLEST_INDEXED_MAP = 16 };

/* A power of two that keeps the index at most half full. */
static size_t index_size(const Node *map) {
  return (size_t)1 << (64 - __builtin_clzll(2ULL * map->capacity - 1));
}

/* After its buckets, an index counts the holes that are known to come first. */
static size_t index_bytes(const Node *map) {
  return (index_size(map) + 1) * sizeof *map->index;
}

/* The bucket of `key`, or else the free one where it belongs. */
static inline uint32_t *find_bucket(const Node *map, Text key) {
  size_t mask = index_size(map) - 1;
  size_t bucket = first_bucket(text_hash(key), map->index, mask);
  while (map->index[bucket] && !text_equal(map->entries[map->index[bucket] - 1].key->string, key))
    bucket = (bucket + 1) & mask;
  return &map->index[bucket];
}

static uint32_t *free_bucket(const Node *map, Text key) {
  size_t mask = index_size(map) - 1;
  size_t bucket = first_bucket(text_hash(key), map->index, mask);
  while (map->index[bucket])
    bucket = (bucket + 1) & mask;
  return &map->index[bucket];
}

/* A key that comes back takes the bucket of its hole, or each return would lengthen the search. */
static void index_add(Node *map, size_t position) {
  Text key = map->entries[position].key->string;
  bool has_holes = map->used != map->count;
  *(has_holes ? find_bucket(map, key) : free_bucket(map, key)) = (uint32_t)position + 1;
}

static uint8_t tag_of(Text key) {
  if (!key.length) return 0;
  return (uint8_t)(key.length * 37 + (size_t)key.bytes[0] * 5 + (size_t)key.bytes[key.length - 1]);
}

static void register_key(Node *map, size_t position) {
  if (map->indexed) {
    index_add(map, position);
  } else if (position < sizeof map->tags) {
    map->tags[position] = tag_of(map->entries[position].key->string);
  }
}

static void register_all_keys(Node *map) {
  if (map->indexed) memset(map->index, 0, index_bytes(map));
  for (size_t i = 0; i < map->used; i++)
    register_key(map, i);
}

/* Gives a map an index that suits its capacity. */
static void index_build(Heap *heap, Node *map) {
  map->index = heap_bytes(heap, index_bytes(map));
  map->indexed = true;
  register_all_keys(map);
}

/* Takes a const map because nothing changes that a caller can see. */
void map_close_holes(const Node *map) {
  Node *compacted = (Node *)map;
  uint32_t kept = 0;
  for (size_t i = 0; i < map->used; i++) {
    if (map->entries[i].value) compacted->entries[kept++] = map->entries[i];
  }
  compacted->used = kept;
  register_all_keys(compacted);
}

static void make_room(Heap *heap, Node *collection) {
  if (collection->count > INT32_MAX / 2) fail_out_of_memory(heap);
  uint32_t capacity = collection->count < 2 ? 4 : collection->count * 2;
  Entry *entries = heap_bytes(heap, capacity * sizeof *entries);
  if (collection->indexed) {
    collection->indexed = false;
    register_all_keys(collection);
  }
  memcpy(entries, tree_entry(collection, 0), collection->count * sizeof *entries);
  collection->entries = entries;
  collection->capacity = capacity;
}

void tree_append(Heap *heap, Node *collection, Entry entry) {
  if (collection->used == collection->capacity) make_room(heap, collection);
  if (!collection->indexed && collection->used >= SMALLEST_INDEXED_MAP && is_map(collection))
    index_build(heap, collection);
  collection->entries[collection->used] = entry;
  if (is_map(collection)) register_key(collection, collection->used);
  collection->used++;
  collection->count++;
  collection->undecided = false;
}

Node *collection_copy(Heap *heap, const Node *model) {
  Node *copy = collection_like(heap, model, model->count);
  memcpy(copy->entries, tree_entry(model, 0), model->count * sizeof(Entry));
  copy->count = copy->used = model->count;
  if (!model->indexed) {
    memcpy(copy->tags, model->tags, sizeof copy->tags);
  } else if (copy->count) {
    index_build(heap, copy);
  }
  return copy;
}

bool settle_as_list(Node *node) {
  if (node && node->undecided) {
    node->type = TYPE_LIST;
    node->undecided = false;
  }
  return is_list(node);
}

void list_insert(Heap *heap, Node *list, size_t position, Entry entry) {
  tree_append(heap, list, entry);
  Entry *place = &list->entries[position];
  memmove(place + 1, place, (list->count - 1 - position) * sizeof *place);
  *place = entry;
}

Entry list_remove(Node *list, size_t position) {
  Entry *place = &list->entries[position];
  Entry removed = *place;
  memmove(place, place + 1, (list->count - 1 - position) * sizeof *place);
  list_truncate(list, list->count - 1);
  return removed;
}

void list_remove_marked(Node *list, const bool *marked) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (!marked[i]) list->entries[kept++] = list->entries[i];
  }
  list_truncate(list, kept);
}

Node *list_borrow(Heap *heap, Origin origin, Node *list) {
  // Entries inside the node are no object that another node could keep alive.
  if (list->used == list->capacity || list->entries == (Entry *)(list + 1)) return NULL;
  Node *borrower = list_new(heap, origin);
  borrower->entries = list->entries;
  borrower->count = borrower->used = list->count;
  borrower->capacity = list->capacity;
  list->capacity = list->used;
  return borrower;
}

void list_truncate(Node *list, size_t count) {
  list->count = list->used = (uint32_t)count;
}

static bool has_key(const Entry *entry, Text key) {
  return text_equal(entry->key->string, key);
}

/* The entry that has `key`, or the hole that had it last. */
static Entry *find_latest(const Node *map, Text key) {
  if (map->indexed) {
    uint32_t number = *find_bucket(map, key);
    return number ? &map->entries[number - 1] : NULL;
  }
  for (size_t i = map->used; i-- > 0;) {
    if (has_key(&map->entries[i], key)) return &map->entries[i];
  }
  return NULL;
}

static Entry *find_by_index(const Node *map, Text key) {
  Entry *entry = find_latest(map, key);
  return entry && entry->value ? entry : NULL;
}

static inline Entry *find_by_tags(const Node *map, Text key) {
  uint8_t tag = tag_of(key);
  for (size_t i = 0; i < map->used; i++) {
    if (i < sizeof map->tags && map->tags[i] != tag) continue;
    if (map->entries[i].value && has_key(&map->entries[i], key)) return &map->entries[i];
  }
  return NULL;
}

Entry *map_entry(const Node *map, Text key) {
  if (!is_map(map)) return NULL;
  return map->indexed ? find_by_index(map, key) : find_by_tags(map, key);
}

static size_t skip_holes(const Node *map, size_t position) {
  while (position < map->used && !map->entries[position].value)
    position++;
  return position;
}

/* Whoever empties a map by taking its first key again and again passes each hole only once. */
static size_t first_alive(const Node *map) {
  if (!map->indexed) return skip_holes(map, 0);
  uint32_t *leading_holes = &map->index[index_size(map)];
  return *leading_holes = (uint32_t)skip_holes(map, *leading_holes);
}

bool map_next(const Node *map, const Text *key, const Entry **next) {
  const Entry *last = key ? find_latest(map, *key) : NULL;
  if (key && !last) return false;
  size_t position = last ? skip_holes(map, (size_t)(last - map->entries) + 1) : first_alive(map);
  *next = position < map->used ? &map->entries[position] : NULL;
  return true;
}

size_t map_position(const Node *map, Text key) {
  const Entry *first = tree_entry(map, 0);
  const Entry *entry = map_entry(map, key);
  return entry ? (size_t)(entry - first) : TEXT_NOT_FOUND;
}

void map_put(Heap *heap, Node *map, Node *key, Node *value) {
  Entry *entry = map_entry(map, key->string);
  if (entry) {
    entry_assign(entry, value);
  } else {
    tree_append(heap, map, (Entry){.key = key, .value = value});
  }
}

void map_set(Heap *heap, Node *map, Text key, Node *value) {
  const Entry *entry = map_entry(map, key);
  map_put(heap, map, entry ? entry->key : string_new(heap, value->origin, key), value);
}

bool map_delete(Node *map, Text key) {
  Entry *entry = map_entry(map, key);
  if (!entry) return false;
  entry->value = NULL;
  map->count--;
  return true;
}

static int compare_keys(const void *a, const void *b) {
  return text_compare(((const Entry *)a)->key->string, ((const Entry *)b)->key->string);
}

Entry *map_sorted_entries(Heap *heap, const Node *map) {
  size_t size = map->count * sizeof(Entry);
  Entry *entries = memcpy(heap_bytes(heap, size), tree_entry(map, 0), size);
  qsort(entries, map->count, sizeof *entries, compare_keys);
  return entries;
}

const char *key_hint(Heap *heap, const Node *map, Text key) {
  NearMiss miss = {.word = key};
  for (size_t i = 0; i < map->count; i++)
    near_miss_offer(&miss, tree_entry(map, i)->key->string);
  return near_miss_hint(heap, &miss);
}
