/* Maps. `set`, `unset` and the merges change their first argument, and nothing here copies what a
 * map holds but `deepCopy`. */
#include "core/history.h"
#include "core/template/library/library.h"

enum { FILLS, OVERWRITES };
enum { KEYS, VALUES };

static Node *function_dict(Call *call) {
  Node *map = result_map(call, GO_PLAIN, (call->count + 1) / 2);
  for (size_t i = 0; i < call->count; i += 2) {
    Node *value = i + 1 < call->count ? call->arguments[i + 1] : result_text(call, TEXT(""));
    value_put(call->heap, map, to_string(call, call->arguments[i]), value);
  }
  return map;
}

/* Reading */

static Node *function_get(Call *call) {
  Node *value = map_get(call->arguments[0], text_at(call, 1));
  return value ? value : result_text(call, TEXT(""));
}

static Node *function_has_key(Call *call) {
  return result_boolean(call, map_get(call->arguments[0], text_at(call, 1)) != NULL);
}

static bool can_be_dug(const Call *call, const Node *value) {
  return is_map(value) && (value->go_type == GO_PLAIN || value->go_type == GO_SUBCHART_VALUES ||
                           call->run->dialect == DIALECT_DEFAULT);
}

/* Takes keys, a default and a map. */
static Node *function_dig(Call *call) {
  size_t key_count = call->count - 2;
  for (size_t i = 0; i < key_count; i++)
    call_convert(call->run, &(Function){"dig", "s*", NULL, 0}, i, call->arguments[i], false);
  Node *value = call->arguments[call->count - 1];
  for (size_t i = 0; i < key_count && value; i++) {
    if (!can_be_dug(call, value))
      fail(call->heap, value, "cannot look up \"%s\" in %s, which is not map[string]interface {}%s",
           text_at(call, i).bytes, value_type(value)->name,
           value->go_type == GO_VALUES ? "; use .Values.AsMap" : "");
    value = map_get(value, text_at(call, i));
  }
  return value ? value : call->arguments[key_count];
}

static Node *function_pluck(Call *call) {
  Node *values = result_list(call, GO_PLAIN, call->count - 1);
  for (size_t i = 1; i < call->count; i++) {
    Node *value = map_get(call->arguments[i], text_at(call, 0));
    if (value) list_append(call->heap, values, value);
  }
  return values;
}

/* Go gives these in no particular order, so they are sorted to be the same every time. */
static Node *function_keys_or_values(Call *call) {
  Node *list = result_list(call, call->variant == KEYS ? GO_STRINGS : GO_PLAIN, 0);
  for (size_t i = 0; i < call->count; i++) {
    const Entry *entries = map_sorted_entries(call->heap, call->arguments[i]);
    for (size_t j = 0; j < call->arguments[i]->count; j++)
      list_append(call->heap, list, call->variant == KEYS ? entries[j].key : entries[j].value);
  }
  return list;
}

static Node *function_pick(Call *call) {
  Node *result = result_map(call, GO_PLAIN, call->count - 1);
  for (size_t i = 1; i < call->count; i++) {
    const Entry *entry = map_entry(call->arguments[0], text_at(call, i));
    if (entry) value_put(call->heap, result, entry->key, entry->value);
  }
  return result;
}

static Node *function_omit(Call *call) {
  const Node *map = call->arguments[0];
  Node *result = result_map(call, GO_PLAIN, map->count);
  for (size_t i = 0; i < map->count; i++) {
    const Entry *entry = tree_entry(map, i);
    tree_append(call->heap, result, (Entry){.key = entry->key, .value = entry->value});
  }
  for (size_t i = 1; i < call->count; i++)
    map_delete(result, text_at(call, i));
  return result;
}

static Node *copy_deeply(Call *call, Node *value, int depth) {
  if (!is_collection(value) || value->go_nil) return value;
  check_depth(call->heap, value->origin, depth);
  run_step(call->run);
  Node *copy = collection_like(call->heap, value, value->count);
  for (size_t i = 0; i < value->count; i++) {
    Entry entry = *tree_entry(value, i);
    entry.value = copy_deeply(call, entry.value, depth + 1);
    tree_append(call->heap, copy, entry);
  }
  return copy;
}

static Node *function_deep_copy(Call *call) {
  if (is_absent(call->arguments[0])) call_fail(call, "cannot copy nil; use `default dict`");
  return copy_deeply(call, call->arguments[0], 1);
}

/* Changing */

/* Go returns the same map under the plain type, which `dig` then accepts. */
static Node *as_plain(Node *map) {
  return map->go_type == GO_VALUES ? with_go_type(map, GO_SUBCHART_VALUES) : map;
}

static Node *function_set(Call *call) {
  if (call->arguments[0]->go_nil)
    call_fail(call, "assignment to entry in nil map; use `default dict`");
  value_put(call->heap, call->arguments[0], call->arguments[1], call->arguments[2]);
  return as_plain(call->arguments[0]);
}

static Node *function_unset(Call *call) {
  map_delete(call->arguments[0], text_at(call, 1));
  return as_plain(call->arguments[0]);
}

static void merge_into(Call *call, Node *target, const Node *source, int depth) {
  if (target == source) return;
  check_depth(call->heap, source->origin, depth);
  run_step(call->run);
  bool overwrites = call->variant == OVERWRITES;
  for (size_t i = 0; i < source->count; i++) {
    Entry entry = *tree_entry(source, i);
    Node *present = map_get(target, entry.key->string);
    if (is_absent(entry.value) && !overwrites) continue;
    bool are_maps = value_kind(present) == KIND_MAP && value_kind(entry.value) == KIND_MAP;
    if (are_maps && !present->go_nil) merge_into(call, present, entry.value, depth + 1);
    if (value_is_true(present) && (are_maps || !overwrites)) {
      if (call->heap->keeps_history && !is_collection(present))
        map_entry(target, entry.key->string)->value =
            history_outrank(call->heap, present, entry.value);
      continue;
    }
    if (target->go_type == GO_STRING_MAP && value_kind(entry.value) != KIND_STRING)
      fail(call->heap, entry.value, "a map[string]string cannot take a value of type %s",
           value_type(entry.value)->name);
    value_put(call->heap, target, entry.key, entry.value);
  }
}

static Node *function_merge(Call *call) {
  Node *target = call->arguments[0];
  for (size_t i = 1; i < call->count; i++) {
    if (target->go_nil && !call->arguments[i]->go_nil) target = result_map(call, GO_PLAIN, 0);
    merge_into(call, target, call->arguments[i], 1);
  }
  return as_plain(target);
}

const Function DICT_FUNCTIONS[] = {
    {"dict", "a*", function_dict, 0},
    {"get", "ms", function_get, 0},
    {"hasKey", "ms", function_has_key, 0},
    {"dig", "aaaa*", function_dig, 0},
    {"pluck", "sm*", function_pluck, 0},
    {"keys", "m*", function_keys_or_values, KEYS},
    {"values", "m", function_keys_or_values, VALUES},
    {"pick", "ms*", function_pick, 0},
    {"omit", "ms*", function_omit, 0},
    {"deepCopy", "a", function_deep_copy, 0},
    {"mustDeepCopy", "a", function_deep_copy, 0},
    {"set", "msa", function_set, CHANGES_DATA},
    {"unset", "ms", function_unset, CHANGES_DATA},
    {"merge", "mm*", function_merge, CHANGES_DATA | FILLS},
    {"mustMerge", "mm*", function_merge, CHANGES_DATA | FILLS},
    {"mergeOverwrite", "mm*", function_merge, CHANGES_DATA | OVERWRITES},
    {"mustMergeOverwrite", "mm*", function_merge, CHANGES_DATA | OVERWRITES},
    {0},
};
