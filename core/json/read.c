/* Builds trees and their layouts from libfyaml's events, with a cursor as in the YAML reader. */
#include "core/fyaml.h"
#include "core/json/json.h"
#include "core/layout.h"
#include "core/number.h"
#include "core/scan.h"
#include "core/utf8.h"

typedef struct Reader {
  Heap *heap;
  const Source *source;
  Text text;
  size_t cursor;
  size_t value_start; /* of the top-level value that libfyaml is reading */
  Fyaml fyaml;
  Builder builder;
} Reader;

static size_t skip_bytes(Text text, size_t at, const char *set) {
  return at + strspn(text.bytes + at, set);
}

static size_t string_end(Text text, size_t at) {
  for (at++; at < text.length && text.bytes[at] != '"'; at++)
    at += text.bytes[at] == '\\';
  return at < text.length ? at + 1 : text.length;
}

static size_t scalar_end(Text text, size_t at) {
  if (text.bytes[at] == '"') return string_end(text, at);
  return at + 1 + strcspn(text.bytes + at + 1, " \t\r\n,:]}[{\"");
}

/* Passes a bracket, a string or a byte. */
static size_t after_token(Text text, size_t at) {
  return text.bytes[at] == '"' ? string_end(text, at) : at + 1;
}

static bool is_opening(char byte) {
  return byte == '[' || byte == '{';
}

/* libfyaml holds back every token on the line of an opening bracket, in case a colon follows, and
 * takes a hundred times their size to do so. */
static bool needs_break(Text text, size_t at) {
  return is_opening(text.bytes[at]) && text.bytes[at + 1] != '\n' && text.bytes[at + 1] != '\r';
}

/* The text of one top-level map or list, which is all that libfyaml reads at a time. */
static Text with_breaks(const Reader *reader, size_t at) {
  Text text = reader->text;
  Buffer value = buffer_new(reader->heap);
  size_t copied = at;
  int depth = 0;
  do {
    char byte = text.bytes[at];
    if (is_opening(byte)) check_depth(reader->heap, origin_at(reader->source, at, at), ++depth);
    depth -= byte == ']' || byte == '}';
    if (needs_break(text, at)) {
      buffer_add(&value, text_slice(text, copied, at + 1));
      buffer_add_byte(&value, '\n');
      copied = at + 1;
    }
    at = after_token(text, at);
    if (depth > 0) at += strcspn(text.bytes + at, "[]{}\"");
  } while (depth > 0 && at < text.length);
  buffer_add(&value, text_slice(text, copied, at));
  return buffer_text(&value);
}

static Text in_list(const Reader *reader, size_t at) {
  Text scalar = text_slice(reader->text, at, scalar_end(reader->text, at));
  return text_join(reader->heap, text_join(reader->heap, TEXT("["), scalar), TEXT("]"));
}

/* The place in the source of an offset into what libfyaml was given. */
static size_t without_breaks(const Reader *reader, size_t offset) {
  Text value = text_from(reader->text, reader->value_start);
  if (!is_opening(value.bytes[0])) return reader->value_start;
  for (size_t at = 0; at + 1 < offset && at < value.length; at = after_token(value, at))
    offset -= needs_break(value, at);
  return reader->value_start + (offset < value.length ? offset : value.length);
}

/* libfyaml's own line numbers go wrong after a CRLF, so the offset is used. */
static _Noreturn void fail_on_syntax(const Reader *reader) {
  const struct fy_diag_error *error = fyaml_error(&reader->fyaml);
  const struct fy_mark *mark = error ? fy_token_start_mark(error->fyt) : NULL;
  size_t at = without_breaks(reader, mark ? mark->input_pos : 0);
  fail_at(reader->heap, origin_at(reader->source, at, at), "invalid JSON: %s",
          error ? error->msg : "this is not a value");
}

static enum fy_event_type next_event(Reader *reader) {
  if (!fyaml_next(&reader->fyaml)) fail_on_syntax(reader);
  return reader->fyaml.event->type;
}

static size_t seek_token(Reader *reader) {
  return reader->cursor = skip_bytes(reader->text, reader->cursor, " \t\r\n,:");
}

static Node *read_string(Reader *reader, Origin origin) {
  Text inside = text_slice(reader->text, origin.start + 1, origin.end - 1);
  if (memchr(inside.bytes, '\\', inside.length))
    inside.bytes = fy_token_get_text(reader->fyaml.event->scalar.value, &inside.length);
  if (!inside.bytes) fail_out_of_memory(reader->heap);
  return string_new(reader->heap, origin, inside);
}

static Node *read_word(Heap *heap, Origin origin) {
  Text word = origin_text(origin);
  int64_t integer;
  double real;
  if (text_is(word, "null")) return null_new(heap, origin);
  if (text_is(word, "true") || text_is(word, "false"))
    return boolean_new(heap, origin, word.bytes[0] == 't');
  if (number_parse_integer(word, 10, &integer)) return integer_new(heap, origin, integer);
  if (number_parse_decimal(heap, word, &real)) return number_new(heap, origin, real);
  fail_at(heap, origin, "invalid JSON: %s",
          number_is_decimal(word) ? "this number is too large" : "this is not a value");
}

static Node *read_scalar(Reader *reader) {
  size_t start = seek_token(reader);
  if (start >= reader->text.length) fail_on_syntax(reader);
  reader->cursor = scalar_end(reader->text, start);
  Origin origin = origin_at(reader->source, start, reader->cursor);
  bool is_quoted = reader->text.bytes[start] == '"' && origin.end - start >= 2;
  Node *node = is_quoted ? read_string(reader, origin) : read_word(reader->heap, origin);
  node->style = is_quoted ? STYLE_DOUBLE_QUOTED : STYLE_PLAIN;
  return node;
}

static Node *read_value(Reader *reader, Slot *slot);

static void read_entry(Reader *reader, Type type, int32_t *column) {
  Slot slot = slot_at(seek_token(reader));
  slot.column = *column = flow_column(reader->text, slot.start, *column);
  Node *key = NULL;
  if (type == TYPE_MAP) {
    if (reader->text.bytes[slot.start] != '"')
      fail_at(reader->heap, origin_at(reader->source, slot.start, slot.start),
              "invalid JSON: a key must be in double quotes");
    key = read_scalar(reader);
    slot.key_end = key->origin.end;
    next_event(reader);
  }
  Node *value = read_value(reader, &slot);
  builder_add(&reader->builder, key, value, &slot);
}

static Node *read_collection(Reader *reader, Type type, int32_t column) {
  size_t start = seek_token(reader);
  Layout shape = {.flow = true, .column = column, .start = (uint32_t)++reader->cursor};
  size_t mark = builder_open(&reader->builder);
  while (next_event(reader) != (type == TYPE_MAP ? FYET_MAPPING_END : FYET_SEQUENCE_END))
    read_entry(reader, type, &column);
  shape.end = (uint32_t)seek_token(reader);
  Origin span = origin_at(reader->source, start, ++reader->cursor);
  return builder_close(&reader->builder, mark, type, span, &shape);
}

static Node *read_value(Reader *reader, Slot *slot) {
  enum fy_event_type event = reader->fyaml.event->type;
  char first = reader->text.bytes[seek_token(reader)];
  Node *value;
  if (event == FYET_SCALAR) {
    value = read_scalar(reader);
  } else if (event == FYET_MAPPING_START && first == '{') {
    value = read_collection(reader, TYPE_MAP, slot->column);
  } else if (event == FYET_SEQUENCE_START && first == '[') {
    value = read_collection(reader, TYPE_LIST, slot->column);
  } else {
    fail_at(reader->heap, origin_at(reader->source, reader->cursor, reader->cursor),
            "invalid JSON: this is not a value");
  }
  slot->style = value->style;
  slot->body = slot->value_start = value->origin.start;
  slot->value_end = value->origin.end;
  return value;
}

static Node *read_top_level(Reader *reader, Slot *slot) {
  size_t start = reader->value_start = reader->cursor;
  bool is_scalar = !is_opening(reader->text.bytes[start]);
  Text text = is_scalar ? in_list(reader, start) : with_breaks(reader, start);
  fyaml_open(reader->heap, &reader->fyaml, text, FYPCF_JSON_FORCE);
  while (next_event(reader) != FYET_DOCUMENT_START)
    ;
  if (is_scalar) next_event(reader);
  next_event(reader);
  Node *value = read_value(reader, slot);
  while (next_event(reader) != FYET_STREAM_END)
    ;
  cleanup_run(reader->heap);
  return value;
}

static void mend_encoding(Heap *heap, Source *source) {
  size_t valid = utf8_valid_length(source->text);
  if (valid == source->text.length) return;
  Buffer mended = buffer_new(heap);
  buffer_add_valid_utf8(&mended, source->text);
  source->text = buffer_text(&mended);
  source->line_starts = NULL;
  warn_at(heap, origin_at(source, valid, valid), "bytes that are not UTF-8 were read as U+FFFD");
}

Node *json_read(Heap *heap, Source *source) {
  mend_encoding(heap, source);
  Reader reader = {.heap = heap, .source = source, .text = source->text};
  reader.builder = builder_new(heap, source);
  size_t mark = builder_open(&reader.builder);
  size_t gap = 0;
  reader.cursor = skip_bytes(reader.text, skip_byte_order_mark(reader.text, 0), " \t\r\n");
  while (reader.cursor < reader.text.length) {
    Slot slot = slot_at(reader.cursor);
    slot.gap = (uint32_t)gap;
    Node *value = read_top_level(&reader, &slot);
    gap = reader.cursor = skip_bytes(reader.text, reader.cursor, " \t\r\n");
    slot.foot = slot.value_end;
    slot.end = (uint32_t)gap;
    builder_add(&reader.builder, NULL, value, &slot);
  }
  source->json = true;
  return builder_close_stream(&reader.builder, mark);
}
