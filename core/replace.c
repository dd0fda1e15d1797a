#include "core/replace.h"

#include "core/history.h"
#include "core/value_table.h"

static Node *inherit(Heap *heap, Node *old, Node *value, int depth);

static Node *inherit_keys(Heap *heap, const Node *old, const Node *map, int depth) {
  Node *result = collection_like(heap, old, map->count);
  for (size_t i = 0; i < old->count; i++) {
    Entry entry = *tree_entry(old, i);
    Node *value = map_get(map, entry.key->string);
    if (!value) continue;
    entry.value = inherit(heap, entry.value, value, depth + 1);
    tree_append(heap, result, entry);
  }
  for (size_t i = 0; i < map->count; i++) {
    const Entry *entry = tree_entry(map, i);
    if (!map_entry(old, entry->key->string)) tree_append(heap, result, *entry);
  }
  return result;
}

/* A copy of an item has the same layout, however it was edited. Any other is known by its value. */
static const Node *identity_of(Heap *heap, const Node *item) {
  if (!is_collection(item) || !item->layout) return item;
  return integer_new(heap, NO_ORIGIN, (int64_t)(intptr_t)item->layout);
}

static Node *inherit_items(Heap *heap, const Node *old, const Node *list, int depth) {
  ValueTable identities = value_table_new(heap, 2 * (size_t)old->count);
  size_t *positions = heap_array(heap, 2 * (size_t)old->count, sizeof *positions);
  for (size_t i = old->count; i-- > 0;) {
    positions[value_table_add(&identities, identity_of(heap, tree_value(old, i)))] = i;
    positions[value_table_add(&identities, tree_value(old, i))] = i;
  }

  bool *is_taken = heap_array(heap, old->count, sizeof *is_taken);
  Node *result = collection_like(heap, old, list->count);
  for (size_t i = 0; i < list->count; i++) {
    Entry item = *tree_entry(list, i);
    size_t number = value_table_find(&identities, identity_of(heap, item.value));
    if (number != NO_VALUE && !is_taken[positions[number]]) {
      const Entry *before = tree_entry(old, positions[number]);
      is_taken[positions[number]] = true;
      item = (Entry){NULL, inherit(heap, before->value, item.value, depth + 1), before->slot};
    }
    tree_append(heap, result, item);
  }
  return result;
}

/* The result holds no collection of `old`, which its holders may go on editing. */
static Node *inherit(Heap *heap, Node *old, Node *value, int depth) {
  if (!is_collection(value)) {
    Entry entry = {.value = old};
    entry_assign(&entry, value);
    return entry.value;
  }
  if (old->type != value->type || !old->layout || value->layout || !old->count || !value->count)
    return value;
  check_depth(heap, value->origin, depth);
  return is_map(value) ? inherit_keys(heap, old, value, depth)
                       : inherit_items(heap, old, value, depth);
}

void entry_replace(Heap *heap, Entry *entry, Node *value) {
  Node *old = entry->value;
  bool stays = is_collection(value) && old->type == value->type && tree_equal(heap, old, value);
  entry_store(heap, entry, stays ? old : inherit(heap, old, value, 1), value);
}
