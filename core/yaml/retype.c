#include "core/yaml/retype.h"

#include "core/yaml/resolve.h"

/* The two readings differ only in what kustomize takes for a string. */
static Node *retype_scalar(Heap *heap, Node *scalar) {
  bool is_plain = scalar->style == STYLE_PLAIN || scalar->style == STYLE_TYPED_KEY;
  if (!is_plain || scalar->tagged) return scalar;
  Node *other = resolve_plain_as_kustomize(heap, scalar->origin, origin_text(scalar->origin));
  return other->misleading ? other : scalar;
}

static Node *retype(Heap *heap, Node *node, int depth) {
  if (!is_collection(node)) return retype_scalar(heap, node);
  check_depth(heap, node->origin, depth);
  Node *result = collection_like(heap, node, node->count);
  for (size_t i = 0; i < node->count; i++) {
    Entry entry = *tree_entry(node, i);
    entry.value = retype(heap, entry.value, depth + 1);
    if (entry.key && entry.key->style == STYLE_TYPED_KEY) {
      Node *key = retype_scalar(heap, entry.key);
      if (is_string(key) && !map_entry(node, key->string)) entry.key = key;
    }
    tree_append(heap, result, entry);
  }
  return result;
}

Node *retype_as_kustomize(Heap *heap, Node *node) {
  return retype(heap, node, 1);
}
