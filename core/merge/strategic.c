/* Where kubectl would leave a null or a directive in the result, or lose part of the patch, this
 * does what the patch says instead. docs/merges.md lists those cases. */
#include "core/merge/strategic.h"

#include "core/history.h"
#include "core/json/json.h"
#include "core/replace.h"

#define SET_ORDER "$setElementOrder/"
#define DELETE_ITEMS "$deleteFromPrimitiveList/"

Directive directive_of(Heap *heap, const Node *patch) {
  const Node *directive = map_field(patch, "$patch");
  if (!directive) return DIRECTIVE_NONE;
  if (string_is(directive, "replace")) return DIRECTIVE_REPLACE;
  if (string_is(directive, "delete")) return DIRECTIVE_DELETE;
  fail(heap, directive, "$patch must be replace or delete, not %s; leave it out to merge",
       json_excerpt(heap, directive));
}

bool has_strategy(Heap *heap, Schema schema, const char *word) {
  const Node *strategy = schema_keyword(heap, schema, "x-kubernetes-patch-strategy");
  return is_string(strategy) && text_contains(strategy->string, text_of(word));
}

static bool is_directive(Text key) {
  return key.bytes[0] == '$' &&
         (text_is(key, "$patch") || text_is(key, "$retainKeys") ||
          text_starts_with(key, TEXT(SET_ORDER)) || text_starts_with(key, TEXT(DELETE_ITEMS)));
}

Node *strategic_adopt(Strategic *merge, const Node *patch) {
  if (!is_collection(patch)) return (Node *)patch;
  const Node *directive = map_field(patch, "$patch");
  if (directive && (patch->count == 1 || !string_is(directive, "replace"))) return NULL;

  check_depth(merge->heap, patch->origin, ++merge->depth);
  Node *copy = collection_like(merge->heap, patch, patch->count);
  for (size_t i = 0; i < patch->count; i++) {
    Entry entry = *tree_entry(patch, i);
    if (entry.key && (is_absent(entry.value) || is_directive(entry.key->string))) continue;
    entry.value = strategic_adopt(merge, entry.value);
    if (entry.value) tree_append(merge->heap, copy, entry);
  }
  merge->depth--;
  return copy;
}

/* Stores `value` under the key of the patch's entry, or deletes that key if it is NULL. */
static void store(Heap *heap, Node *base, const Entry *patch, Node *value) {
  Entry *old = map_entry(base, patch->key->string);
  if (!value) {
    map_remove(heap, base, patch->key->string, (patch->value ? patch->value : patch->key)->origin);
  } else if (!old) {
    tree_append(heap, base, (Entry){patch->key, value, patch->slot});
  } else {
    entry_replace(heap, old, value);
  }
}

static void keep_only(Heap *heap, Node *map, const Node *kept, Origin cause) {
  // Deleting leaves a hole and moves nothing, so the entries stay valid.
  const Entry *entries = tree_entry(map, 0);
  for (size_t i = map->count; i-- > 0;) {
    if (!map_entry(kept, entries[i].key->string))
      map_remove(heap, map, entries[i].key->string, cause);
  }
}

/* Key by key, so that what stays the same keeps its text. */
static void replace_map(Strategic *merge, Node *base, const Node *patch) {
  const Node *content = strategic_adopt(merge, patch);
  const Node *directive = map_field(patch, "$patch");
  keep_only(merge->heap, base, content, (directive ? directive : patch)->origin);
  for (size_t i = 0; content && i < content->count; i++)
    store(merge->heap, base, tree_entry(content, i), tree_value(content, i));
}

static const Node *list_directive(Heap *heap, const Entry *entry) {
  if (!is_list(entry->value) && !entry->value->undecided)
    fail(heap, entry->key, "%s must be a list, not %s", entry->key->string.bytes,
         type_phrase(entry->value));
  return entry->value;
}

static void retain_keys(Heap *heap, Node *base, const Node *patch) {
  const Entry *directive = map_entry(patch, TEXT("$retainKeys"));
  if (!directive) return;
  const Node *names = list_directive(heap, directive);
  Node *kept = map_new(heap, names->origin);
  for (size_t i = 0; i < names->count; i++) {
    Node *name = tree_value(names, i);
    if (is_string(name)) map_put(heap, kept, name, name);
  }
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *entry = tree_entry(patch, i);
    Text key = entry->key->string;
    if (!is_absent(entry->value) && !is_directive(key) && !map_entry(kept, key))
      fail(heap, entry->key, "the patch sets '%s', which its $retainKeys does not list", key.bytes);
  }
  keep_only(heap, base, kept, names->origin);
}

static void delete_items(Heap *heap, Node *list, const Node *unwanted) {
  if (!is_list(list)) return;
  ValueTable values = value_table_new(heap, unwanted->count);
  for (size_t i = 0; i < unwanted->count; i++)
    value_table_add(&values, tree_value(unwanted, i));
  bool *goes = heap_array(heap, list->count, sizeof *goes);
  for (size_t i = 0; i < list->count; i++) {
    goes[i] = value_table_find(&values, tree_value(list, i)) != NO_VALUE;
    if (goes[i]) note_item_removal(heap, list, i, unwanted->origin);
  }
  list_remove_marked(list, goes);
}

static const Node *order_for(Heap *heap, const Node *patch, const Node *key, bool has_orders) {
  if (!has_orders) return NULL;
  const Entry *entry = map_entry(patch, text_format(heap, SET_ORDER "%s", key->string.bytes));
  return entry ? list_directive(heap, entry) : NULL;
}

static void merge_field(Strategic *merge, Node *base, const Entry *field, const Node *order,
                        Site site) {
  Heap *heap = merge->heap;
  const Node *patch = field->value;
  const Entry *entry = map_entry(base, field->key->string);
  Trail trail = {site.trail, field->key, 0};
  site = (Site){schema_field(heap, site.schema, field->key->string), &trail};

  if (merge->as_kustomize) {
    store(heap, base, field, kustomize_merge_entry(merge, entry, patch, site));
    return;
  }
  Node *old = entry ? entry->value : NULL;
  bool has_list = patch && (is_list(patch) || patch->undecided);
  if (order && patch && !has_list)
    fail(heap, field->key, "'%s' must be a list, since the patch sets its order",
         field->key->string.bytes);
  if (order || (is_list(old) && has_list)) {
    if (!patch && !is_list(old)) return;
    store(heap, base, field,
          strategic_merge_list(merge, is_list(old) ? old : NULL, patch, order, site));
  } else if (is_map(old) && is_map(patch)) {
    if (has_strategy(heap, site.schema, "replace")) {
      replace_map(merge, old, patch);
    } else {
      strategic_merge_map(merge, old, patch, site);
    }
  } else {
    store(heap, base, field, is_absent(patch) ? NULL : strategic_adopt(merge, patch));
  }
}

/* The field that a directive with `prefix` is about, or NULL. */
static Node *directed_field(Heap *heap, const Entry *entry, Text prefix) {
  if (!text_starts_with(entry->key->string, prefix)) return NULL;
  return string_new(heap, entry->key->origin, text_from(entry->key->string, prefix.length));
}

/* Of the directives, kustomize knows only `$patch`, and takes the others for data. */
static void merge_data_fields(Strategic *merge, Node *base, const Node *patch, Site site) {
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *field = tree_entry(patch, i);
    if (!text_is(field->key->string, "$patch")) merge_field(merge, base, field, NULL, site);
  }
}

void strategic_merge_fields(Strategic *merge, Node *base, const Node *patch, Site site) {
  if (merge->as_kustomize) {
    merge_data_fields(merge, base, patch, site);
    return;
  }
  Heap *heap = merge->heap;
  bool has_orders = false;
  for (size_t i = 0; i < patch->count; i++) {
    Node *key = directed_field(heap, tree_entry(patch, i), TEXT(SET_ORDER));
    has_orders = has_orders || key;
    if (key && !map_entry(patch, key->string))
      merge_field(merge, base, &(Entry){.key = key}, list_directive(heap, tree_entry(patch, i)),
                  site);
  }
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *field = tree_entry(patch, i);
    if (!is_directive(field->key->string))
      merge_field(merge, base, field, order_for(heap, patch, field->key, has_orders), site);
  }
  for (size_t i = 0; i < patch->count; i++) {
    const Node *key = directed_field(heap, tree_entry(patch, i), TEXT(DELETE_ITEMS));
    if (key)
      delete_items(heap, map_get(base, key->string), list_directive(heap, tree_entry(patch, i)));
  }
}

void strategic_merge_map(Strategic *merge, Node *base, const Node *patch, Site site) {
  check_depth(merge->heap, patch->origin, ++merge->depth);
  if (directive_of(merge->heap, patch) == DIRECTIVE_NONE) {
    retain_keys(merge->heap, base, patch);
    strategic_merge_fields(merge, base, patch, site);
  } else {
    replace_map(merge, base, patch);
  }
  merge->depth--;
}

Node *merge_strategic(Heap *heap, Node *base, const Node *patch, Schema schema, ListKeys keys) {
  if (!is_map(base) || !is_map(patch)) {
    const Node *wrong = is_map(base) ? patch : base;
    fail(heap, wrong, "a strategic merge needs two maps, but the %s is %s",
         wrong == patch ? "patch" : "base", type_phrase(wrong));
  }
  if (directive_of(heap, patch) == DIRECTIVE_DELETE)
    fail(heap, patch, "a merge cannot delete the whole object; k8s.override and k8s.reject can");
  strategic_merge_map(&(Strategic){.heap = heap, .keys = keys}, base, patch, (Site){schema, NULL});
  return base;
}
