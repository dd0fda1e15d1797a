#include <math.h>

#include "core/argo/argo.h"
#include "core/merge/merge.h"
#include "core/number.h"
#include "core/template/format.h"

/* Go writes the shortest digits that give the same double, and then zeros. */
static Node *through_double(Heap *heap, const Node *integer) {
  double real = (double)integer->integer;
  if (fabs(real) < 0x1p53) return (Node *)integer;
  Buffer digits = buffer_new(heap);
  number_write_float(&digits, real);
  int64_t rounded;
  if (!number_parse_integer(buffer_text(&digits), 10, &rounded))
    return float_new(heap, integer->origin, real);
  return integer_new(heap, integer->origin, rounded);
}

static Node *as_rendered(Heap *heap, const Node *node, int depth) {
  if (node->type == TYPE_INTEGER) return through_double(heap, node);
  if (node->type == TYPE_FLOAT) return float_new(heap, node->origin, node->real);
  if (!is_collection(node)) return (Node *)node;

  check_depth(heap, node->origin, depth);
  Node *copy = collection_like(heap, node, node->count);
  for (size_t i = 0; i < node->count; i++) {
    Entry entry = *tree_entry(node, i);
    if (entry.key && is_absent(entry.value)) continue;
    entry.value = as_rendered(heap, entry.value, depth + 1);
    tree_append(heap, copy, entry);
  }
  return copy;
}

Node *argo_as_rendered(Heap *heap, const Node *value) {
  return as_rendered(heap, value, 1);
}

static Node *printed(Heap *heap, Node *value) {
  if (is_string(value)) return value;
  Buffer out = buffer_new(heap);
  format_value(&out, template_import(heap, DIALECT_ARGO, value));
  return string_new(heap, value->origin, buffer_text(&out));
}

typedef struct Flattening {
  Node *flat;
  Buffer name;
  Reach reach;
} Flattening;

static void flatten(Flattening *flattening, const Node *node, int depth) {
  Buffer *name = &flattening->name;
  Heap *heap = name->heap;
  check_depth(heap, node->origin, depth);
  size_t start = name->length;
  for (size_t i = 0; i < node->count; i++) {
    const Entry *entry = tree_entry(node, i);
    name->length = start;
    if (entry->key) {
      buffer_add(name, entry->key->string);
    } else {
      number_write_integer(name, (int64_t)i);
    }

    // Argo CD looks into no slice but one of interface{}.
    Node *value = entry->value;
    if (flattening->reach == REACH_LEAVES &&
        (is_map(value) || (is_list(value) && value->go_type == GO_PLAIN))) {
      buffer_add_byte(name, '.');
      flatten(flattening, value, depth + 1);
    } else {
      map_set(heap, flattening->flat, buffer_text(name), printed(heap, value));
    }
  }
}

Node *argo_flatten(Heap *heap, const Node *map, Reach reach) {
  Flattening flattening = {map_new(heap, map->origin), buffer_new(heap), reach};
  flatten(&flattening, map, 1);
  return flattening.flat;
}

Node *argo_combine(Heap *heap, const Node *first, const Node *second) {
  Node *combined = collection_like(heap, second, (size_t)second->count + first->count);
  for (size_t i = 0; i < second->count; i++)
    tree_append(heap, combined, entry_copy(heap, tree_entry(second, i)));
  return merge_deep(heap, combined, first, &(DeepOptions){.keep_nulls = true});
}
