#include "core/diff/positional.h"

#include "core/buffer.h"
#include "core/path.h"

static const Node *counterpart(const Node *collection, const Entry *entry, size_t position) {
  if (entry->key) return map_get(collection, entry->key->string);
  return position < collection->count ? tree_value(collection, position) : NULL;
}

static void compare(Buffer *changes, const Node *before, const Node *after, const Trail *trail,
                    int depth) {
  Heap *heap = changes->heap;
  if (!is_collection(before) || !after || before->type != after->type) {
    if (tree_equal(heap, before, after)) return;
    Change change = {trail_text(heap, trail), before, after};
    buffer_push(changes, &change, sizeof change);
    return;
  }

  check_depth(heap, before->origin, depth);
  for (size_t i = 0; i < before->count; i++) {
    const Entry *entry = tree_entry(before, i);
    Trail step = {trail, entry->key, i};
    compare(changes, entry->value, counterpart(after, entry, i), &step, depth + 1);
  }
  for (size_t i = 0; i < after->count; i++) {
    const Entry *entry = tree_entry(after, i);
    Trail step = {trail, entry->key, i};
    if (!counterpart(before, entry, i)) compare(changes, NULL, entry->value, &step, depth + 1);
  }
}

Changes tree_diff(Heap *heap, const Node *before, const Node *after) {
  Buffer changes = buffer_new(heap);
  compare(&changes, before, after, NULL, 1);
  return (Changes){buffer_items(&changes), changes.length / sizeof(Change)};
}
