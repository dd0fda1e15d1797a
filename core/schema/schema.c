#include "core/schema/schema.h"

const Node *schema_keyword(Heap *heap, Schema schema, const char *keyword) {
  const Node *value = map_field(schema.node, keyword);
  if (value) return value;
  const Node *reference = map_field(schema.node, "$ref");
  if (!reference || !is_string(reference)) return NULL;
  return map_field(catalog_find(heap, schema.catalog, reference->string), keyword);
}

Schema schema_field(Heap *heap, Schema schema, Text key) {
  const Node *field = map_get(schema_keyword(heap, schema, "properties"), key);
  if (!field) field = schema_keyword(heap, schema, "additionalProperties");
  return (Schema){schema.catalog, field};
}

Schema schema_items(Heap *heap, Schema schema) {
  return (Schema){schema.catalog, schema_keyword(heap, schema, "items")};
}

static bool finds_undecided(Heap *heap, const Node *node, int depth) {
  if (!is_collection(node)) return false;
  check_depth(heap, node->origin, depth);
  tree_prefetch(node);
  for (size_t i = 0; i < node->count; i++) {
    if (finds_undecided(heap, tree_value(node, i), depth + 1)) return true;
  }
  return node->undecided;
}

bool has_undecided(Heap *heap, const Node *node) {
  return finds_undecided(heap, node, 1);
}

static void settle(Heap *heap, Schema schema, Node *node, int depth) {
  if (!schema.node || !is_collection(node)) return;
  check_depth(heap, node->origin, depth);
  if (node->undecided && string_is(schema_keyword(heap, schema, "type"), "array"))
    settle_as_list(node);
  for (size_t i = 0; i < node->count; i++) {
    const Entry *entry = tree_entry(node, i);
    if (!is_collection(entry->value)) continue;
    Schema inner =
        entry->key ? schema_field(heap, schema, entry->key->string) : schema_items(heap, schema);
    settle(heap, inner, entry->value, depth + 1);
  }
}

void schema_settle(Heap *heap, Schema schema, Node *node) {
  settle(heap, schema, node, 1);
}
