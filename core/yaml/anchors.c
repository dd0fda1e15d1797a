/* Aliases and `<<` became copies when they were read. They are written back while they are true. */
#include "core/yaml/resolve.h"
#include "core/yaml/writer.h"

typedef struct Definition {
  const char *place; /* its `&` in the source */
  const Node *value; /* NULL while the value is being written */
  bool as_read;      /* it is spelt as its origin is */
} Definition;

static Definition *find_definition(const Writer *writer, Text name) {
  const Node *position = map_get(writer->anchor_names, name);
  return position ? (Definition *)buffer_items(&writer->anchors) + position->integer : NULL;
}

Anchor anchor_open(Writer *writer, const Slot *slot, uint32_t offset) {
  if (offset == NO_OFFSET || slot_text(slot).bytes[offset] != '&') return NO_ANCHOR;
  Definition definition = {.place = slot_text(slot).bytes + offset};
  Text name = anchor_name(slot_text(slot), offset);
  const Definition *earlier = find_definition(writer, name);
  if (earlier && (earlier->place == definition.place || slot->layout->source != writer->home))
    return NO_ANCHOR;

  size_t position = writer->anchors.length / sizeof definition;
  buffer_push(&writer->anchors, &definition, sizeof definition);
  if (!writer->anchor_names) writer->anchor_names = map_new(writer->heap, NO_ORIGIN);
  map_set(writer->heap, writer->anchor_names, name,
          integer_new(writer->heap, NO_ORIGIN, (int64_t)position));
  return (Anchor){{definition.place, name.length + 1}, position};
}

void anchor_close(Writer *writer, Anchor anchor, const Node *value, bool as_read) {
  if (!anchor.text.length) return;
  Definition *definition = (Definition *)buffer_items(&writer->anchors) + anchor.position;
  definition->value = value;
  definition->as_read = as_read;
}

static const Node *anchored_value(const Writer *writer, const Slot *slot, uint32_t offset) {
  const Definition *definition = find_definition(writer, anchor_name(slot_text(slot), offset));
  return definition ? definition->value : NULL;
}

bool alias_holds(const Writer *writer, const Slot *slot, const Node *value) {
  return tree_equal(writer->heap, anchored_value(writer, slot, slot->anchor), value);
}

bool key_alias_holds(const Writer *writer, const Slot *slot) {
  const Definition *definition =
      find_definition(writer, anchor_name(slot_text(slot), slot->key_anchor));
  // As keys, 1e6 and 1000000 differ.
  if (!definition || (is_number(definition->value) && !definition->as_read)) return false;
  return resolves_to_key(writer->heap, definition->value, slot->key);
}

/* What the value of a `<<` entry would read as here, or NULL if its aliases name no maps now. */
static Node *merged_value(const Writer *writer, const Entry *entry) {
  if (entry->slot->style == STYLE_ALIAS) {
    const Node *value = anchored_value(writer, entry->slot, entry->slot->anchor);
    return is_map(value) ? (Node *)value : NULL;
  }
  if (!is_list(entry->value)) return entry->value;

  Node *list = collection_like(writer->heap, entry->value, entry->value->count);
  // The anchors of the list's own items are not written yet, and will be as they were read.
  Node *own_anchors = map_new(writer->heap, NO_ORIGIN);
  for (size_t i = 0; i < entry->value->count; i++) {
    Entry item = *tree_entry(entry->value, i);
    const Slot *slot = item.slot;
    Text name = slot->anchor == NO_OFFSET ? TEXT("") : anchor_name(slot_text(slot), slot->anchor);
    if (name.length && slot->style != STYLE_ALIAS)
      map_set(writer->heap, own_anchors, name, item.value);
    if (!map_entry(own_anchors, name)) item.value = merged_value(writer, &item);
    if (!item.value) return NULL;
    tree_append(writer->heap, list, item);
  }
  return list;
}

/* Hidden text may set a key only if the entry that really has it is still to come. */
static bool comes_later(const Walk *walk, const Node *key) {
  size_t position = map_position(walk->node, key->string);
  if (position == TEXT_NOT_FOUND || position < walk->position) return false;
  // Given both 80 and "80", Kubernetes keeps either one, whatever their order.
  const Entry *entry = tree_entry(walk->node, position);
  return (entry->slot && entry->slot->layout == walk->layout) ||
         (entry->key->style == STYLE_TYPED_KEY) == (key->style == STYLE_TYPED_KEY);
}

static bool revive(const Writer *writer, Walk *walk, Entry *hidden) {
  if (!hidden->slot->merges) return comes_later(walk, hidden->key);
  hidden->value = merged_value(writer, hidden);
  if (!hidden->value) return false;
  const Node *inherited = merge_key_entries(writer->heap, hidden->value);
  for (size_t i = 0; i < inherited->count; i++) {
    if (!comes_later(walk, tree_entry(inherited, i)->key)) return false;
  }
  walk->merge = hidden->slot;
  walk->inherited = inherited;
  return true;
}

/* The next hidden entry, if its text came before that of `next`. */
static const Entry *hidden_before(const Walk *walk, const Entry *next) {
  const Node *hidden = walk->layout->hidden;
  if (walk->hidden == hidden->count) return NULL;
  const Entry *entry = tree_entry(hidden, walk->hidden);
  bool next_is_own = next && next->slot && next->slot->layout == walk->layout;
  return !next_is_own || entry->slot <= next->slot ? entry : NULL;
}

static bool is_inherited(const Writer *writer, const Walk *walk, const Entry *entry) {
  return walk->merge && entry->slot == walk->merge &&
         tree_equal(writer->heap, map_get(walk->inherited, entry->key->string), entry->value);
}

bool walk_next_with_hidden(const Writer *writer, Walk *walk, Entry *entry) {
  for (;;) {
    bool has_next = walk->position < walk->node->count;
    const Entry *next = has_next ? tree_entry(walk->node, walk->position) : NULL;
    const Entry *hidden = hidden_before(walk, next);
    if (hidden) {
      walk->hidden++;
      *entry = *hidden;
      if (revive(writer, walk, entry)) return true;
    } else if (next) {
      walk->position++;
      *entry = *next;
      if (!is_inherited(writer, walk, entry)) return true;
    } else {
      return false;
    }
  }
}
