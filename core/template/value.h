/* Nodes as Go's values.
 *
 * A NULL pointer is Go's "no value", and a null node is an interface that holds nil. They differ
 * only while fields are followed, and functions are given the second for both. */
#ifndef CORE_TEMPLATE_VALUE_H
#define CORE_TEMPLATE_VALUE_H

#include "core/buffer.h"
#include "core/template/template.h"

typedef enum Kind {
  KIND_NIL = TYPE_NULL,
  KIND_BOOLEAN = TYPE_BOOLEAN,
  KIND_INTEGER = TYPE_INTEGER,
  KIND_FLOAT = TYPE_FLOAT,
  KIND_STRING = TYPE_STRING,
  KIND_LIST = TYPE_LIST,
  KIND_MAP = TYPE_MAP,
  KIND_BYTES,
  KIND_STRUCT, /* or a pointer to one; if it is held as a map, the entries are its fields */
} Kind;

typedef struct Function Function;

typedef struct GoTypeInfo {
  const char *name;      /* as %T has it */
  const char *kind_name; /* as kindOf has it */
  Kind kind;
  const Function *methods;                          /* NULL, or ends with an entry without a name */
  void (*describe)(Buffer *out, const Node *value); /* its String method; may be NULL */
} GoTypeInfo;

const GoTypeInfo *value_type(const Node *value);

static inline Kind value_kind(const Node *value) {
  if (!value) return KIND_NIL;
  return value->go_type == GO_PLAIN ? (Kind)value->type : value_type(value)->kind;
}

static inline bool is_go_type(const Node *value, GoType type) {
  return value && value->go_type == type;
}

static inline bool is_unsigned(const Node *value) {
  return value->go_type == GO_UINT8 || value->go_type == GO_UINT64;
}

static inline Node *with_go_type(Node *fresh, GoType type) {
  fresh->go_type = (uint8_t)type;
  return fresh;
}

/* Whether `if` takes its first branch. Sprig's `empty` is the opposite. */
bool value_is_true(const Node *value);

/* A map's value as templates see it: the strings of .Files are bytes. */
Node *value_in_map(Heap *heap, const Node *map, Node *stored);

/* The items of a list, of bytes or of an undecided {}; NULL for anything else. */
Node *value_items(Heap *heap, Node *value);

/* Assigns to a key. Unlike map_put, replaces an equal scalar too, whose Go type may differ. */
void value_put(Heap *heap, Node *map, Node *key, Node *value);

typedef enum KeyOrder { KEYS_AS_THEY_ARE, KEYS_SORTED } KeyOrder;

/* An ordinary tree that shares no collection with `value`, with what JSON would make of Go's types:
 * times and versions become strings, bytes base64, and a nil collection null. */
Node *value_export(Heap *heap, const Node *value, KeyOrder order);

/* The same for a value that is no collection, or is a nil one. Returns any other as it is. */
Node *value_export_scalar(Heap *heap, const Node *value);

/* Fails when `out`, with `more` bytes, is past LIMIT_TEMPLATE_TEXT. */
void check_text_size(const Buffer *out, size_t more);

/* Fails past LIMIT_TEMPLATE_ITEMS. */
void check_item_count(Heap *heap, size_t count);

#endif
