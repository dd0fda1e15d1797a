/* Trees: the values of YAML and JSON, with their order, style and origin.
 *
 * Scalars are immutable and shared freely. Maps and lists are mutable and have one parent, so
 * whoever stores a collection that is already in a tree stores a `tree_copy` of it. */
#ifndef CORE_TREE_H
#define CORE_TREE_H

#include "core/heap.h"

typedef enum Type {
  TYPE_NULL,
  TYPE_BOOLEAN,
  TYPE_INTEGER,
  TYPE_FLOAT,
  TYPE_STRING,
  TYPE_LIST,
  TYPE_MAP,
} Type;

/* How a value was written. With any style but NONE, its origin is the span that spells it. */
typedef enum Style {
  STYLE_NONE,
  STYLE_PLAIN,
  STYLE_SINGLE_QUOTED,
  STYLE_DOUBLE_QUOTED,
  STYLE_LITERAL,
  STYLE_FOLDED,
  STYLE_FLOW,
  STYLE_BLOCK,
  STYLE_TYPED_KEY, /* such as `on` or `010`, which spell this string only as a key */
  STYLE_ALIAS,     /* only in a Slot: the node itself is a copy of what the alias named */
} Style;

typedef struct Layout Layout;
typedef struct Slot Slot;
typedef struct SourceMap SourceMap;

typedef struct Entry {
  Node *key; /* a string; NULL in a list */
  Node *value;
  const Slot *slot; /* its text and comments; NULL if it was not read from text */
} Entry;

struct Node {
  uint8_t type;        /* Type */
  uint8_t style;       /* Style */
  uint8_t go_type;     /* GoType: a distinction that only templates make */
  bool tagged : 1;     /* its spelling means this value only after the tag it was read with */
  bool undecided : 1;  /* an empty map that may yet turn out to be a list */
  bool go_nil : 1;     /* an empty collection that is nil to a template, and so null in JSON */
  bool misleading : 1; /* its origin spells it, but Kubernetes would read that as another value */
  bool indexed : 1;    /* a map that has an `index` */
  uint32_t handle;     /* the host's number for this very node, or 0 */
  Origin origin;
  union {
    bool boolean;
    int64_t integer;
    double real;
    struct {
      Text string;          /* ends with a NUL */
      const SourceMap *map; /* in a template's output: what made each part */
    };
    struct {
      Entry *entries; /* reach them through tree_entry */
      uint32_t count; /* entries that are alive */
      uint32_t used;  /* those, and the holes that map_delete has left */
      uint32_t capacity;
      uint32_t owner; /* the host's mark on a document, which copies keep; 0 if it has none */

      /* A scalar's memory ends here. */
      const Layout *layout;
      union {
        uint32_t *index; /* in a large map: a hash table of positions plus one */
        uint8_t tags[8]; /* in a small one: a byte of hash for each of the first keys */
      };
    };
  };
};

/* Scalars */

Node *null_new(Heap *heap, Origin origin);
Node *boolean_new(Heap *heap, Origin origin, bool value);
Node *integer_new(Heap *heap, Origin origin, int64_t value);
Node *float_new(Heap *heap, Origin origin, double value);
Node *string_new(Heap *heap, Origin origin, Text value);

/* An integer if `value` is whole and fits one, as when Kubernetes passes it through JSON. */
Node *number_new(Heap *heap, Origin origin, double value);

/* Scalars are shared, so this is only for giving one another origin. */
Node *scalar_copy(Heap *heap, const Node *scalar);

/* These accept NULL, so that they can test the result of a lookup. */

static inline bool is_type(const Node *node, Type type) {
  return node && node->type == type;
}

static inline bool is_map(const Node *node) {
  return is_type(node, TYPE_MAP);
}

static inline bool is_list(const Node *node) {
  return is_type(node, TYPE_LIST);
}

static inline bool is_string(const Node *node) {
  return is_type(node, TYPE_STRING);
}

static inline bool is_number(const Node *node) {
  return is_type(node, TYPE_INTEGER) || is_type(node, TYPE_FLOAT);
}

static inline bool is_collection(const Node *node) {
  return node && node->type >= TYPE_LIST;
}

/* Missing or null. */
static inline bool is_absent(const Node *node) {
  return !node || node->type == TYPE_NULL;
}

/* The null of a `key:` with nothing after it. */
static inline bool is_bare_null(const Node *node) {
  return is_type(node, TYPE_NULL) && node->style == STYLE_PLAIN &&
         node->origin.start == node->origin.end;
}

static inline bool is_true(const Node *node) {
  return is_type(node, TYPE_BOOLEAN) && node->boolean;
}

static inline bool string_is(const Node *node, const char *string) {
  return is_string(node) && text_is(node->string, string);
}

/* "map", "list", "string", "integer", "float", "boolean" or "null". */
const char *type_name(const Node *node);

/* The same for a sentence: "a map", "an integer", "null". */
const char *type_phrase(const Node *node);

/* Maps and lists */

/* An empty map or list with room for `capacity` entries. */
Node *collection_new(Heap *heap, Origin origin, Type type, size_t capacity);

static inline Node *map_new(Heap *heap, Origin origin) {
  return collection_new(heap, origin, TYPE_MAP, 0);
}

static inline Node *list_new(Heap *heap, Origin origin) {
  return collection_new(heap, origin, TYPE_LIST, 0);
}

/* An empty collection with the type, style, origin and layout of `model`. */
Node *collection_like(Heap *heap, const Node *model, size_t capacity);

/* Makes a collection what collection_new would give, if it has room for `capacity` entries in
 * itself. Nothing else may be using it. Its old entries stay until new ones are appended. */
bool collection_recycle(Node *node, size_t capacity);

/* A collection like `model`, with its entries. Their values are then shared. */
Node *collection_copy(Heap *heap, const Node *model);

/* Turns an undecided collection into a list, and says whether `node` is now one. */
bool settle_as_list(Node *node);

void map_close_holes(const Node *map);

/* The entry at `position`, from 0 to `count` - 1. Valid until the collection changes size. */
static inline Entry *tree_entry(const Node *collection, size_t position) {
  if (collection->used != collection->count) map_close_holes(collection);
  return &collection->entries[position];
}

static inline Node *tree_value(const Node *collection, size_t position) {
  return tree_entry(collection, position)->value;
}

/* For a walk over a whole tree: asks for all of a collection's keys and values at once, so that
 * those which are not in the processor's cache arrive together. */
static inline void tree_prefetch(const Node *collection) {
  const Entry *entries = tree_entry(collection, 0);
  for (size_t i = 0; i < collection->count; i++) {
    __builtin_prefetch(entries[i].key);
    heap_prefetch(entries[i].value);
  }
}

/* Adds an entry at the end. A map must not have its key yet. */
void tree_append(Heap *heap, Node *collection, Entry entry);

/* Replaces an entry's value, unless it is an equal scalar: that keeps its spelling and origin. */
void entry_assign(Entry *entry, Node *value);

static inline void list_append(Heap *heap, Node *list, Node *value) {
  tree_append(heap, list, (Entry){.value = value});
}

void list_insert(Heap *heap, Node *list, size_t position, Entry entry);
Entry list_remove(Node *list, size_t position);

/* Removes each item whose element of `marked` is true, in one pass. */
void list_remove_marked(Node *list, const bool *marked);

/* A list that shares the items of `list` and takes over its spare room, or NULL if it has none to
 * give. While both are in use, the only change to either may be to append. */
Node *list_borrow(Heap *heap, Origin origin, Node *list);

/* Shortens a list to `count` items. */
void list_truncate(Node *list, size_t count);

/* NULL if the key is missing, or if `map` is NULL or no map. After a map_delete, the entry moves
 * when anything next goes through the map by position, even a copy or a comparison. */
Entry *map_entry(const Node *map, Text key);

static inline Node *map_get(const Node *map, Text key) {
  const Entry *entry = map_entry(map, key);
  return entry ? entry->value : NULL;
}

static inline Node *map_field(const Node *map, const char *key) {
  return map_get(map, text_of(key));
}

/* The position of a key, or TEXT_NOT_FOUND. */
size_t map_position(const Node *map, Text key);

/* Finds the entry after `key`, or the first if that is NULL; `*next` is NULL past the last. The key
 * may just have been deleted. Returns false if it is unknown. */
bool map_next(const Node *map, const Text *key, const Entry **next);

/* Assigns to a key, or appends it. */
void map_put(Heap *heap, Node *map, Node *key, Node *value);
void map_set(Heap *heap, Node *map, Text key, Node *value);

/* Returns whether the key was there. Takes constant time. */
bool map_delete(Node *map, Text key);

/* A copy of a map's entries, in the order of their keys' bytes. */
Entry *map_sorted_entries(Heap *heap, const Node *map);

/* "; did you mean ...?" for a key that `map` lacks, or "". */
const char *key_hint(Heap *heap, const Node *map, Text key);

/* Whole trees */

/* Duplicates maps and lists, and shares scalars. Keeps styles, origins and comments. */
Node *tree_copy(Heap *heap, const Node *node);

/* An entry with a copy of the value, and the same key and comments. */
Entry entry_copy(Heap *heap, const Entry *entry);

/* Compares by value. Key order is ignored, 1 equals 1.0, and an undecided {} equals []. */
bool tree_equal(Heap *heap, const Node *a, const Node *b);

/* The same for values that tree_equal calls equal. */
uint64_t tree_hash(Heap *heap, const Node *node);

#endif
