#include "core/helm/values.h"

#include "core/buffer.h"
#include "core/history.h"

/* Nulls inside lists stay. */
static Node *copy_without_nulls(Heap *heap, const Node *value, int depth) {
  if (!is_map(value)) return tree_copy(heap, value);
  check_depth(heap, value->origin, depth);
  Node *copy = collection_like(heap, value, value->count);
  for (size_t i = 0; i < value->count; i++) {
    Entry entry = *tree_entry(value, i);
    if (is_absent(entry.value)) continue;
    entry.value = copy_without_nulls(heap, entry.value, depth + 1);
    tree_append(heap, copy, entry);
  }
  return copy;
}

/* For a value that keeps `weaker` out. If it is a null, its key may have to go. */
static void prevail(Heap *heap, Node *values, Entry weaker, bool keeps_nulls) {
  if (heap->keeps_history) {
    Entry *entry = map_entry(values, weaker.key->string);
    entry->value = history_outrank(heap, entry->value, weaker.value);
  }
  if (keeps_nulls) return;
  const Node *present = map_get(values, weaker.key->string);
  if (is_type(present, TYPE_NULL)) map_remove(heap, values, weaker.key->string, present->origin);
}

static void fill(Heap *heap, Node *values, const Node *more, bool keeps_nulls, int depth) {
  check_depth(heap, more->origin, depth);
  for (size_t i = 0; i < more->count; i++) {
    Entry entry = *tree_entry(more, i);
    Node *present = map_get(values, entry.key->string);
    if (!present) {
      tree_append(heap, values, entry);
    } else if (is_map(present) && is_map(entry.value)) {
      fill(heap, present, entry.value, keeps_nulls, depth + 1);
    } else if (present->type == TYPE_NULL || heap->keeps_history) {
      prevail(heap, values, entry, keeps_nulls);
    }
  }
}

void values_fill(Heap *heap, Node *values, const Node *more) {
  fill(heap, values, more, true, 1);
}

static Node *copy_default(Heap *heap, const Node *value, bool keeps_nulls) {
  return keeps_nulls ? tree_copy(heap, value) : copy_without_nulls(heap, value, 1);
}

void values_add_defaults(Heap *heap, Node *values, const Node *defaults, const Node *subcharts,
                         bool keeps_nulls) {
  for (size_t i = 0; i < defaults->count; i++) {
    Entry entry = *tree_entry(defaults, i);
    Text key = entry.key->string;
    Node *present = map_get(values, key);
    if (!present && (keeps_nulls || !is_absent(entry.value))) {
      entry.value = copy_default(heap, entry.value, keeps_nulls);
      tree_append(heap, values, entry);
    } else if (is_map(present) && is_map(entry.value)) {
      bool keeps = keeps_nulls || map_entry(subcharts, key);
      fill(heap, present, copy_default(heap, entry.value, keeps), keeps, 1);
    } else if (present && (present->type == TYPE_NULL || heap->keeps_history)) {
      prevail(heap, values, entry, keeps_nulls);
    }
  }
}

Node *values_copy_for_defaults(Heap *heap, const Node *values, const Node *defaults,
                               const Node *subcharts) {
  Node *copy = collection_copy(heap, values);
  for (size_t i = 0; i < copy->count; i++) {
    Entry *entry = tree_entry(copy, i);
    Text key = entry->key->string;
    if (map_entry(defaults, key) || map_entry(subcharts, key) || text_is(key, "global"))
      entry->value = tree_copy(heap, entry->value);
  }
  return copy;
}

/* Globals */

/* Where only one side has a map, the subchart keeps what it has. */
static void inherit_global(Heap *heap, Node *globals, Entry inherited) {
  Entry *own = map_entry(globals, inherited.key->string);
  if (own && is_map(own->value) != is_map(inherited.value)) return;
  if (is_map(inherited.value)) {
    inherited.value = collection_copy(heap, inherited.value);
    if (own) values_fill(heap, inherited.value, own->value);
  }
  if (own && !is_collection(inherited.value)) {
    entry_store(heap, own, inherited.value, inherited.value);
  } else if (own) {
    own->value = inherited.value;
  } else {
    tree_append(heap, globals, inherited);
  }
}

void values_inherit_globals(Heap *heap, Node *values, const Node *parent) {
  Node *globals = map_field(values, "global");
  const Node *inherited = map_field(parent, "global");
  if ((globals && !is_map(globals)) || (inherited && !is_map(inherited))) return;
  if (!globals) {
    globals = map_new(heap, values->origin);
    map_set(heap, values, TEXT("global"), globals);
  }
  for (size_t i = 0; inherited && i < inherited->count; i++)
    inherit_global(heap, globals, *tree_entry(inherited, i));
}

/* Types */

/* Whether a number is an integer depends only on how it was supplied. */
static const char *phrase_of(const Node *value) {
  return is_number(value) ? "a number" : type_phrase(value);
}

/* Charts pass these on to fields that take either, as in `cpu: 2` and `cpu: 500m`. */
static bool takes_number_or_text(Text key) {
  static const char *const keys[] = {"cpu",          "memory",    "maxSurge", "maxUnavailable",
                                     "minAvailable", "targetPort"};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    if (text_is(key, keys[i])) return true;
  }
  return false;
}

static bool is_number_or_text(const Node *value) {
  return is_number(value) || is_string(value);
}

static bool types_agree(Text key, const Node *supplied, const Node *usual) {
  if (is_absent(supplied) || is_absent(usual) || supplied->type == usual->type) return true;
  if (is_number_or_text(supplied) && is_number_or_text(usual) && takes_number_or_text(key))
    return true;
  if (is_number(supplied)) return is_number(usual);
  return is_collection(supplied) && is_collection(usual) && !supplied->count && !usual->count;
}

static const char *advice_for(const Node *supplied, const Node *usual) {
  if (is_string(usual) && !is_collection(supplied)) return "quote it if it is text";
  if (is_string(supplied) && is_collection(usual)) return "write it as YAML, not as text";
  return "check that the chart takes both";
}

static void check_types(Buffer *path, Node *supplied, const Node *defaults, int depth) {
  Heap *heap = path->heap;
  check_depth(heap, supplied->origin, depth);
  size_t start = path->length;
  for (size_t i = 0; i < supplied->count; i++) {
    const Entry *entry = tree_entry(supplied, i);
    Node *value = entry->value;
    const Node *usual = map_get(defaults, entry->key->string);
    if (is_list(usual)) settle_as_list(value);
    path->length = start;
    buffer_add(path, entry->key->string);
    if (is_map(value) && is_map(usual)) {
      buffer_add_byte(path, '.');
      check_types(path, value, usual, depth + 1);
    } else if (!types_agree(entry->key->string, value, usual)) {
      warn_at(heap, value->origin, "the value %s is %s, but the chart's default (%s) is %s; %s",
              buffer_text(path).bytes, phrase_of(value), origin_describe(heap, usual->origin),
              phrase_of(usual), advice_for(value, usual));
    }
  }
}

void values_check_types(Heap *heap, Node *supplied, const Node *defaults, Text prefix) {
  Buffer path = buffer_new(heap);
  buffer_add(&path, prefix);
  check_types(&path, supplied, defaults, 1);
}
