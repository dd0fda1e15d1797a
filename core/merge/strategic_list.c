#include <stdlib.h>

#include "core/history.h"
#include "core/json/json.h"
#include "core/merge/strategic.h"

/* Numbers the items of a list by their merge key, or by their whole value if there is none. */
typedef struct Identities {
  Heap *heap;
  const Node *key;
  ValueTable table;
  size_t most;
} Identities;

/* By identity: the position of its first item in some list, plus 1; 0 if it has none. */
typedef size_t *Ranks;

static size_t identify(Identities *identities, const Node *item) {
  const Node *key = identities->key;
  if (!key) return value_table_add(&identities->table, item);
  if (!is_map(item))
    fail(identities->heap, item, "this item is %s, but its list is merged by the '%s' of maps",
         type_phrase(item), key->string.bytes);
  const Node *value = map_get(item, key->string);
  if (!value)
    fail(identities->heap, item, "this item has no '%s', the key its list is merged by",
         key->string.bytes);
  return value_table_add(&identities->table, value);
}

static Ranks ranks_new(const Identities *identities) {
  return heap_array(identities->heap, identities->most, sizeof(size_t));
}

static bool is_list_replacement(const Node *item) {
  return is_map(item) && item->count == 1 && string_is(map_field(item, "$patch"), "replace");
}

static bool is_content(Heap *heap, const Node *item) {
  return directive_of(heap, item) != DIRECTIVE_DELETE && !is_list_replacement(item);
}

/* Ranks the first `count` items of `list`, directives aside. */
static Ranks rank_items(Identities *identities, const Node *list, size_t count) {
  Ranks ranks = ranks_new(identities);
  for (size_t i = 0; i < count; i++) {
    if (!is_content(identities->heap, tree_value(list, i))) continue;
    size_t *rank = &ranks[identify(identities, tree_value(list, i))];
    if (!*rank) *rank = i + 1;
  }
  return ranks;
}

typedef struct Ranked {
  Entry entry;
  size_t wanted, held, position;
} Ranked;

/* The items that the order names come first, by that order; the rest follow, as the base held them.
 */
static int compare_ranked(const void *first, const void *second) {
  const Ranked *a = first;
  const Ranked *b = second;
  if (!a->wanted != !b->wanted) return a->wanted ? -1 : 1;
  if (a->wanted != b->wanted) return a->wanted < b->wanted ? -1 : 1;
  if (!a->held != !b->held) return a->held ? -1 : 1;
  if (a->held != b->held) return a->held < b->held ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

/* kubectl's order. Of the two queues, the unnamed item goes next only if both heads were in the
 * base and it came earlier there. */
static void arrange(Identities *identities, Node *list, Ranks wanted, Ranks held) {
  Ranked *items = heap_array(identities->heap, list->count, sizeof *items);
  size_t named_count = 0;
  for (size_t i = 0; i < list->count; i++) {
    size_t identity = identify(identities, tree_value(list, i));
    items[i] = (Ranked){*tree_entry(list, i), wanted[identity], held[identity], i};
    named_count += wanted[identity] > 0;
  }
  qsort(items, list->count, sizeof *items, compare_ranked);

  size_t named = 0;
  size_t other = named_count;
  for (size_t i = 0; i < list->count; i++) {
    bool takes_other =
        other < list->count &&
        (named == named_count || (items[other].held && items[other].held < items[named].held));
    *tree_entry(list, i) = items[takes_other ? other++ : named++].entry;
  }
}

static bool replaces_list(const Node *patch) {
  for (size_t i = 0; i < patch->count; i++) {
    if (is_list_replacement(tree_value(patch, i))) return true;
  }
  return false;
}

static void append_adopted(Strategic *merge, Node *list, const Entry *item) {
  tree_append(merge->heap, list, (Entry){NULL, strategic_adopt(merge, item->value), item->slot});
}

static void merge_item(Strategic *merge, Node *list, size_t position, const Node *item, Site site) {
  Site inner = {schema_items(merge->heap, site.schema), &(Trail){site.trail, NULL, position}};
  strategic_merge_map(merge, tree_value(list, position), item, inner);
}

static void note_deletion(Heap *heap, Node *list, size_t position, const Node *patch_item) {
  note_item_removal(heap, list, position, map_field(patch_item, "$patch")->origin);
}

/* A delete removes every item with its key. */
static void apply_deletes(Identities *identities, Node *base, const Node *patch) {
  Ranks deleted = ranks_new(identities);
  for (size_t i = 0; i < patch->count; i++) {
    if (directive_of(identities->heap, tree_value(patch, i)) == DIRECTIVE_DELETE)
      deleted[identify(identities, tree_value(patch, i))] = i + 1;
  }
  bool *goes = heap_array(identities->heap, base->count, sizeof *goes);
  for (size_t i = 0; i < base->count; i++) {
    size_t rank = deleted[identify(identities, tree_value(base, i))];
    goes[i] = rank > 0;
    if (goes[i]) note_deletion(identities->heap, base, i, tree_value(patch, rank - 1));
  }
  list_remove_marked(base, goes);
}

static void drop_repeats(Identities *identities, Node *list) {
  Ranks ranks = rank_items(identities, list, list->count);
  bool *goes = heap_array(identities->heap, list->count, sizeof *goes);
  for (size_t i = 0; i < list->count; i++)
    goes[i] = ranks[identify(identities, tree_value(list, i))] != i + 1;
  list_remove_marked(list, goes);
}

static void check_scalars(Heap *heap, const Node *list, const Node *model) {
  for (size_t i = 0; i < list->count; i++) {
    const Node *item = tree_value(list, i);
    if (is_collection(item) || is_absent(item) || (item->type != model->type && !is_number(item)))
      fail(heap, item, "this item is %s, but its list is merged as a set of scalars of one type",
           type_phrase(item));
  }
}

/* Returns the ranks of the base, as a $setElementOrder that follows will see them. */
static Ranks merge_by_schema(Strategic *merge, Identities *identities, Node *base,
                             const Node *patch, Site site) {
  size_t original_count = base->count;
  if (identities->key) {
    apply_deletes(identities, base, patch);
  } else if (base->count || patch->count) {
    const Node *model = tree_value(base->count ? base : patch, 0);
    check_scalars(merge->heap, base, model);
    check_scalars(merge->heap, patch, model);
    drop_repeats(identities, base);
    original_count = base->count;
  }

  Ranks held = rank_items(identities, base, base->count);
  Ranks places = rank_items(identities, base, base->count);
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *item = tree_entry(patch, i);
    if (!is_content(merge->heap, item->value)) continue;
    size_t *place = &places[identify(identities, item->value)];
    if (!*place) {
      append_adopted(merge, base, item);
      *place = base->count;
    } else if (identities->key) {
      merge_item(merge, base, *place - 1, item->value, site);
    }
  }

  // kubectl edits its list in place, so new items that fill the room of deleted ones count as held.
  Ranks held_afterwards =
      rank_items(identities, base, base->count < original_count ? base->count : original_count);
  arrange(identities, base, rank_items(identities, patch, patch->count), held);
  return held_afterwards;
}

static void merge_by_ways(Strategic *merge, Node *base, const Node *patch, const Node *ways,
                          Site site) {
  const size_t *matches = match_items(merge->heap, base, patch, ways);
  bool *goes = heap_array(merge->heap, (size_t)base->count + patch->count, sizeof *goes);
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *item = tree_entry(patch, i);
    if (directive_of(merge->heap, item->value) == DIRECTIVE_DELETE) {
      if (matches[i] == NO_VALUE) continue;
      goes[matches[i]] = true;
      note_deletion(merge->heap, base, matches[i], item->value);
    } else if (matches[i] == NO_VALUE) {
      append_adopted(merge, base, item);
    } else {
      merge_item(merge, base, matches[i], item->value, site);
    }
  }
  list_remove_marked(base, goes);
}

/* The keys that the user gave for this list, or else those of its CRD. */
static const Node *ways_for(Strategic *merge, Site site) {
  const Node *ways = list_keys_find(merge->heap, merge->keys, site.trail);
  if (ways || has_strategy(merge->heap, site.schema, "merge")) return ways;
  const Node *fields = schema_keyword(merge->heap, site.schema, "x-kubernetes-list-map-keys");
  return is_list(fields) ? way_of_fields(merge->heap, fields) : NULL;
}

static void check_order(Identities *identities, const Node *patch, const Node *order) {
  size_t next = 0;
  for (size_t i = 0; order->count && i < patch->count; i++) {
    const Node *item = tree_value(patch, i);
    if (map_field(item, "$patch")) continue;
    size_t identity = identify(identities, item);
    while (next < order->count && identify(identities, tree_value(order, next)) != identity)
      next++;
    if (next++ == order->count)
      fail(identities->heap, item,
           "$setElementOrder must name the patch's items, in the same order; "
           "this one is missing or out of place");
  }
}

static Identities identities_for(Heap *heap, Schema schema, size_t most) {
  const Node *key = schema_keyword(heap, schema, "x-kubernetes-patch-merge-key");
  return (Identities){heap, is_string(key) ? key : NULL, value_table_new(heap, most), most};
}

static size_t count_of(const Node *list) {
  return list ? list->count : 0;
}

Node *strategic_merge_list(Strategic *merge, Node *base, const Node *patch, const Node *order,
                           Site site) {
  Heap *heap = merge->heap;
  const Node *ways = ways_for(merge, site);
  Identities identities =
      identities_for(heap, site.schema, 2 * (count_of(base) + count_of(patch)) + count_of(order));
  if (order && ways && !identities.key) identities.key = tree_value(tree_value(ways, 0), 0);
  if (order && patch) check_order(&identities, patch, order);

  Node *result = base;
  Ranks held = NULL;
  bool merges = base && patch && !(replaces_list(patch) && (ways || identities.key));
  if (merges && ways) {
    merge_by_ways(merge, base, patch, ways, site);
  } else if (merges && has_strategy(heap, site.schema, "merge")) {
    held = merge_by_schema(merge, &identities, base, patch, site);
  } else if (merges && !replaces_list(patch) &&
             string_is(schema_keyword(heap, site.schema, "x-kubernetes-list-type"), "set")) {
    list_unite(heap, base, patch);
  } else if (patch) {
    result = strategic_adopt(merge, patch);
    settle_as_list(result);
  }

  if (order)
    arrange(&identities, result, rank_items(&identities, order, order->count),
            held ? held : rank_items(&identities, base, count_of(base)));
  return result;
}
