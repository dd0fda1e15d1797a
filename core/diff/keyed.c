#include "core/diff/keyed.h"

#include "core/buffer.h"
#include "core/diff/items.h"

typedef struct Comparison {
  Heap *heap;
  ListKeys keys;
  Buffer path; /* to the values in hand */
  Buffer found;
} Comparison;

/* A value on one side, and the way to it. */
typedef struct Place {
  const Node *value;
  const Trail *trail;
} Place;

static void compare(Comparison *comparison, Place before, Place after, Schema schema, int depth);

static Difference *record(Comparison *comparison, Place before, Place after) {
  Heap *heap = comparison->heap;
  Difference *difference = (Difference *)buffer_extend(&comparison->found, sizeof *difference);
  *difference = (Difference){.path = text_copy(heap, buffer_text(&comparison->path)),
                             .before_path = trail_text(heap, before.value ? before.trail : NULL),
                             .after_path = trail_text(heap, after.value ? after.trail : NULL),
                             .before = before.value,
                             .after = after.value};
  return difference;
}

static void compare_field(Comparison *comparison, Place before, Place after, const Node *key,
                          Schema schema, int depth) {
  Place old = {map_get(before.value, key->string), &(Trail){before.trail, key, 0}};
  Place new = {map_get(after.value, key->string), &(Trail){after.trail, key, 0}};
  if (tree_equal(comparison->heap, old.value, new.value)) return;
  size_t length = comparison->path.length;
  path_add_key(&comparison->path, key->string);
  compare(comparison, old, new, schema_field(comparison->heap, schema, key->string), depth + 1);
  comparison->path.length = length;
}

static void compare_maps(Comparison *comparison, Place before, Place after, Schema schema,
                         int depth) {
  for (size_t i = 0; i < before.value->count; i++)
    compare_field(comparison, before, after, tree_entry(before.value, i)->key, schema, depth);
  for (size_t i = 0; i < after.value->count; i++) {
    const Node *key = tree_entry(after.value, i)->key;
    if (!map_entry(before.value, key->string))
      compare_field(comparison, before, after, key, schema, depth);
  }
}

/* Appends a name, or the names in lists of them. */
static void add_fields(Heap *heap, Node *fields, const Node *names) {
  if (is_string(names)) list_append(heap, fields, tree_copy(heap, names));
  for (size_t i = 0; is_list(names) && i < names->count; i++)
    add_fields(heap, fields, tree_value(names, i));
}

static Node *schema_fields(Heap *heap, Schema schema) {
  Node *fields = list_new(heap, NO_ORIGIN);
  add_fields(heap, fields, schema_keyword(heap, schema, "x-kubernetes-patch-merge-key"));
  add_fields(heap, fields, schema_keyword(heap, schema, "x-kubernetes-list-map-keys"));
  return fields;
}

static bool is_set_schema(Heap *heap, Schema schema) {
  return string_is(schema_keyword(heap, schema, "x-kubernetes-list-type"), "set") ||
         (string_is(schema_keyword(heap, schema, "x-kubernetes-patch-strategy"), "merge") &&
          !schema_keyword(heap, schema, "x-kubernetes-patch-merge-key"));
}

static void add_item_step(Buffer *path, const ItemSide *side, size_t position) {
  const Node *key = side->keys[position];
  if (key) {
    path_add_match(path, key->string, map_get(tree_value(side->list, position), key->string));
  } else {
    buffer_format(path, "[%zu]", position + 1);
  }
}

static bool is_reordered(const ItemSide *side) {
  size_t least = 0;
  for (size_t i = 0; i < side->list->count; i++) {
    if (side->partners[i] == NO_VALUE) continue;
    if (side->partners[i] < least) return true;
    least = side->partners[i];
  }
  return false;
}

/* The items that both lists have, each as its key's value, or else as its step in a path. */
static Node *order_of(Heap *heap, const ItemSide *side, bool is_before) {
  Node *names = list_new(heap, NO_ORIGIN);
  for (size_t i = 0; i < side->list->count; i++) {
    if (side->partners[i] == NO_VALUE) continue;
    const Node *key = side->keys[i];
    size_t old_position = is_before ? i : side->partners[i];
    list_append(heap, names,
                key ? map_get(tree_value(side->list, i), key->string)
                    : string_new(heap, NO_ORIGIN, text_format(heap, "[%zu]", old_position + 1)));
  }
  return names;
}

/* Either position may be NO_VALUE. */
static void compare_items(Comparison *comparison, Place before, Place after, const Pairing *pairing,
                          size_t old_position, size_t new_position, Schema schema, int depth) {
  Place old = {NULL, &(Trail){before.trail, NULL, old_position}};
  Place new = {NULL, &(Trail){after.trail, NULL, new_position}};
  if (old_position != NO_VALUE) old.value = tree_value(before.value, old_position);
  if (new_position != NO_VALUE) new.value = tree_value(after.value, new_position);
  if (tree_equal(comparison->heap, old.value, new.value)) return;
  size_t length = comparison->path.length;
  add_item_step(&comparison->path, new.value ? &pairing->after : &pairing->before,
                new.value ? new_position : old_position);
  compare(comparison, old, new, schema, depth + 1);
  comparison->path.length = length;
}

static void compare_lists(Comparison *comparison, Place before, Place after, Schema schema,
                          int depth) {
  Heap *heap = comparison->heap;
  Node *fields = schema_fields(heap, schema);
  bool is_set = is_set_schema(heap, schema);
  bool is_unordered = fields->count > 0 || is_set;
  for (size_t i = 0; i < comparison->keys.count; i++) {
    const ListKey *key = &comparison->keys.items[i];
    if (trail_matches(after.trail, &key->path)) add_fields(heap, fields, key->ways);
  }
  list_append(heap, fields, string_new(heap, NO_ORIGIN, TEXT("name")));
  Pairing pairing = pair_items(heap, before.value, after.value, fields, is_set);

  if (is_reordered(&pairing.before)) {
    Difference *order =
        record(comparison, (Place){order_of(heap, &pairing.before, true), before.trail},
               (Place){order_of(heap, &pairing.after, false), after.trail});
    order->is_order = true;
    order->is_unordered = is_unordered;
  }
  Schema items = schema_items(heap, schema);
  for (size_t i = 0; i < before.value->count; i++)
    compare_items(comparison, before, after, &pairing, i, pairing.before.partners[i], items, depth);
  for (size_t i = 0; i < after.value->count; i++) {
    if (pairing.after.partners[i] == NO_VALUE)
      compare_items(comparison, before, after, &pairing, NO_VALUE, i, items, depth);
  }
}

/* The two values are not equal. */
static void compare(Comparison *comparison, Place before, Place after, Schema schema, int depth) {
  if (!before.value || !is_type(after.value, before.value->type) || !is_collection(after.value)) {
    record(comparison, before, after);
    return;
  }
  check_depth(comparison->heap, before.value->origin, depth);
  (is_map(before.value) ? compare_maps : compare_lists)(comparison, before, after, schema, depth);
}

Differences diff_keyed(Heap *heap, const Node *before, const Node *after, Schema schema,
                       ListKeys keys) {
  Comparison comparison = {heap, keys, buffer_new(heap), buffer_new(heap)};
  if (!tree_equal(heap, before, after))
    compare(&comparison, (Place){before, NULL}, (Place){after, NULL}, schema, 1);
  return (Differences){buffer_items(&comparison.found),
                       comparison.found.length / sizeof(Difference)};
}
