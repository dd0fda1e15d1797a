#include "core/history.h"
#include "core/merge/keys.h"

typedef struct Merge {
  Heap *heap;
  const DeepOptions *options;
  int depth;
} Merge;

static Node *merge_value(Merge *merge, Node *base, const Node *overlay, const Trail *trail);

static void merge_maps(Merge *merge, Node *base, const Node *overlay, const Trail *trail) {
  for (size_t i = 0; i < overlay->count; i++) {
    Entry entry = *tree_entry(overlay, i);
    if (is_absent(entry.value) && !merge->options->keep_nulls) {
      map_remove(merge->heap, base, entry.key->string, entry.value->origin);
      continue;
    }
    Entry *old = map_entry(base, entry.key->string);
    entry.value =
        merge_value(merge, old ? old->value : NULL, entry.value, &(Trail){trail, entry.key, 0});
    if (old) {
      entry_override(merge->heap, old, entry.value);
    } else {
      tree_append(merge->heap, base, entry);
    }
  }
}

static void merge_by_keys(Merge *merge, Node *base, const Node *overlay, const Node *ways,
                          const Trail *trail) {
  const size_t *matches = match_items(merge->heap, base, overlay, ways);
  for (size_t i = 0; i < overlay->count; i++) {
    Entry item = *tree_entry(overlay, i);
    if (matches[i] == NO_VALUE) {
      item.value = merge_value(merge, NULL, item.value, &(Trail){trail, NULL, base->count});
      tree_append(merge->heap, base, item);
    } else {
      merge_value(merge, tree_value(base, matches[i]), item.value,
                  &(Trail){trail, NULL, matches[i]});
    }
  }
}

static Node *merge_lists(Merge *merge, Node *base, const Node *overlay, const Trail *trail) {
  const Node *ways = list_keys_find(merge->heap, merge->options->keys, trail);
  if (ways) {
    merge_by_keys(merge, base, overlay, ways, trail);
  } else if (merge->options->lists == LISTS_UNION) {
    list_unite(merge->heap, base, overlay);
  } else if (merge->options->lists == LISTS_APPEND) {
    for (size_t i = 0; i < overlay->count; i++)
      tree_append(merge->heap, base, entry_copy(merge->heap, tree_entry(overlay, i)));
  } else if (!tree_equal(merge->heap, base, overlay)) {
    base = tree_copy(merge->heap, overlay);
    settle_as_list(base);
  } else if (merge->heap->keeps_history) {
    history_replace(merge->heap, base, base, overlay);
  }
  return base;
}

/* `base` may be NULL. */
static Node *merge_value(Merge *merge, Node *base, const Node *overlay, const Trail *trail) {
  if (!is_collection(overlay)) return (Node *)overlay;
  check_depth(merge->heap, overlay->origin, ++merge->depth);
  if (is_list(base) && (is_list(overlay) || overlay->undecided)) {
    base = merge_lists(merge, base, overlay, trail);
  } else if (is_list(overlay)) {
    base = tree_copy(merge->heap, overlay);
  } else {
    if (!is_map(base)) base = collection_like(merge->heap, overlay, overlay->count);
    merge_maps(merge, base, overlay, trail);
  }
  merge->depth--;
  return base;
}

Node *merge_deep(Heap *heap, Node *base, const Node *overlay, const DeepOptions *options) {
  return merge_value(&(Merge){heap, options, 0}, base, overlay, NULL);
}
