#include "core/template/value.h"

#include <math.h>

#include "core/base64.h"
#include "core/history.h"
#include "core/limits.h"
#include "core/template/library/library.h"
#include "core/template/time.h"

#define ANY_MAP "map[string]interface {}"

static const GoTypeInfo PLAIN_TYPES[] = {
    [TYPE_NULL] = {"<nil>", "invalid", KIND_NIL, NULL, NULL},
    [TYPE_BOOLEAN] = {"bool", "bool", KIND_BOOLEAN, NULL, NULL},
    [TYPE_INTEGER] = {"int", "int", KIND_INTEGER, NULL, NULL},
    [TYPE_FLOAT] = {"float64", "float64", KIND_FLOAT, NULL, NULL},
    [TYPE_STRING] = {"string", "string", KIND_STRING, NULL, NULL},
    [TYPE_LIST] = {"[]interface {}", "slice", KIND_LIST, NULL, NULL},
    [TYPE_MAP] = {ANY_MAP, "map", KIND_MAP, NULL, NULL},
};

static const GoTypeInfo GO_TYPES[] = {
    [GO_INT64] = {"int64", "int64", KIND_INTEGER, NULL, NULL},
    [GO_STRING_MAP] = {"map[string]string", "map", KIND_MAP, NULL, NULL},
    [GO_VALUES] = {"common.Values", "map", KIND_MAP, VALUES_METHODS, NULL},
    [GO_SUBCHART_VALUES] = {ANY_MAP, "map", KIND_MAP, VALUES_METHODS, NULL},
    [GO_FILES] = {"engine.files", "map", KIND_MAP, FILES_METHODS, NULL},
    [GO_CAPABILITIES] = {"*common.Capabilities", "ptr", KIND_STRUCT, CAPABILITIES_METHODS, NULL},
    [GO_KUBE_VERSION] = {"common.KubeVersion", "struct", KIND_STRUCT, KUBE_VERSION_METHODS,
                         describe_kube_version},
    [GO_VERSION_SET] = {"common.VersionSet", "slice", KIND_LIST, VERSION_SET_METHODS, NULL},
    [GO_BUILD_INFO] = {"version.BuildInfo", "struct", KIND_STRUCT, NULL, NULL},
    [GO_UINT8] = {"uint8", "uint8", KIND_INTEGER, NULL, NULL},
    [GO_UINT64] = {"uint64", "uint64", KIND_INTEGER, NULL, NULL},
    [GO_DURATION] = {"time.Duration", "int64", KIND_INTEGER, DURATION_METHODS, describe_duration},
    [GO_MONTH] = {"time.Month", "int", KIND_INTEGER, NAMED_NUMBER_METHODS, describe_month},
    [GO_WEEKDAY] = {"time.Weekday", "int", KIND_INTEGER, NAMED_NUMBER_METHODS, describe_weekday},
    [GO_STRINGS] = {"[]string", "slice", KIND_LIST, NULL, NULL},
    [GO_INTS] = {"[]int", "slice", KIND_LIST, NULL, NULL},
    [GO_MAPS] = {"[]map[string]interface {}", "slice", KIND_LIST, NULL, NULL},
    [GO_LISTS] = {"[][]interface {}", "slice", KIND_LIST, NULL, NULL},
    [GO_CERTIFICATE] = {"sprig.certificate", "struct", KIND_STRUCT, NULL, NULL},
    [GO_BYTES] = {"[]uint8", "slice", KIND_BYTES, NULL, NULL},
    [GO_VERSION] = {"*semver.Version", "ptr", KIND_STRUCT, VERSION_METHODS, describe_version},
    [GO_TIME] = {"time.Time", "struct", KIND_STRUCT, TIME_METHODS, describe_time},
};

const GoTypeInfo *value_type(const Node *value) {
  if (!value) return &PLAIN_TYPES[TYPE_NULL];
  return value->go_type == GO_PLAIN ? &PLAIN_TYPES[value->type] : &GO_TYPES[value->go_type];
}

bool value_is_true(const Node *value) {
  switch (value_kind(value)) {
  case KIND_NIL:
    return false;
  case KIND_BOOLEAN:
    return value->boolean;
  case KIND_INTEGER:
    return value->integer != 0;
  case KIND_FLOAT:
    return value->real != 0;
  case KIND_STRING:
  case KIND_BYTES:
    return value->string.length > 0;
  case KIND_LIST:
  case KIND_MAP:
    return value->count > 0;
  case KIND_STRUCT:
    break;
  }
  return true;
}

Node *value_in_map(Heap *heap, const Node *map, Node *stored) {
  if (map->go_type != GO_FILES || !is_string(stored)) return stored;
  return with_go_type(string_new(heap, stored->origin, stored->string), GO_BYTES);
}

Node *value_items(Heap *heap, Node *value) {
  if (is_list(value) || (value && value->undecided)) return value;
  if (!is_go_type(value, GO_BYTES)) return NULL;
  check_item_count(heap, value->string.length);
  Node *items = collection_new(heap, value->origin, TYPE_LIST, value->string.length);
  for (size_t i = 0; i < value->string.length; i++) {
    Node *byte = integer_new(heap, value->origin, (unsigned char)value->string.bytes[i]);
    list_append(heap, items, with_go_type(byte, GO_UINT8));
  }
  return items;
}

void value_put(Heap *heap, Node *map, Node *key, Node *value) {
  Entry *entry = map_entry(map, key->string);
  if (entry && is_collection(value)) {
    entry->value = value; // It may be in other places too, so it gets no history of this one.
  } else if (entry) {
    entry_store(heap, entry, value, value);
  } else {
    tree_append(heap, map, (Entry){.key = key, .value = value});
  }
}

/* A float that was spelt as a long integer would keep those digits in JSON, and Go's does not. */
static Node *import_as_json(Heap *heap, const Node *node, int depth) {
  if (node->type == TYPE_INTEGER && node->go_type == GO_PLAIN)
    return float_new(heap, node->origin, (double)node->integer);
  if (node->type == TYPE_FLOAT && node->style != STYLE_NONE)
    return float_new(heap, node->origin, node->real);
  if (!is_collection(node)) return (Node *)node;

  check_depth(heap, node->origin, depth);
  Node *copy = collection_like(heap, node, node->count);
  for (size_t i = 0; i < node->count; i++) {
    Entry entry = *tree_entry(node, i);
    entry.value = import_as_json(heap, entry.value, depth + 1);
    tree_append(heap, copy, entry);
  }
  copy->go_nil = node->go_type == GO_MAPS && node->count == 0; // Argo CD builds these by appending.
  return copy;
}

Node *template_import(Heap *heap, Dialect dialect, const Node *data) {
  if (!data) return NULL;
  return dialect == DIALECT_DEFAULT ? tree_copy(heap, data) : import_as_json(heap, data, 1);
}

static void make_int64(Heap *heap, const Node *collection, int depth) {
  check_depth(heap, collection->origin, depth);
  for (size_t i = 0; i < collection->count; i++) {
    Node **value = &tree_entry(collection, i)->value;
    if (is_collection(*value)) make_int64(heap, *value, depth + 1);
    if (is_type(*value, TYPE_INTEGER))
      *value = with_go_type(integer_new(heap, (*value)->origin, (*value)->integer), GO_INT64);
  }
}

void template_retype(Heap *heap, Node *collection, GoType type) {
  bool takes_any = type == GO_PLAIN || type == GO_INT64;
  if (takes_any ? !is_collection(collection)
                : !(type == GO_VERSION_SET ? settle_as_list(collection) : is_map(collection)))
    fail(heap, collection, "%s cannot take this Go type", type_phrase(collection));
  if (type == GO_INT64) {
    make_int64(heap, collection, 1);
    return;
  }
  // A write could otherwise turn an undecided map into a list of the wrong type.
  collection->undecided = false;
  with_go_type(collection, type);
}

Node *value_export_scalar(Heap *heap, const Node *value) {
  if (!value) return null_new(heap, NO_ORIGIN);
  if (value->go_nil) return null_new(heap, value->origin);
  if (value->type == TYPE_FLOAT && !isfinite(value->real))
    fail(heap, value, "NaN and infinity have no place in JSON or in a manifest");
  if (value->go_type == GO_PLAIN || is_collection(value)) return (Node *)value;
  if (value->type == TYPE_INTEGER) return integer_new(heap, value->origin, value->integer);

  Buffer text = buffer_new(heap);
  if (value->go_type == GO_BYTES) {
    base64_encode(&text, value->string);
  } else if (value->go_type == GO_TIME) {
    time_format(&text, time_of(value), TEXT("2006-01-02T15:04:05.999999999Z07:00"));
  } else {
    value_type(value)->describe(&text, value);
  }
  return string_new(heap, value->origin, buffer_text(&text));
}

typedef struct Export {
  Heap *heap;
  KeyOrder order;
  size_t count; /* a value that is shared counts wherever it appears */
} Export;

static Node *export_value(Export *export, const Node *value, int depth) {
  Heap *heap = export->heap;
  check_item_count(heap, ++export->count);
  if (!is_collection(value) || value->go_nil) return value_export_scalar(heap, value);

  check_depth(heap, value->origin, depth);
  bool sorts = export->order == KEYS_SORTED && value_kind(value) == KIND_MAP && value->count > 1;
  const Entry *entries = sorts ? map_sorted_entries(heap, value) : tree_entry(value, 0);
  Node *copy = with_go_type(collection_like(heap, value, value->count), GO_PLAIN);
  for (size_t i = 0; i < value->count; i++) {
    Entry entry = entries[i];
    entry.value = export_value(export, value_in_map(heap, value, entry.value), depth + 1);
    tree_append(heap, copy, entry);
  }
  return copy;
}

Node *value_export(Heap *heap, const Node *value, KeyOrder order) {
  return export_value(&(Export){.heap = heap, .order = order}, value, 1);
}

void check_text_size(const Buffer *out, size_t more) {
  if (more > LIMIT_TEMPLATE_TEXT || out->length + more > LIMIT_TEMPLATE_TEXT)
    fail_past_limit(out->heap, NO_ORIGIN, "the text would be longer than the limit of %d MiB",
                    LIMIT_TEMPLATE_TEXT >> 20);
}

void check_item_count(Heap *heap, size_t count) {
  if (count > LIMIT_TEMPLATE_ITEMS)
    fail_past_limit(heap, NO_ORIGIN, "the result would have more than the limit of %d items",
                    LIMIT_TEMPLATE_ITEMS);
}
