/* Following a path through a tree. */
#include "core/path.h"

#include "core/buffer.h"
#include "core/history.h"
#include "core/json/json.h"
#include "core/near_miss.h"

typedef struct Search {
  Heap *heap;
  const Path *path;
  bool makes;
  Origin origin;
  Buffer found;
  Matches result;
} Search;

static void follow(Search *search, Match here, size_t position);

static Text path_before(const Path *path, size_t position) {
  return position ? text_slice(path->text, 0, path->steps[position].start) : TEXT("the root");
}

/* What a field must look like in [field=value]. */
static Text field_text(Heap *heap, const Node *field) {
  return is_string(field) ? field->string : text_of(json_excerpt(heap, field));
}

static bool item_matches(Heap *heap, const Node *item, const Step *step) {
  const Node *field = map_get(item, step->key);
  return field && !is_collection(field) && text_equal(field_text(heap, field), step->value);
}

static void descend(Search *search, Match here, const Entry *entry, size_t item, size_t position) {
  Trail *trail = heap_bytes(search->heap, sizeof *trail);
  *trail = (Trail){here.trail, entry->key, item};
  follow(search, (Match){here.value, entry->value, trail}, position + 1);
}

static bool is_last(const Search *search, size_t position) {
  return position + 1 == search->path->count;
}

/* The key of `map` that the rest of the path spells, as in data.config.yaml; or NULL. */
static const Entry *dotted_entry(const Node *map, const Path *path, size_t position) {
  Text rest = text_from(path->text, path->steps[position].start);
  if (position + 1 == path->count) return NULL;
  return map_entry(map, text_from(rest, rest.bytes[0] == '.'));
}

/* Whether the steps from `position` on can all be made from nothing. */
static bool can_make(const Search *search, size_t position) {
  for (; position < search->path->count; position++) {
    const Step *step = &search->path->steps[position];
    bool starts_list = step->kind == STEP_INDEX && step->index == 1 && is_last(search, position);
    if (step->kind != STEP_KEY && !starts_list) return false;
  }
  return search->makes;
}

static bool follow_key(Search *search, Match here, size_t position) {
  Text key = search->path->steps[position].key;
  if (!map_entry(here.value, key) && can_make(search, position + 1) &&
      !dotted_entry(here.value, search->path, position))
    map_set(search->heap, here.value, key, null_new(search->heap, search->origin));
  const Entry *entry = map_entry(here.value, key);
  if (entry) descend(search, here, entry, 0, position);
  return entry != NULL;
}

static bool follow_index(Search *search, Match here, size_t position) {
  size_t item = search->path->steps[position].index - 1;
  if (item == here.value->count && search->makes && is_last(search, position))
    list_append(search->heap, here.value, null_new(search->heap, search->origin));
  if (item >= here.value->count) return false;
  descend(search, here, tree_entry(here.value, item), item, position);
  return true;
}

static bool follow_each(Search *search, Match here, size_t position) {
  const Step *step = &search->path->steps[position];
  bool found = false;
  for (size_t i = 0; i < here.value->count; i++) {
    const Entry *entry = tree_entry(here.value, i);
    if (step->kind == STEP_MATCH && !item_matches(search->heap, entry->value, step)) continue;
    descend(search, here, entry, i, position);
    found = true;
  }
  return found;
}

static bool take_step(Search *search, Match here, size_t position) {
  const Step *step = &search->path->steps[position];
  if (!is_collection(here.value)) return false;
  if (step->kind == STEP_ALL || step->kind == STEP_MATCH)
    return follow_each(search, here, position);
  if (step->kind == STEP_INDEX && can_make(search, position)) settle_as_list(here.value);
  if (is_map(here.value)) return follow_key(search, here, position);
  return step->kind == STEP_INDEX && follow_index(search, here, position);
}

static void follow(Search *search, Match here, size_t position) {
  if (position == search->path->count) {
    buffer_push(&search->found, &here, sizeof here);
    return;
  }
  if (is_absent(here.value) && here.parent && can_make(search, position)) {
    here.value = match_entry(&here)->value = map_new(search->heap, search->origin);
    here.value->undecided = true;
  }
  if (take_step(search, here, position)) return;

  if (!search->result.missed_at || position > search->result.missed_step)
    search->result = (Matches){.missed_step = position, .missed_at = here.value};
  bool is_in_the_way = is_list(here.value) ? search->path->steps[position].kind == STEP_KEY
                                           : !is_map(here.value) && !is_absent(here.value);
  if (search->makes && is_in_the_way)
    fail_unmatched(search->heap, search->path,
                   &(Matches){.missed_step = position, .missed_at = here.value});
}

static Matches run(Search *search, Node *root) {
  search->found = buffer_new(search->heap);
  follow(search, (Match){.value = root}, 0);
  search->result.items = buffer_items(&search->found);
  search->result.count = search->found.length / sizeof(Match);
  return search->result;
}

Matches path_find(Heap *heap, Node *root, const Path *path) {
  return run(&(Search){.heap = heap, .path = path}, root);
}

Matches path_make(Heap *heap, Node *root, const Path *path, Origin origin) {
  return run(&(Search){.heap = heap, .path = path, .makes = true, .origin = origin}, root);
}

Entry *match_entry(const Match *match) {
  const Trail *trail = match->trail;
  return trail->key ? map_entry(match->parent, trail->key->string)
                    : tree_entry(match->parent, trail->position);
}

void matches_delete(Heap *heap, const Matches *matches, Origin cause) {
  for (size_t i = 0; i < matches->count;) {
    Node *parent = matches->items[i].parent;
    if (is_map(parent)) {
      map_remove(heap, parent, matches->items[i++].trail->key->string, cause);
      continue;
    }
    // The matches in one list are next to each other, so one pass closes it up.
    bool *marked = heap_array(heap, parent->count, sizeof *marked);
    for (; i < matches->count && matches->items[i].parent == parent; i++) {
      marked[matches->items[i].trail->position] = true;
      note_item_removal(heap, parent, matches->items[i].trail->position, cause);
    }
    list_remove_marked(parent, marked);
  }
}

static const char *hint_for_item(Heap *heap, const Node *list, const Step *step) {
  NearMiss miss = {.word = step->value};
  for (size_t i = 0; i < list->count; i++) {
    const Node *field = map_get(tree_value(list, i), step->key);
    if (field && !is_collection(field)) near_miss_offer(&miss, field_text(heap, field));
  }
  return near_miss_hint(heap, &miss);
}

static Text describe_miss(Heap *heap, const Node *node, const Step *step) {
  if (!is_collection(node)) return text_format(heap, "is %s", type_phrase(node));
  if (step->kind == STEP_ALL) return TEXT("is empty");
  if (step->kind == STEP_MATCH)
    return text_format(heap, "has no item with %.*s=%.*s%s", TEXT_ARGS(step->key),
                       TEXT_ARGS(step->value), hint_for_item(heap, node, step));
  if (is_map(node))
    return text_format(heap, "has no key '%.*s'%s", TEXT_ARGS(step->key),
                       key_hint(heap, node, step->key));
  if (step->kind == STEP_INDEX)
    return text_format(heap, "has %u item%s", node->count, node->count == 1 ? "" : "s");
  return TEXT("is a list; choose items with [1], [name=...] or [*]");
}

void fail_unmatched(Heap *heap, const Path *path, const Matches *matches) {
  Text holder = path_before(path, matches->missed_step);
  Text problem = describe_miss(heap, matches->missed_at, &path->steps[matches->missed_step]);
  const Entry *dotted = dotted_entry(matches->missed_at, path, matches->missed_step);
  if (dotted)
    problem = text_format(heap, "%s; a key with dots is written [\"%s\"]", problem.bytes,
                          dotted->key->string.bytes);
  fail(heap, matches->missed_at, "nothing matches %.*s: %.*s %.*s", TEXT_ARGS(path->text),
       TEXT_ARGS(holder), TEXT_ARGS(problem));
}
