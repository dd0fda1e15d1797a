/* Builds trees and their layouts from libyaml's events.
 *
 * The events say what comes next. A cursor follows them through the text, to find the indicators
 * and comments that events leave out. */
#include <math.h>

#include "core/layout.h"
#include "core/limits.h"
#include "core/scan.h"
#include "core/yaml/events.h"
#include "core/yaml/resolve.h"
#include "core/yaml/yaml.h"

typedef struct Reader {
  Heap *heap;
  const Source *source;
  Text text;
  size_t cursor; /* the end of what has been accounted for */
  struct {
    size_t start, content;
  } line; /* the last whose indentation was measured */
  Events events;
  Builder builder;
  Node *anchors; /* by name; an undecided map stands for a value that is still being read */
  size_t expanded;
  int depth, flow_depth;
  bool as_kustomize, keeps_spelling;
  bool own_tags; /* the document has a %TAG line */
} Reader;

static Node *read_value(Reader *reader, Slot *slot);

static Origin span_from(const Reader *reader, size_t start) {
  return origin_at(reader->source, start, reader->cursor);
}

/* Moves to the next token, and returns where it is. */
static size_t seek_token(Reader *reader) {
  return reader->cursor = skip_trivia(reader->text, reader->cursor);
}

/* Moves past `indicator` if it is the next token. */
static inline bool take_indicator(Reader *reader, char indicator) {
  size_t at = skip_trivia(reader->text, reader->cursor);
  if (reader->text.bytes[at] != indicator) return false;
  if (!reader->flow_depth && !is_blank(reader->text.bytes[at + 1]) &&
      !is_line_end(reader->text, at + 1))
    return false;
  reader->cursor = at + 1;
  return true;
}

/* Anchors and aliases */

static void read_properties(Reader *reader, Slot *slot) {
  const yaml_event_t *event = &reader->events.event;
  // These two fields lead the data of scalars, sequences and mappings alike.
  int count = (event->data.scalar.anchor != NULL) + (event->data.scalar.tag != NULL);
  for (; count > 0; count--) {
    size_t at = seek_token(reader);
    if (reader->text.bytes[at] == '&') {
      slot->anchor = (uint32_t)at;
      reader->cursor += 1 + anchor_name(reader->text, at).length;
    } else {
      slot->tag = (uint32_t)at;
      slot->own_tags = reader->own_tags;
      reader->cursor += tag_text(reader->text, at, reader->flow_depth > 0).length;
    }
  }
}

static Node *open_anchor(Reader *reader, Text name) {
  Node *placeholder = map_new(reader->heap, NO_ORIGIN);
  placeholder->undecided = true;
  map_set(reader->heap, reader->anchors, name, placeholder);
  return placeholder;
}

static void close_anchor(Reader *reader, Text name, const Node *placeholder, Node *value) {
  Entry *entry = map_entry(reader->anchors, name);
  // A definition of the same name inside the value comes later, and so wins.
  if (entry->value == placeholder) entry->value = value;
}

static void charge_expansion(Reader *reader, Origin alias, const Node *node, int depth) {
  reader->expanded += 1 + (is_string(node) ? node->string.length / 64 : 0);
  if (reader->expanded > LIMIT_ALIAS_VALUES)
    fail_at(reader->heap, alias, "aliases expand to more than the limit of %d values",
            LIMIT_ALIAS_VALUES);
  if (!is_collection(node)) return;
  check_depth(reader->heap, alias, depth);
  for (size_t i = 0; i < node->count; i++)
    charge_expansion(reader, alias, tree_value(node, i), depth + 1);
}

static _Noreturn void fail_on_alias(const Reader *reader, Origin alias, Text name) {
  const char *hint = key_hint(reader->heap, reader->anchors, name);
  fail_at(reader->heap, alias, "the alias *%.*s has no anchor before it in this document%s",
          TEXT_ARGS(name), *hint ? hint : "; quote it if it is text");
}

static Node *read_alias(Reader *reader, Slot *slot) {
  size_t start = seek_token(reader);
  Text name = anchor_name(reader->text, start);
  reader->cursor += 1 + name.length;
  slot->anchor = slot->body = slot->value_start = (uint32_t)start;
  slot->value_end = (uint32_t)reader->cursor;
  slot->style = STYLE_ALIAS;

  Origin alias = span_from(reader, start);
  const Node *value = map_get(reader->anchors, name);
  if (!value) fail_on_alias(reader, alias, name);
  if (value->undecided)
    fail_at(reader->heap, alias, "the alias *%.*s is inside the value it names", TEXT_ARGS(name));
  charge_expansion(reader, alias, value, reader->depth + 1);
  return tree_copy(reader->heap, value);
}

/* Scalars */

static Style scalar_style(yaml_scalar_style_t style) {
  switch (style) {
  case YAML_SINGLE_QUOTED_SCALAR_STYLE:
    return STYLE_SINGLE_QUOTED;
  case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
    return STYLE_DOUBLE_QUOTED;
  case YAML_LITERAL_SCALAR_STYLE:
    return STYLE_LITERAL;
  case YAML_FOLDED_SCALAR_STYLE:
    return STYLE_FOLDED;
  default:
    return STYLE_PLAIN;
  }
}

/* The blank lines after a block scalar are not its own, unless it keeps them. */
static size_t trim_block_scalar(Text text, size_t start, size_t end, int parent_column) {
  BlockScalar block = block_scalar_at(text, start, end, parent_column);
  if (block.keeps) return end;
  size_t content_end = block.body;
  for (size_t line = block.body; block.indent && line < end;) {
    size_t spaces_end = skip_spaces(text, line);
    bool is_content = spaces_end - line > (size_t)block.indent || !is_line_end(text, spaces_end);
    line = next_line(text, spaces_end);
    if (is_content) content_end = line;
  }
  return content_end;
}

static Node *read_scalar(Reader *reader, Slot *slot) {
  const yaml_event_t *event = &reader->events.event;
  Text value = {(const char *)event->data.scalar.value, event->data.scalar.length};
  const char *tag = (const char *)event->data.scalar.tag;
  Style style = scalar_style(event->data.scalar.style);

  size_t start = reader->cursor;
  if (value.length || style != STYLE_PLAIN) {
    start = seek_token(reader);
    reader->cursor = events_offset(&reader->events, event->end_mark);
  }
  if (is_block_style(style))
    reader->cursor = trim_block_scalar(reader->text, start, reader->cursor, slot->column);

  Origin origin = span_from(reader, start);
  Node *node = tag                    ? resolve_tagged(reader->heap, origin, value, tag)
               : style != STYLE_PLAIN ? string_new(reader->heap, origin, value)
               : reader->as_kustomize ? resolve_plain_as_kustomize(reader->heap, origin, value)
                                      : resolve_plain(reader->heap, origin, value);
  if (reader->keeps_spelling) node->misleading = false;
  node->style = (uint8_t)(node->misleading ? STYLE_NONE : style);
  node->tagged = tag != NULL;
  slot->body = (uint32_t)start;
  return node;
}

/* Entries */

static Node *read_key(Reader *reader, Slot *slot) {
  slot->explicit_key = take_indicator(reader, '?');
  yaml_event_type_t type = reader->events.event.type;
  Slot spelling = slot_at(reader->cursor);
  spelling.column = slot->column;
  Node *key = NULL;
  if (type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT) key = read_value(reader, &spelling);
  if (!key || is_collection(key)) {
    events_check_for_template(&reader->events, slot->start);
    fail_at(reader->heap, span_from(reader, slot->start),
            "a key must be text, not a map or a list; quote it");
  }

  // An alias gives the anchor's own node, which says nothing of where this key is.
  key = resolve_key(reader->heap, key);
  if (type == YAML_ALIAS_EVENT)
    key = string_new(reader->heap, span_from(reader, spelling.value_start), key->string);
  slot->key_anchor = spelling.anchor;
  slot->key_end = (uint32_t)reader->cursor;
  slot->merges = text_is(key->string, "<<") && type == YAML_SCALAR_EVENT &&
                 (key->tagged ? text_is(tag_text(reader->text, spelling.tag, false), "!!merge")
                              : key->style == STYLE_PLAIN);
  return key;
}

static Node *read_data(Reader *reader, Slot *slot) {
  Node *value = read_value(reader, slot);
  if (value->type == TYPE_FLOAT && !isfinite(value->real))
    fail(reader->heap, value, "Kubernetes has no infinity or NaN; quote this if it is text");
  if (slot->merges && slot->style == STYLE_ALIAS && is_list(value))
    fail_at(reader->heap, span_from(reader, slot->start), "'<<' cannot merge an alias of a list");
  return value;
}

/* Reads a key and its value, or a list item, from the event that starts it. */
static Entry read_entry(Reader *reader, Slot *slot, Type type) {
  Entry entry = {0};
  if (type == TYPE_MAP) {
    entry.key = read_key(reader, slot);
    events_next(&reader->events);
    take_indicator(reader, ':');
  } else if (!reader->flow_depth) {
    take_indicator(reader, '-');
    slot->key_end = (uint32_t)reader->cursor;
  }
  entry.value = read_data(reader, slot);
  return entry;
}

static bool has_entry(Reader *reader) {
  yaml_event_type_t type = events_next(&reader->events);
  return type != YAML_MAPPING_END_EVENT && type != YAML_SEQUENCE_END_EVENT;
}

/* Block collections */

/* Each block that ends at a line looks past its indentation, and then the one that goes on. */
static size_t line_content(Reader *reader, size_t line) {
  if (line != reader->line.start) {
    reader->line.start = line;
    reader->line.content = skip_blanks(reader->text, line);
  }
  return reader->line.content;
}

/* Divides the lines before an entry into its gap and its head. */
static Slot open_block_slot(Reader *reader) {
  Text text = reader->text;
  Slot slot = slot_at(reader->cursor);
  size_t line = reader->cursor;
  size_t start = line_content(reader, line);
  while (start < text.length && (text.bytes[start] == '#' || is_line_end(text, start))) {
    bool is_comment = text.bytes[start] == '#';
    line = next_line(text, start);
    if (!is_comment) slot.head = (uint32_t)line;
    start = line_content(reader, line);
  }
  slot.line = (uint32_t)line;
  slot.start = (uint32_t)start;
  slot.column = (int32_t)(start - line_start(text, line));
  reader->cursor = start;
  return slot;
}

static size_t after_line(Text text, size_t at) {
  return is_line_start(text, at) ? at : next_line(text, at);
}

static void close_block_slot(Reader *reader, Slot *slot) {
  Text text = reader->text;
  slot->foot = slot->end = (uint32_t)after_line(text, slot->value_end);
  for (size_t line = slot->foot; line < text.length;) {
    size_t start = line_content(reader, line);
    bool is_foot = text.bytes[start] == '#' && start - line > (size_t)slot->column;
    if (!is_foot && !is_line_end(text, start)) break;
    line = next_line(text, start);
    if (is_foot) slot->end = (uint32_t)line;
  }
  reader->cursor = slot->end;
}

/* A block starts on the next line, unless it is compact, as in `- name: x`. */
static size_t block_body(const Reader *reader) {
  if (is_line_start(reader->text, reader->cursor)) return reader->cursor;
  size_t next = skip_blanks(reader->text, reader->cursor);
  bool is_compact = reader->text.bytes[next] != '#' && !is_line_end(reader->text, next);
  return is_compact ? next : next_line(reader->text, next);
}

static Node *read_block(Reader *reader, Slot *outer, Type type) {
  reader->cursor = outer->body = (uint32_t)block_body(reader);
  size_t mark = builder_open(&reader->builder);
  Layout shape = {.start = NO_OFFSET};
  while (has_entry(reader)) {
    Slot slot = open_block_slot(reader);
    if (shape.start == NO_OFFSET) shape = (Layout){.start = slot.start, .column = slot.column};
    Entry entry = read_entry(reader, &slot, type);
    close_block_slot(reader, &slot);
    builder_add(&reader->builder, entry.key, entry.value, &slot);
  }
  return builder_close(&reader->builder, mark, type, span_from(reader, shape.start), &shape);
}

/* Flow collections */

static Node *read_flow(Reader *reader, Slot *outer, Type type) {
  size_t start = outer->body = (uint32_t)seek_token(reader);
  Layout shape = {.flow = true, .column = outer->column};
  reader->flow_depth++;
  shape.bare = !take_indicator(reader, type == TYPE_MAP ? '{' : '[');
  shape.start = (uint32_t)reader->cursor;

  size_t mark = builder_open(&reader->builder);
  int32_t column = outer->column;
  while (has_entry(reader)) {
    take_indicator(reader, ',');
    Slot slot = slot_at(seek_token(reader));
    slot.column = column = flow_column(reader->text, slot.start, column);
    Entry entry = read_entry(reader, &slot, type);
    builder_add(&reader->builder, entry.key, entry.value, &slot);
  }

  shape.end = (uint32_t)reader->cursor;
  if (!shape.bare) {
    take_indicator(reader, ',');
    shape.end = (uint32_t)seek_token(reader);
    take_indicator(reader, type == TYPE_MAP ? '}' : ']');
  }
  reader->flow_depth--;
  return builder_close(&reader->builder, mark, type, span_from(reader, start), &shape);
}

static Node *read_collection(Reader *reader, Slot *slot) {
  const yaml_event_t *event = &reader->events.event;
  Type type = event->type == YAML_MAPPING_START_EVENT ? TYPE_MAP : TYPE_LIST;
  bool is_flow = type == TYPE_MAP ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                  : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
  check_depth(reader->heap, span_from(reader, reader->cursor), ++reader->depth);
  Node *node = is_flow ? read_flow(reader, slot, type) : read_block(reader, slot, type);
  reader->depth--;
  return node;
}

/* Reads the value that the current event starts, and notes in `slot` where it was. */
static Node *read_value(Reader *reader, Slot *slot) {
  yaml_event_type_t type = reader->events.event.type;
  if (type == YAML_ALIAS_EVENT) return read_alias(reader, slot);

  read_properties(reader, slot);
  Text name = slot->anchor == NO_OFFSET ? TEXT("") : anchor_name(reader->text, slot->anchor);
  const Node *placeholder = name.length ? open_anchor(reader, name) : NULL;
  Node *value =
      type == YAML_SCALAR_EVENT ? read_scalar(reader, slot) : read_collection(reader, slot);
  if (placeholder) close_anchor(reader, name, placeholder, value);

  slot->style = value->misleading ? STYLE_PLAIN : value->style;
  slot->value_start = value->origin.start;
  slot->value_end = value->origin.end;
  return value;
}

/* Documents */

/* A document's head is its directives. Its gap, from `gap` on, holds any empty documents. */
static Slot open_document_slot(Reader *reader, size_t gap) {
  const yaml_event_t *event = &reader->events.event;
  Slot slot = slot_at(reader->cursor);
  if (!event->data.document_start.implicit) {
    slot.head = (uint32_t)reader->events.document;
    reader->cursor = slot.key_end = (uint32_t)events_offset(&reader->events, event->end_mark);
    slot.line = slot.start = slot.key_end - 3;
    size_t below = next_line(reader->text, reader->cursor);
    size_t content = skip_byte_order_mark(reader->text, below);
    if (content > below && skip_trivia(reader->text, reader->cursor) == below)
      reader->cursor = content;
  }
  slot.gap = (uint32_t)gap;
  slot.own_tags = reader->own_tags =
      text_contains(text_slice(reader->text, slot.head, slot.line), TEXT("%TAG"));
  return slot;
}

static Node *read_stream(Reader *reader, bool first_only) {
  size_t mark = builder_open(&reader->builder);
  size_t gap = 0;
  events_next(&reader->events);
  events_next(&reader->events);
  while (reader->events.event.type == YAML_DOCUMENT_START_EVENT) {
    Slot slot = open_document_slot(reader, gap);
    reader->anchors = map_new(reader->heap, NO_ORIGIN);
    events_next(&reader->events);
    Node *document = read_data(reader, &slot);
    events_next(&reader->events);

    bool is_last = first_only || events_next(&reader->events) != YAML_DOCUMENT_START_EVENT;
    if (is_absent(document)) continue;
    slot.foot = (uint32_t)after_line(reader->text, slot.value_end);
    gap = slot.end = (uint32_t)(is_last ? reader->text.length : reader->events.document);
    builder_add(&reader->builder, NULL, document, &slot);
  }
  return builder_close_stream(&reader->builder, mark);
}

Node *yaml_read(Heap *heap, const Source *source, YamlOptions options) {
  Reader reader = {.heap = heap, .source = source, .text = source->text, .line.start = SIZE_MAX};
  reader.builder = builder_new(heap, source);
  reader.builder.quiet = options.quiet;
  reader.as_kustomize = reader.builder.own_keys_win = options.as_kustomize;
  reader.keeps_spelling = options.keeps_spelling;
  events_open(heap, &reader.events, source);
  reader.cursor = reader.events.start;
  Node *stream = read_stream(&reader, options.first_only);
  cleanup_run(heap);
  return stream;
}
