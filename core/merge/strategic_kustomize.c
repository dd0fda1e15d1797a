/* Where kustomize's strategic merge differs from kubectl's. It walks the whole base, patched or
 * not.
 *
 * What it deploys is the truth, so its accidents are kept, with a warning where they lose data. */
#include "core/buffer.h"
#include "core/history.h"
#include "core/layout.h"
#include "core/merge/strategic.h"
#include "core/yaml/resolve.h"

/* Unlike kubectl, kustomize takes `$patch: merge`. */
static Directive read_directive(Heap *heap, const Node *patch) {
  return string_is(map_field(patch, "$patch"), "merge") ? DIRECTIVE_NONE
                                                        : directive_of(heap, patch);
}

static Node *merge_map(Strategic *merge, Node *base, const Node *patch, Site site) {
  Heap *heap = merge->heap;
  Directive directive = read_directive(heap, patch);
  if (directive == DIRECTIVE_DELETE) return NULL;
  bool was_in_new_map = merge->is_in_new_map;
  if (patch && (!base || directive == DIRECTIVE_REPLACE)) {
    base = collection_like(heap, patch, patch->count);
    merge->is_in_new_map = true;
  }

  // Deleting leaves a hole and moves nothing, so the entries stay valid.
  Entry *entries = tree_entry(base, 0);
  for (size_t i = base->count; i-- > 0;) {
    Entry *entry = &entries[i];
    bool is_settled = !is_collection(entry->value) && !is_bare_null(entry->value);
    if (is_settled || map_entry(patch, entry->key->string)) continue;
    Site inner = {schema_field(heap, site.schema, entry->key->string), NULL};
    if (!kustomize_merge_value(merge, entry->value, NULL, inner))
      map_delete(base, entry->key->string);
  }
  if (patch) strategic_merge_fields(merge, base, patch, site);
  merge->is_in_new_map = was_in_new_map;
  return base;
}

/* Lists */

/* An item of a merged list. Ports and spread constraints have two keys, other lists one or none. */
typedef struct Item {
  Entry entry; /* without a value once it is gone */
  size_t identity;
  size_t family; /* the identity by the first key alone */
  bool lacks_key, has_second_key;
} Item;

/* By identity. */
typedef struct Kin {
  Item *in_base, *in_patch; /* the first of each */
  Item *last_in_base;
  bool has_second_key; /* some item of this family does */
} Kin;

typedef struct ListMerge {
  Strategic *merge;
  Node *base;
  Site site;
  const Node *keys[2];
  ValueTable identities;
  Kin *kin;
  Item *items; /* those of the patch, then those of the base */
  size_t patch_count, count;
  bool is_paired; /* some item has the second key, which keeps matched items in place */
} ListMerge;

static bool is_list_directive(const Node *item) {
  return map_field(item, "$patch") && item->count == 1;
}

static Directive list_directive(Heap *heap, const Node *patch) {
  for (size_t i = 0; patch && i < patch->count; i++) {
    if (is_list_directive(tree_value(patch, i))) return read_directive(heap, tree_value(patch, i));
  }
  return DIRECTIVE_NONE;
}

static Text key_text(const ListMerge *list, const Node *item, const Node *key) {
  const Node *value = key ? map_get(item, key->string) : NULL;
  return is_absent(value) ? TEXT("") : scalar_spelling(list->merge->heap, value);
}

static size_t identify(ListMerge *list, Text text) {
  return value_table_add(&list->identities, string_new(list->merge->heap, NO_ORIGIN, text));
}

static Item *add_item(ListMerge *list, const Entry *entry) {
  Heap *heap = list->merge->heap;
  const Node *value = entry->value;
  if (list->keys[0] && !is_map(value) && !is_absent(value))
    fail(heap, value, "this item is %s, but its list is merged by the '%s' of maps",
         type_phrase(value), list->keys[0]->string.bytes);
  Text first = list->keys[0] ? key_text(list, value, list->keys[0]) : scalar_spelling(heap, value);
  Text second = key_text(list, value, list->keys[1]);
  Item *item = &list->items[list->count++];
  *item = (Item){.entry = *entry,
                 .lacks_key = list->keys[0] && first.length == 0,
                 .has_second_key = second.length > 0};
  item->identity = item->family = identify(list, first);
  if (item->has_second_key) {
    item->identity =
        identify(list, text_format(heap, "%.*s\n%.*s", TEXT_ARGS(first), TEXT_ARGS(second)));
    list->is_paired = list->kin[item->family].has_second_key = true;
  }
  return item;
}

static void add_items(ListMerge *list, const Node *base, const Node *patch) {
  for (size_t i = 0; patch && i < patch->count; i++) {
    if (is_list_directive(tree_value(patch, i))) continue;
    Item *item = add_item(list, tree_entry(patch, i));
    if (!list->kin[item->identity].in_patch) list->kin[item->identity].in_patch = item;
  }
  list->patch_count = list->count;
  for (size_t i = 0; i < base->count; i++) {
    Item *item = add_item(list, tree_entry(base, i));
    Kin *kin = &list->kin[item->identity];
    if (!kin->in_base) kin->in_base = item;
    kin->last_in_base = item;
  }
}

static void warn_of_loss(const ListMerge *list, const Item *item, const char *cause,
                         const Node *key) {
  const Node *value = item->entry.value;
  warn_at(list->merge->heap, value ? value->origin : NO_ORIGIN, "kustomize %s '%s'", cause,
          key ? key->string.bytes : "value");
}

static void note_removal(const ListMerge *list, const Item *item, const Node *cause) {
  Heap *heap = list->merge->heap;
  if (heap->keeps_history && item) history_remove(heap, list->base, &item->entry, cause->origin);
}

/* Whether the second key keeps a patch item from what it means. */
static bool is_lost(const ListMerge *list, const Item *item) {
  const Kin *family = &list->kin[item->family];
  if (item->has_second_key) return family->in_base != NULL;
  bool deletes = read_directive(list->merge->heap, item->entry.value) == DIRECTIVE_DELETE;
  return family->has_second_key || (list->is_paired && deletes && family->in_base);
}

/* Leaves in `item` what it adds to the list, if anything. */
static void apply_item(ListMerge *list, Item *item) {
  Strategic *merge = list->merge;
  Kin *kin = &list->kin[item->identity];
  const Node *patch = item->entry.value;
  Directive directive = read_directive(merge->heap, patch);
  if (is_lost(list, item)) {
    warn_of_loss(list, item, "ignores this item; give it and the base's the same", list->keys[1]);
    kin->in_patch = NULL;
  } else if (!kin->in_base) {
    item->entry.value = kustomize_merge_value(merge, NULL, patch, list->site);
    return;
  } else if (directive == DIRECTIVE_DELETE) {
    note_removal(list, kin->last_in_base, map_field(patch, "$patch"));
    kin->last_in_base = NULL;
  } else if (directive == DIRECTIVE_REPLACE || kin->in_base != kin->last_in_base) {
    warn_of_loss(list, item,
                 directive == DIRECTIVE_REPLACE
                     ? "keeps the base's item despite $patch: replace, in a list merged by"
                     : "ignores this item, because the base repeats its",
                 list->keys[0]);
  } else {
    kustomize_merge_value(merge, kin->in_base->entry.value, patch, list->site);
  }
  item->entry.value = NULL;
}

/* A patch item without its key removes the base's items, but for those named before it. */
static void forget_base(ListMerge *list, const Item *keyless) {
  if (list->count > list->patch_count)
    warn_of_loss(list, keyless, "drops the base's items, because this item has no", list->keys[0]);
  for (size_t i = list->patch_count; i < list->count; i++) {
    Kin *kin = &list->kin[list->items[i].identity];
    if (kin->in_patch && kin->in_patch <= keyless) continue;
    note_removal(list, kin->last_in_base, keyless->entry.value);
    kin->in_base = kin->last_in_base = NULL;
  }
}

static void apply_items(ListMerge *list) {
  for (Item *item = list->items; item < list->items + list->patch_count; item++) {
    bool is_first = list->kin[item->identity].in_patch == item;
    if (is_first && item->lacks_key) forget_base(list, item);
    if (is_first && !item->lacks_key) {
      apply_item(list, item);
    } else {
      item->entry.value = NULL;
    }
  }
}

/* Of items with one key the last survives, and one without the second key outlives its family. */
static const Item *survivor(const ListMerge *list, const Item *item) {
  const Kin *kin = &list->kin[item->identity];
  if (item < list->items + list->patch_count) {
    if (item->entry.value) return item;
    bool leads_match = kin->in_patch == item && !item->lacks_key && !list->is_paired;
    return leads_match ? kin->last_in_base : NULL;
  }
  if (item->lacks_key) return item;
  if (!list->is_paired) return kin->in_base == item && !kin->in_patch ? kin->last_in_base : NULL;
  const Item *rival = list->kin[item->family].last_in_base;
  if (item->has_second_key && rival && rival > item) {
    warn_of_loss(list, item, "drops this item, because a later one like it has no", list->keys[1]);
    return NULL;
  }
  return kin->last_in_base == item ? item : NULL;
}

static void find_keys(ListMerge *list, Schema schema) {
  Heap *heap = list->merge->heap;
  const Node *keys = schema_keyword(heap, schema, "x-kubernetes-list-map-keys");
  const Node *key = schema_keyword(heap, schema, "x-kubernetes-patch-merge-key");
  if (is_string(key)) list->keys[0] = key;
  for (size_t i = 0; is_list(keys) && i < keys->count && i < COUNT_OF(list->keys); i++) {
    if (is_string(tree_value(keys, i))) list->keys[i] = tree_value(keys, i);
  }
}

/* Where a patch starts a list anew, its last item without a key becomes the whole of it. If the
 * base has no such list, that goes for a directive too. NULL if there is no such item. */
static Node *keyless_alone(const ListMerge *list, const Node *patch, bool has_base) {
  Heap *heap = list->merge->heap;
  for (size_t i = patch->count; list->keys[0] && i-- > 0;) {
    const Node *item = tree_value(patch, i);
    if (!is_map(item) || key_text(list, item, list->keys[0]).length) continue;
    if (is_list_directive(item) && has_base) continue;
    if (is_list_directive(item)) {
      warn_at(heap, item->origin,
              "kustomize keeps this as the only item, because the base has no such list");
    } else if (patch->count > 1) {
      warn_at(heap, item->origin, "kustomize keeps only this item, because it has no '%s'",
              list->keys[0]->string.bytes);
    }
    Node *result = collection_like(heap, patch, 1);
    tree_append(heap, result, entry_copy(heap, tree_entry(patch, i)));
    return result;
  }
  return NULL;
}

static Node *merge_list(Strategic *merge, Node *base, const Node *patch, Site site) {
  Heap *heap = merge->heap;
  if (!has_strategy(heap, site.schema, "merge")) return patch ? tree_copy(heap, patch) : base;
  ListMerge list = {.merge = merge, .site = {schema_items(heap, site.schema), NULL}};
  if (!patch && base->count == 1 && is_map(tree_value(base, 0))) {
    // A lone item has no rival to be dropped for.
    kustomize_merge_value(merge, tree_value(base, 0), NULL, list.site);
    return base;
  }
  find_keys(&list, site.schema);
  Directive directive = list_directive(heap, patch);
  bool is_new = patch && (!base || directive == DIRECTIVE_REPLACE);
  Node *alone = is_new ? keyless_alone(&list, patch, base || merge->is_in_new_map) : NULL;
  if (alone || directive == DIRECTIVE_DELETE) return alone;
  if (is_new) base = collection_like(heap, patch, patch->count);

  size_t most = (size_t)base->count + (patch ? patch->count : 0);
  list.base = base;
  list.identities = value_table_new(heap, 2 * most);
  list.kin = heap_array(heap, 2 * most, sizeof(Kin));
  list.items = heap_array(heap, most, sizeof(Item));
  add_items(&list, base, patch);
  apply_items(&list);

  list_truncate(base, 0);
  for (size_t i = 0; i < list.count; i++) {
    const Item *item = survivor(&list, &list.items[i]);
    if (!item || is_absent(item->entry.value)) continue;
    if (!list.kin[item->identity].in_patch)
      kustomize_merge_value(merge, item->entry.value, NULL, list.site);
    tree_append(heap, base, item->entry);
  }
  return base;
}

Node *kustomize_merge_value(Strategic *merge, Node *base, const Node *patch, Site site) {
  Heap *heap = merge->heap;
  if (is_type(patch, TYPE_NULL)) return NULL;
  if (!patch && !base) return NULL;
  if (!patch && !is_collection(base)) return is_bare_null(base) ? NULL : base;
  if (patch && is_absent(base)) base = NULL;
  if (base && patch && base->type != patch->type && (is_collection(base) || is_collection(patch)))
    fail(heap, patch, "the patch has %s here, but the value at %s is %s", type_phrase(patch),
         origin_describe(heap, base->origin), type_phrase(base));
  const Node *model = patch ? patch : base;
  if (patch && !is_collection(patch)) return (Node *)patch;

  check_depth(heap, model->origin, ++merge->depth);
  Node *result =
      is_map(model) ? merge_map(merge, base, patch, site) : merge_list(merge, base, patch, site);
  merge->depth--;
  return result;
}

static bool is_quoted(uint8_t style) {
  return style >= STYLE_SINGLE_QUOTED && style <= STYLE_FOLDED;
}

/* A string that a patch or a replacement made has no style, and so that of the one it replaced. */
static bool has_quotes(const Entry *entry) {
  const Node *value = entry->value;
  if (!is_string(value)) return false;
  return is_quoted(value->style == STYLE_NONE && entry->slot ? entry->slot->style : value->style);
}

Node *kustomize_merge_entry(Strategic *merge, const Entry *base, const Node *patch, Site site) {
  Node *value = kustomize_merge_value(merge, base ? base->value : NULL, patch, site);
  if (!base || !value || merge->keeps_types || !has_quotes(base) || is_quoted(value->style))
    return value;
  return string_new(merge->heap, value->origin, scalar_spelling(merge->heap, value));
}

Node *merge_strategic_as_kustomize(Heap *heap, Node *base, const Node *patch, Schema schema,
                                   bool keeps_types) {
  Strategic merge = {.heap = heap, .as_kustomize = true, .keeps_types = keeps_types};
  Node *result = kustomize_merge_value(&merge, base, patch, (Site){schema, NULL});
  return result && heap->keeps_history ? history_replace(heap, result, base, result) : result;
}
