#include "core/merge/keys.h"

#include "core/buffer.h"
#include "core/json/json.h"
#include "core/near_miss.h"

enum { MOST_RIVALS_NAMED = 5 };

static Node *as_list(Heap *heap, Node *value) {
  if (is_list(value)) return value;
  Node *list = list_new(heap, value->origin);
  list_append(heap, list, value);
  return list;
}

static Node *parse_way(Heap *heap, Node *given) {
  Node *fields = as_list(heap, given);
  bool is_valid = fields->count > 0;
  for (size_t i = 0; i < fields->count; i++)
    is_valid = is_valid && is_string(tree_value(fields, i));
  if (!is_valid)
    fail(heap, given, "the key of a list must be a field name or a list of field names");
  return fields;
}

static const Node *parse_ways(Heap *heap, Node *given) {
  given = as_list(heap, given);
  Node *ways = list_new(heap, given->origin);
  for (size_t i = 0; i < given->count; i++)
    list_append(heap, ways, parse_way(heap, tree_value(given, i)));
  if (ways->count == 0) fail(heap, given, "a list needs at least one key");
  return ways;
}

const Node *way_of_fields(Heap *heap, const Node *fields) {
  Node *ways = list_new(heap, fields->origin);
  list_append(heap, ways, parse_way(heap, (Node *)fields));
  return ways;
}

ListKeys list_keys_parse(Heap *heap, const Node *map) {
  if (!map) return (ListKeys){0};
  if (!is_map(map)) fail(heap, map, "keys must map the paths of lists to field names");
  ListKey *items = heap_array(heap, map->count, sizeof *items);
  for (size_t i = 0; i < map->count; i++) {
    const Entry *entry = tree_entry(map, i);
    items[i] = (ListKey){path_parse(heap, entry->key->string), parse_ways(heap, entry->value)};
  }
  return (ListKeys){items, map->count};
}

static void warn_of_near_miss(Heap *heap, const ListKey *key, const Trail *trail) {
  Path holder = key->path;
  if (!holder.count || !trail || !trail->key) return;
  NearMiss miss = {.word = holder.steps[--holder.count].key};
  near_miss_offer(&miss, trail->key->string);
  if (miss.best.bytes && miss.distance <= 1 && trail_matches(trail->up, &holder))
    warn_at(heap, key->ways->origin, "the keys for %.*s do not apply to the list %s%s",
            TEXT_ARGS(key->path.text), trail_text(heap, trail).bytes, near_miss_hint(heap, &miss));
}

const Node *list_keys_find(Heap *heap, ListKeys keys, const Trail *trail) {
  for (size_t i = 0; i < keys.count; i++) {
    const Path *path = &keys.items[i].path;
    // A list inside the keyed list is another list, though its path may leave out the position.
    bool is_inner =
        trail && !trail->key && (!path->count || path->steps[path->count - 1].kind == STEP_KEY);
    if (!is_inner && trail_matches(trail, path)) return keys.items[i].ways;
  }
  for (size_t i = 0; i < keys.count; i++)
    warn_of_near_miss(heap, &keys.items[i], trail);
  return NULL;
}

/* The base items, grouped by their values for one set of fields. */
typedef struct Grouping {
  const Node *fields;
  ValueTable identities;
  size_t *first; /* by identity */
  size_t *next;  /* by position */
} Grouping;

typedef struct Matcher {
  Heap *heap;
  const Node *base, *ways;
  Buffer groupings;
} Matcher;

/* The item's values for `fields`, or NULL if it lacks one. */
static const Node *identity_of(Heap *heap, const Node *item, const Node *fields) {
  Node *values = collection_new(heap, item->origin, TYPE_LIST, fields->count);
  for (size_t i = 0; i < fields->count; i++) {
    Node *value = map_get(item, tree_value(fields, i)->string);
    if (is_absent(value)) return NULL;
    list_append(heap, values, value);
  }
  return values;
}

static Grouping group_items(Heap *heap, const Node *base, const Node *fields) {
  Grouping grouping = {fields, value_table_new(heap, base->count),
                       heap_array(heap, base->count, sizeof(size_t)),
                       heap_array(heap, base->count, sizeof(size_t))};
  for (size_t i = base->count; i-- > 0;) {
    const Node *identity = identity_of(heap, tree_value(base, i), fields);
    if (!identity) continue;
    size_t known = grouping.identities.count;
    size_t number = value_table_add(&grouping.identities, identity);
    grouping.next[i] = number < known ? grouping.first[number] : NO_VALUE;
    grouping.first[number] = i;
  }
  return grouping;
}

static Grouping grouping_for(Matcher *matcher, const Node *fields) {
  const Grouping *groupings = buffer_items(&matcher->groupings);
  for (size_t i = 0; i < matcher->groupings.length / sizeof *groupings; i++) {
    if (tree_equal(matcher->heap, groupings[i].fields, fields)) return groupings[i];
  }
  Grouping grouping = group_items(matcher->heap, matcher->base, fields);
  buffer_push(&matcher->groupings, &grouping, sizeof grouping);
  return grouping;
}

static const Node *stated_fields(Heap *heap, const Node *item, const Node *way) {
  Node *fields = collection_new(heap, way->origin, TYPE_LIST, way->count);
  for (size_t i = 0; i < way->count; i++) {
    Node *field = tree_value(way, i);
    if (!is_absent(map_get(item, field->string))) list_append(heap, fields, field);
  }
  return fields;
}

static bool contradicts(const Matcher *matcher, const Node *a, const Node *b, size_t way_count) {
  for (size_t i = 0; i < way_count; i++) {
    const Node *way = tree_value(matcher->ways, i);
    for (size_t j = 0; j < way->count; j++) {
      const Node *first = map_get(a, tree_value(way, j)->string);
      const Node *second = map_get(b, tree_value(way, j)->string);
      if (!is_absent(first) && !is_absent(second) && !tree_equal(matcher->heap, first, second))
        return true;
    }
  }
  return false;
}

static _Noreturn void fail_ambiguous(const Matcher *matcher, const Node *item, const Node *fields,
                                     const Buffer *rivals) {
  Heap *heap = matcher->heap;
  const size_t *positions = buffer_items(rivals);
  size_t count = rivals->length / sizeof *positions;
  Buffer places = buffer_new(heap);
  for (size_t i = 0; i < count && i < MOST_RIVALS_NAMED; i++) {
    Origin origin = tree_value(matcher->base, positions[i])->origin;
    buffer_format(&places, "%s[%zu] at %s", i ? ", " : "", positions[i] + 1,
                  origin_describe(heap, origin));
  }
  fail(heap, item, "by %s this item matches %zu items: %s%s; state another of the keys %s",
       json_excerpt(heap, fields), count, buffer_text(&places).bytes,
       count > MOST_RIVALS_NAMED ? ", ..." : "", json_excerpt(heap, matcher->ways));
}

static size_t match_by_way(Matcher *matcher, const Node *item, size_t way) {
  Heap *heap = matcher->heap;
  const Node *fields = stated_fields(heap, item, tree_value(matcher->ways, way));
  if (fields->count == 0) return NO_VALUE;
  Grouping grouping = grouping_for(matcher, fields);
  size_t number = value_table_find(&grouping.identities, identity_of(heap, item, fields));
  if (number == NO_VALUE) return NO_VALUE;

  Buffer rivals = buffer_new(heap);
  for (size_t at = grouping.first[number]; at != NO_VALUE; at = grouping.next[at]) {
    if (!contradicts(matcher, item, tree_value(matcher->base, at), way))
      buffer_push(&rivals, &at, sizeof at);
  }
  if (rivals.length > sizeof(size_t)) fail_ambiguous(matcher, item, fields, &rivals);
  return rivals.length ? *(const size_t *)buffer_items(&rivals) : NO_VALUE;
}

const size_t *match_items(Heap *heap, const Node *base, const Node *patch, const Node *ways) {
  Matcher matcher = {heap, base, ways, buffer_new(heap)};
  size_t *positions = heap_array(heap, patch->count, sizeof *positions);
  for (size_t i = 0; i < patch->count; i++) {
    positions[i] = NO_VALUE;
    for (size_t way = 0; way < ways->count && positions[i] == NO_VALUE; way++)
      positions[i] = match_by_way(&matcher, tree_value(patch, i), way);
  }
  return positions;
}

void list_unite(Heap *heap, Node *list, const Node *more) {
  ValueTable seen = value_table_new(heap, (size_t)list->count + more->count);
  for (size_t i = 0; i < list->count; i++)
    value_table_add(&seen, tree_value(list, i));
  for (size_t i = 0; i < more->count; i++) {
    size_t known = seen.count;
    if (value_table_add(&seen, tree_value(more, i)) == known)
      tree_append(heap, list, entry_copy(heap, tree_entry(more, i)));
  }
}
