/* Making nodes, and the walks over whole trees. collection.c has the entries. */
#include "core/tree.h"

#include <math.h>

#include "core/layout.h"

static void trace_node(Heap *heap, const void *object) {
  const Node *node = object;
  heap_mark(heap, node->origin.source);
  if (is_string(node)) heap_mark(heap, node->map);
  if (!is_collection(node)) return;

  if (node->entries != (const Entry *)(node + 1)) heap_mark(heap, node->entries);
  if (node->indexed) heap_mark(heap, node->index);
  heap_mark(heap, node->layout);
  for (const Entry *entry = node->entries; entry < node->entries + node->used; entry++) {
    heap_mark(heap, entry->key);
    heap_mark(heap, entry->value);
    if (entry->slot && !layout_has_slot(node->layout, entry->slot))
      heap_mark(heap, entry->slot->layout);
  }
}

static const ObjectType NODE_TYPE = {.trace = trace_node};

enum { SCALAR_SIZE = offsetof(Node, layout) };

/* A string's bytes and a collection's first entries follow the node, in `extra` bytes. */
static Node *node_new(Heap *heap, Origin origin, Type type, size_t extra) {
  Node *node = heap_new(heap, &NODE_TYPE, (type < TYPE_LIST ? SCALAR_SIZE : sizeof *node) + extra);
  node->type = (uint8_t)type;
  node->origin = origin;
  return node;
}

Node *null_new(Heap *heap, Origin origin) {
  return node_new(heap, origin, TYPE_NULL, 0);
}

Node *boolean_new(Heap *heap, Origin origin, bool value) {
  Node *node = node_new(heap, origin, TYPE_BOOLEAN, 0);
  node->boolean = value;
  return node;
}

Node *integer_new(Heap *heap, Origin origin, int64_t value) {
  Node *node = node_new(heap, origin, TYPE_INTEGER, 0);
  node->integer = value;
  return node;
}

Node *float_new(Heap *heap, Origin origin, double value) {
  Node *node = node_new(heap, origin, TYPE_FLOAT, 0);
  node->real = value;
  return node;
}

static bool fits_integer(double value) {
  return fabs(value) < 0x1p63 && value == trunc(value);
}

Node *number_new(Heap *heap, Origin origin, double value) {
  if (fits_integer(value)) return integer_new(heap, origin, (int64_t)value);
  return float_new(heap, origin, value);
}

Node *string_new(Heap *heap, Origin origin, Text value) {
  Node *node = node_new(heap, origin, TYPE_STRING, value.length + 1);
  char *bytes = (char *)node + SCALAR_SIZE;
  if (value.length) memcpy(bytes, value.bytes, value.length);
  node->string = (Text){bytes, value.length};
  return node;
}

Node *scalar_copy(Heap *heap, const Node *scalar) {
  bool has_bytes = scalar->type == TYPE_STRING;
  Node *copy = has_bytes ? string_new(heap, NO_ORIGIN, scalar->string) : null_new(heap, NO_ORIGIN);
  Text bytes = copy->string;
  memcpy(copy, scalar, SCALAR_SIZE);
  if (has_bytes) copy->string = bytes;
  return copy;
}

Node *collection_new(Heap *heap, Origin origin, Type type, size_t capacity) {
  if (capacity > INT32_MAX) fail_out_of_memory(heap);
  Node *node = node_new(heap, origin, type, capacity * sizeof(Entry));
  node->entries = (Entry *)(node + 1);
  node->capacity = (uint32_t)capacity;
  return node;
}

bool collection_recycle(Node *node, size_t capacity) {
  if (node->entries != (Entry *)(node + 1) || node->capacity < capacity) return false;
  *node = (Node){.type = node->type,
                 .handle = node->handle,
                 .origin = node->origin,
                 .entries = node->entries,
                 .capacity = node->capacity};
  return true;
}

Node *collection_like(Heap *heap, const Node *model, size_t capacity) {
  Node *node = collection_new(heap, model->origin, model->type, capacity);
  node->style = model->style;
  node->undecided = model->undecided;
  node->go_type = model->go_type;
  node->layout = model->layout;
  node->owner = model->owner;
  return node;
}

const char *type_name(const Node *node) {
  static const char *const names[] = {"null",   "boolean", "integer", "float",
                                      "string", "list",    "map"};
  return names[node->type];
}

const char *type_phrase(const Node *node) {
  static const char *const phrases[] = {"null",     "a boolean", "an integer", "a float",
                                        "a string", "a list",    "a map"};
  return phrases[node->type];
}

static Node *copy_at_depth(Heap *heap, const Node *node, int depth) {
  if (!is_collection(node)) return (Node *)node;
  check_depth(heap, node->origin, depth);
  Node *copy = collection_copy(heap, node);
  copy->go_nil = node->go_nil;
  for (Entry *entry = copy->entries; entry < copy->entries + copy->count; entry++)
    entry->value = copy_at_depth(heap, entry->value, depth + 1);
  return copy;
}

Node *tree_copy(Heap *heap, const Node *node) {
  return copy_at_depth(heap, node, 1);
}

Entry entry_copy(Heap *heap, const Entry *entry) {
  return (Entry){entry->key, tree_copy(heap, entry->value), entry->slot};
}

static bool is_whole(const Node *number, int64_t *value) {
  if (number->type == TYPE_FLOAT && !fits_integer(number->real)) return false;
  *value = number->type == TYPE_FLOAT ? (int64_t)number->real : number->integer;
  return true;
}

static bool numbers_equal(const Node *a, const Node *b) {
  if (a->type == TYPE_FLOAT && b->type == TYPE_FLOAT) return a->real == b->real;
  int64_t first;
  int64_t second;
  return is_whole(a, &first) && is_whole(b, &second) && first == second;
}

static bool scalars_equal(const Node *a, const Node *b) {
  if (is_number(a) && is_number(b)) return numbers_equal(a, b);
  if (a->type != b->type) return false;
  if (a->type == TYPE_STRING) return text_equal(a->string, b->string);
  return a->type == TYPE_NULL || (a->type == TYPE_BOOLEAN && a->boolean == b->boolean);
}

void entry_assign(Entry *entry, Node *value) {
  const Node *old = entry->value;
  if (old->type == value->type && old->go_type == value->go_type && scalars_equal(old, value))
    return;
  entry->value = value;
}

static bool equal_at_depth(Heap *heap, const Node *a, const Node *b, int depth) {
  if (a == b) return true;
  if (!a || !b) return false;
  if (!is_collection(a) || !is_collection(b)) return scalars_equal(a, b);
  if (a->count != b->count) return false;
  if (a->type != b->type) return a->undecided || b->undecided;

  check_depth(heap, a->origin, depth);
  for (size_t i = 0; i < a->count; i++) {
    const Entry *mine = tree_entry(a, i);
    const Entry *theirs = tree_entry(b, i);
    // Copies share their keys, which saves the lookup.
    const Node *other = mine->key == theirs->key ? theirs->value : map_get(b, mine->key->string);
    if (!equal_at_depth(heap, mine->value, other, depth + 1)) return false;
  }
  return true;
}

bool tree_equal(Heap *heap, const Node *a, const Node *b) {
  return equal_at_depth(heap, a, b, 1);
}

static uint64_t mix(uint64_t a, uint64_t b) {
  const uint64_t pair[] = {a, b};
  return text_hash((Text){(const char *)pair, sizeof pair});
}

static uint64_t hash_at_depth(Heap *heap, const Node *node, int depth) {
  int64_t whole;
  if (is_string(node)) return text_hash(node->string);
  if (is_number(node) && is_whole(node, &whole)) return mix(TYPE_INTEGER, (uint64_t)whole);
  if (node->type == TYPE_FLOAT) return text_hash((Text){(const char *)&node->real, sizeof(double)});
  if (!is_collection(node)) return mix(node->type, is_true(node));

  check_depth(heap, node->origin, depth);
  uint64_t hash = 0; // A sum, so that the order of keys makes no difference.
  for (size_t i = 0; i < node->count; i++) {
    const Entry *entry = tree_entry(node, i);
    uint64_t place = entry->key ? text_hash(entry->key->string) : i;
    hash += mix(place, hash_at_depth(heap, entry->value, depth + 1));
  }
  return hash;
}

uint64_t tree_hash(Heap *heap, const Node *node) {
  return hash_at_depth(heap, node, 1);
}
