#include "core/field_spec.h"

#include "core/buffer.h"

typedef struct Search {
  Heap *heap;
  Text path;
  FieldCreation creation;
  Origin origin;
  Buffer found;
} Search;

typedef struct FieldStep {
  Text key;
  bool names_list, is_last;
  size_t next; /* where the following step starts */
} FieldStep;

static Text unescape(Heap *heap, Text key) {
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < key.length; i++) {
    if (!text_starts_with(text_from(key, i), TEXT("\\/"))) buffer_add_byte(&out, key.bytes[i]);
  }
  return buffer_text(&out);
}

static FieldStep step_at(const Search *search, size_t start) {
  Text path = search->path;
  bool has_escape = false;
  size_t end = start;
  for (; end < path.length; end++) {
    if (path.bytes[end] != '/') continue;
    if (end == start || path.bytes[end - 1] != '\\') break;
    has_escape = true;
  }
  FieldStep step = {text_slice(path, start, end), false, end == path.length, end + 1};
  if (has_escape) step.key = unescape(search->heap, step.key);
  step.names_list = text_ends_with(step.key, TEXT("[]"));
  if (step.names_list) step.key.length -= 2;
  if (step.key.length == 0)
    fail_at(search->heap, search->origin, "the field path '%.*s' has an empty key",
            TEXT_ARGS(path));
  return step;
}

static void search_value(Search *search, Node *node, size_t start, int depth);

static void search_map(Search *search, Node *map, size_t start, int depth) {
  Heap *heap = search->heap;
  FieldStep step = step_at(search, start);
  bool creates = search->creation != CREATE_NOTHING && !step.names_list;
  Node *value = map_get(map, step.key);
  if (!value && !creates) return;

  bool needs_map = creates && (!step.is_last || search->creation == CREATE_MAP);
  if (is_absent(value) && (needs_map || step.names_list)) {
    value = collection_new(heap, search->origin, needs_map ? TYPE_MAP : TYPE_LIST, 0);
    map_set(heap, map, step.key, value);
  }
  if (step.is_last) {
    buffer_push(&search->found, &(Field){map, step.key}, sizeof(Field));
  } else {
    search_value(search, value, step.next, depth + 1);
  }
}

static void search_value(Search *search, Node *node, size_t start, int depth) {
  if (is_absent(node)) return;
  check_depth(search->heap, node->origin, depth);
  if (is_map(node)) {
    search_map(search, node, start, depth);
  } else if (is_list(node)) {
    for (size_t i = 0; i < node->count; i++)
      search_value(search, tree_value(node, i), start, depth + 1);
  } else {
    fail(search->heap, node, "this is %s, but the field path %.*s needs a map or a list here",
         type_phrase(node), TEXT_ARGS(search->path));
  }
}

Fields field_spec_find(Heap *heap, Node *root, Text path, FieldCreation creation, Origin origin) {
  Search search = {heap, path, creation, origin, buffer_new(heap)};
  search_value(&search, root, text_starts_with(path, TEXT("/")), 1);
  return (Fields){buffer_items(&search.found), search.found.length / sizeof(Field)};
}
