#include "core/history.h"

#include "core/value_table.h"

static void trace_event(Heap *heap, const void *object) {
  const Event *event = object;
  heap_mark(heap, event->value);
  heap_mark(heap, event->key);
  heap_mark(heap, event->site.source);
  heap_mark(heap, event->earlier);
}

static const ObjectType EVENT_TYPE = {.trace = trace_event};

static bool ends_history(EventKind kind) {
  return kind >= EVENT_RESTATED;
}

static Origin with_event(Heap *heap, Origin origin, Event event) {
  Event *latest = heap_new(heap, &EVENT_TYPE, sizeof *latest);
  *latest = event;
  latest->earlier = ends_history(event.kind) ? NULL : history_of(origin);
  origin.source = source_with_history(heap, origin.source, latest);
  return origin;
}

const Event *history_making(Origin origin) {
  const Event *event = history_of(origin);
  while (event && !ends_history(event->kind))
    event = event->earlier;
  return event;
}

Node *history_move(Heap *heap, Node *value, Origin origin) {
  Node *moved = is_collection(value) ? value : scalar_copy(heap, value);
  moved->origin = origin;
  return moved;
}

static Node *add_event(Heap *heap, Node *node, EventKind kind, const Node *value) {
  Origin origin = with_event(heap, node->origin, (Event){.kind = kind, .value = value});
  return history_move(heap, node, origin);
}

/* Where the assignment that counts was written. */
static Origin latest_statement(const Node *node) {
  const Event *making = history_making(node->origin);
  return making && making->kind == EVENT_RESTATED ? making->value->origin : node->origin;
}

static bool is_same_place(Origin a, Origin b) {
  return source_plain(a.source) == source_plain(b.source) && a.start == b.start;
}

/* A value often comes back to where it was, by way of a copy or a conversion. */
static bool is_same_statement(Heap *heap, const Node *a, const Node *b) {
  return is_same_place(latest_statement(a), latest_statement(b)) && tree_equal(heap, a, b);
}

/* Paths and field specs make room for a value with a null or a map that nobody wrote. */
static bool is_placeholder(const Node *node) {
  bool is_empty = node->type == TYPE_NULL || (is_map(node) && !node->count);
  return is_empty && node->style == STYLE_NONE && !history_of(node->origin);
}

static Node *replace_whole(Heap *heap, Node *kept, const Node *old, const Node *given) {
  if (is_placeholder(old)) return kept;
  if (is_same_statement(heap, old, given)) {
    // On its way, it may have gained notes that the old one lacks.
    bool has_notes = history_of(given->origin) && is_same_place(kept->origin, given->origin);
    return has_notes ? history_move(heap, kept, given->origin) : kept;
  }
  if (kept != old) return add_event(heap, kept, EVENT_REPLACED, old);
  // An equal value was assigned, and the old node stays for its spelling.
  if (!given->origin.source || is_collection(given)) return kept;
  return add_event(heap, kept, EVENT_RESTATED, add_event(heap, (Node *)given, EVENT_REPLACED, old));
}

/* Pairing the entries of two collections */

/* Kubernetes names most items. Another collection is known only by its position. */
static const Node *item_identity(const Node *item) {
  const Node *name = map_field(item, "name");
  return is_string(name) ? name : is_collection(item) ? NULL : item;
}

static void pair_by_identity(Heap *heap, const Node *list, const Node *old, size_t *partners,
                             bool *is_taken) {
  ValueTable identities = value_table_new(heap, old->count);
  size_t *positions = heap_array(heap, old->count, sizeof *positions);
  for (size_t i = old->count; i-- > 0;) {
    const Node *identity = item_identity(tree_value(old, i));
    if (identity) positions[value_table_add(&identities, identity)] = i;
  }
  for (size_t i = 0; i < list->count; i++) {
    const Node *identity = item_identity(tree_value(list, i));
    size_t number = identity ? value_table_find(&identities, identity) : NO_VALUE;
    partners[i] = number == NO_VALUE || is_taken[positions[number]] ? NO_VALUE : positions[number];
    if (partners[i] != NO_VALUE) is_taken[partners[i]] = true;
  }
}

/* For each entry of `new`, the position of the one in `old` that it stands for, or NO_VALUE. */
static const size_t *pair_entries(Heap *heap, const Node *new, const Node *old, bool *is_taken) {
  size_t *partners = heap_array(heap, new->count, sizeof *partners);
  if (is_list(new)) pair_by_identity(heap, new, old, partners, is_taken);
  for (size_t i = 0; i < new->count; i++) {
    const Entry *entry = tree_entry(new, i);
    if (entry->key) {
      size_t position = map_position(old, entry->key->string);
      partners[i] = position == TEXT_NOT_FOUND ? NO_VALUE : position;
    } else if (partners[i] == NO_VALUE && i < old->count && !is_taken[i] &&
               !map_field(entry->value, "name")) {
      partners[i] = i;
    }
    if (partners[i] != NO_VALUE) is_taken[partners[i]] = true;
  }
  return partners;
}

/* What was missing from the old collection, and still is, was removed for the same reason. */
static void take_over_removals(Heap *heap, Node *kept, const Node *old) {
  if (history_of(kept->origin)) return;
  const Event *events = history_of(old->origin);
  if (events && !history_making(old->origin))
    kept->origin.source = source_with_history(heap, kept->origin.source, events);
}

static void remove_unpaired(Heap *heap, Node *holder, const Node *old, const bool *is_taken,
                            Origin cause) {
  cause.source = source_plain(cause.source);
  for (size_t i = 0; i < old->count; i++) {
    if (!is_taken[i]) history_remove(heap, holder, tree_entry(old, i), cause);
  }
}

static Node *replace_at_depth(Heap *heap, Node *kept, const Node *old, const Node *given,
                              int depth) {
  if (given == old) return kept;
  if (!is_collection(kept) || kept->type != old->type || kept->type != given->type)
    return replace_whole(heap, kept, old, given);

  check_depth(heap, kept->origin, depth);
  bool *is_taken = heap_array(heap, old->count, sizeof *is_taken);
  const size_t *partners = pair_entries(heap, kept, old, is_taken);
  for (size_t i = 0; i < kept->count; i++) {
    if (partners[i] == NO_VALUE) continue;
    Entry *entry = tree_entry(kept, i);
    const Node *part = entry->key ? map_get(given, entry->key->string) : tree_value(given, i);
    entry->value =
        replace_at_depth(heap, entry->value, tree_value(old, partners[i]), part, depth + 1);
  }
  // An edited copy of the old collection has better notes on what it lacks.
  if (history_of(given->origin) && is_same_place(given->origin, old->origin))
    return history_move(heap, kept, given->origin);
  take_over_removals(heap, kept, old);
  remove_unpaired(heap, kept, old, is_taken, given->origin);
  return kept;
}

Node *history_replace(Heap *heap, Node *kept, const Node *old, const Node *given) {
  return replace_at_depth(heap, kept, old, given, 1);
}

static Node *outrank_at_depth(Heap *heap, Node *value, const Node *loser, int depth) {
  if (value == loser || is_same_statement(heap, value, loser)) return value;
  if (!is_collection(value) || value->type != loser->type)
    return add_event(heap, value, EVENT_OUTRANKED, loser);

  check_depth(heap, value->origin, depth);
  bool *is_taken = heap_array(heap, loser->count, sizeof *is_taken);
  const size_t *partners = pair_entries(heap, value, loser, is_taken);
  for (size_t i = 0; i < value->count; i++) {
    if (partners[i] == NO_VALUE) continue;
    Entry *entry = tree_entry(value, i);
    entry->value = outrank_at_depth(heap, entry->value, tree_value(loser, partners[i]), depth + 1);
  }
  remove_unpaired(heap, value, loser, is_taken, value->origin);
  return value;
}

Node *history_outrank(Heap *heap, Node *value, const Node *loser) {
  return outrank_at_depth(heap, value, loser, 1);
}

void history_remove(Heap *heap, Node *holder, const Entry *entry, Origin cause) {
  Node *gap = entry->value;
  if (is_placeholder(gap)) return;
  // One of Helm's nulls removes itself.
  if (!is_absent(gap) || gap->origin.source != cause.source || gap->origin.start != cause.start)
    gap = add_event(heap, null_new(heap, cause), EVENT_REPLACED, entry->value);
  Event removal = {.kind = EVENT_REMOVED, .value = gap, .key = entry->key};
  holder->origin = with_event(heap, holder->origin, removal);
}

Node *history_removal(const Node *map, Text key) {
  for (const Event *event = history_of(map->origin); event; event = event->earlier) {
    if (event->kind == EVENT_REMOVED && event->key && text_equal(event->key->string, key))
      return (Node *)event->value;
  }
  return NULL;
}

Origin history_derived(Heap *heap, Origin origin, Origin site, Node *const *inputs, size_t count) {
  Node *list = collection_new(heap, NO_ORIGIN, TYPE_LIST, count);
  for (size_t i = 0; i < count; i++)
    list_append(heap, list, inputs[i]);
  return with_event(heap, origin, (Event){.kind = EVENT_DERIVED, .value = list, .site = site});
}

Origin history_rendered(Heap *heap, const Node *template, const Node *output) {
  Event event = {.kind = EVENT_RENDERED, .value = output, .key = template};
  return with_event(heap, template->origin, event);
}
