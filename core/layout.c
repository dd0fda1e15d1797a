#include "core/layout.h"

#include "core/history.h"

typedef struct Pending {
  Node *key, *value;
  Slot slot;
} Pending;

static void trace_layout(Heap *heap, const void *object) {
  const Layout *layout = object;
  heap_mark(heap, layout->source);
  heap_mark(heap, layout->hidden);
  if (layout->document) heap_mark(heap, layout->document->layout);
  for (size_t i = 0; i < layout->count; i++)
    heap_mark(heap, layout->slots[i].key);
}

static const ObjectType LAYOUT_TYPE = {.trace = trace_layout};

void builder_add(Builder *builder, Node *key, Node *value, const Slot *slot) {
  Pending pending = {key, value, *slot};
  buffer_push(&builder->pending, &pending, sizeof pending);
}

/* Notes how nested blocks are indented. A direct child is a better guide than a deeper one. */
static void learn_steps(Layout *layout, const Pending *pending) {
  layout->map_step = layout->list_step = STEP_UNKNOWN;
  for (size_t i = layout->count; i-- > 0;) {
    if (pending[i].slot.style != STYLE_BLOCK) continue;
    const Layout *child = pending[i].value->layout;
    if (child->map_step != STEP_UNKNOWN) layout->map_step = child->map_step;
    if (child->list_step != STEP_UNKNOWN) layout->list_step = child->list_step;
  }
  for (size_t i = layout->count; i-- > 0;) {
    const Node *value = pending[i].value;
    if (pending[i].slot.style != STYLE_BLOCK || !pending[i].key) continue;
    int32_t *step = is_map(value) ? &layout->map_step : &layout->list_step;
    *step = value->layout->column - layout->column;
  }
}

static Layout *layout_new(Builder *builder, const Layout *shape, const Pending *pending,
                          size_t count) {
  Layout *layout = heap_new(builder->heap, &LAYOUT_TYPE, sizeof *layout + count * sizeof(Slot));
  *layout = *shape;
  layout->source = builder->source;
  layout->count = (uint32_t)count;
  for (size_t i = 0; i < count; i++) {
    layout->slots[i] = pending[i].slot;
    layout->slots[i].layout = layout;
    layout->slots[i].key = pending[i].key;
  }
  learn_steps(layout, pending);
  return layout;
}

static void add_missing_entries(Heap *heap, Node *result, const Node *map) {
  if (!is_map(map))
    fail(heap, map, "'<<' merges a map or a list of maps, not %s; quote it if it is a plain key",
         type_phrase(map));
  for (size_t i = 0; i < map->count; i++) {
    const Entry *entry = tree_entry(map, i);
    if (!map_entry(result, entry->key->string)) tree_append(heap, result, *entry);
  }
}

Node *merge_key_entries(Heap *heap, const Node *value) {
  Node *result = map_new(heap, value->origin);
  if (!is_list(value)) {
    add_missing_entries(heap, result, value);
    return result;
  }
  for (size_t i = 0; i < value->count; i++)
    add_missing_entries(heap, result, tree_value(value, i));
  return result;
}

/* Appends `entry` in place of any earlier one with its key, whose text is then hidden. */
static void override(Builder *builder, Node *map, Entry entry, Entry *hidden) {
  const Entry *earlier = map_entry(map, entry.key->string);
  if (earlier && !earlier->slot->merges) {
    hidden[earlier->slot - map->layout->slots] = *earlier;
    if (!entry.slot->merges && !builder->quiet)
      warn_at(builder->heap, entry.key->origin, "the key '%s' repeats the one at %s; the last wins",
              entry.key->string.bytes, origin_describe(builder->heap, earlier->key->origin));
  }
  if (earlier && builder->heap->keeps_history && !is_collection(entry.value))
    entry.value = history_replace(builder->heap, entry.value, earlier->value, entry.value);
  map_delete(map, entry.key->string);
  tree_append(builder->heap, map, entry);
}

static void inherit(Builder *builder, Node *map, Entry merge, Entry *hidden) {
  const Node *inherited = merge_key_entries(builder->heap, merge.value);
  for (size_t i = 0; i < inherited->count; i++) {
    Entry entry = entry_copy(builder->heap, tree_entry(inherited, i));
    const Entry *own = map_entry(map, entry.key->string);
    if (builder->own_keys_win && own && !own->slot->merges) continue;
    entry.slot = merge.slot;
    override(builder, map, entry, hidden);
  }
}

/* The slow way to fill a map, from the first `<<` or repeated key on. */
static void add_with_overrides(Builder *builder, Node *map, Layout *layout,
                               const Pending *pending) {
  Entry *hidden = heap_array(builder->heap, layout->count, sizeof *hidden);
  for (size_t i = map->count; i < layout->count; i++) {
    Entry entry = {pending[i].key, pending[i].value, &layout->slots[i]};
    if (entry.slot->merges) {
      hidden[i] = entry;
      inherit(builder, map, entry, hidden);
    } else {
      override(builder, map, entry, hidden);
    }
  }
  Node *list = list_new(builder->heap, map->origin);
  for (size_t i = 0; i < layout->count; i++) {
    if (hidden[i].value) tree_append(builder->heap, list, hidden[i]);
  }
  layout->hidden = list;
}

Node *builder_close(Builder *builder, size_t mark, Type type, Origin span, const Layout *shape) {
  size_t count = (builder->pending.length - mark) / sizeof(Pending);
  const Pending *pending = (const Pending *)(buffer_extend(&builder->pending, 0)) - count;
  Layout *layout = layout_new(builder, shape, pending, count);
  Node *node = collection_new(builder->heap, span, type, count);
  node->style = layout->flow ? STYLE_FLOW : STYLE_BLOCK;
  node->layout = layout;

  for (size_t i = 0; i < count; i++) {
    Entry entry = {pending[i].key, pending[i].value, &layout->slots[i]};
    if (entry.key && (entry.slot->merges || map_entry(node, entry.key->string))) {
      add_with_overrides(builder, node, layout, pending);
      break;
    }
    tree_append(builder->heap, node, entry);
  }
  builder->pending.length = mark;
  return node;
}

Node *builder_close_stream(Builder *builder, size_t mark) {
  Origin whole = origin_at(builder->source, 0, builder->source->text.length);
  Node *stream = builder_close(builder, mark, TYPE_LIST, whole, &(Layout){.stream = true});
  for (size_t i = 0; i < stream->count; i++) {
    const Entry *document = tree_entry(stream, i);
    if (is_collection(document->value))
      ((Layout *)document->value->layout)->document = document->slot;
  }
  buffer_give_back(&builder->pending);
  return stream;
}
