/* toYaml. sigs.k8s.io/yaml writes a value as JSON, reads that back as YAML, and writes the result
 * with yaml.v2; this gives the same text in one pass. */
#include <math.h>
#include <stdlib.h>

#include "core/base64.h"
#include "core/number.h"
#include "core/template/library/formats.h"
#include "core/template/library/yaml_scalar.h"
#include "core/unicode.h"
#include "core/utf8.h"

enum { STEP = 2, KEYS_ON_STACK = 16 };

typedef struct Marshal {
  Run *run;
  Emitter emitter;
} Marshal;

/* The order of keys */

static uint64_t number_at(Text text, size_t *at, bool has_leading_digits) {
  uint64_t number = has_leading_digits;
  for (; *at < text.length && is_digit(text.bytes[*at]); ++*at)
    number = number * 10 + (uint64_t)(text.bytes[*at] - '0');
  return number;
}

/* For keys that first differ at `at`, in characters that are not letters. */
static int compare_numerically(Text a, Text b, size_t at) {
  bool has_leading_digits = false;
  for (size_t i = at; i > 0 && is_digit(a.bytes[i - 1]); i--)
    has_leading_digits |= a.bytes[i - 1] != '0' && (a.bytes[at] == '0' || b.bytes[at] == '0');
  size_t a_end = at;
  size_t b_end = at;
  int64_t first = (int64_t)number_at(a, &a_end, has_leading_digits);
  int64_t second = (int64_t)number_at(b, &b_end, has_leading_digits);
  if (first != second) return first < second ? -1 : 1;
  return a_end != b_end ? (a_end < b_end ? -1 : 1) : text_compare(a, b);
}

static int compare_naturally(Text a, Text b, bool is_pretty) {
  size_t at = 0;
  while (at < a.length && at < b.length && a.bytes[at] == b.bytes[at])
    at++;
  if (at == a.length || at == b.length) return text_compare(a, b);
  while (at > 0 && utf8_is_continuation(a.bytes[at]))
    at--;
  bool a_is_letter = unicode_is_letter(utf8_next(a, &(size_t){at}));
  bool b_is_letter = unicode_is_letter(utf8_next(b, &(size_t){at}));
  if (a_is_letter && b_is_letter) return text_compare(a, b);
  if (!a_is_letter && !b_is_letter) return compare_numerically(a, b, at);
  bool letters_go_first = is_pretty && at > 0 && is_digit(a.bytes[at - 1]);
  return a_is_letter == letters_go_first ? -1 : 1;
}

static int compare_keys(const void *a, const void *b) {
  return compare_naturally(((const Entry *)a)->key->string, ((const Entry *)b)->key->string, false);
}

static int compare_pretty_keys(const void *a, const void *b) {
  return compare_naturally(((const Entry *)a)->key->string, ((const Entry *)b)->key->string, true);
}

/* Scalars */

static bool is_ascii_text(Text text) {
  for (size_t i = 0; i < text.length; i++) {
    if ((unsigned char)text.bytes[i] >= 0x7F) return false;
  }
  return true;
}

/* What is left of a string once YAML has read its JSON, in which U+0085 is a bare line break. */
static Text after_round_trip(Heap *heap, const Node *string) {
  Text text = string->string;
  if (is_ascii_text(text)) return text;
  Buffer read = buffer_new(heap);
  size_t breaks = 0;
  for (size_t at = 0; at <= text.length;) {
    // The NUL after the text ends a final run of breaks.
    uint32_t character = utf8_next((Text){text.bytes, text.length + 1}, &at);
    if (character == 0x85 || (breaks && character == ' ')) {
      while (read.length && read.bytes[read.length - 1] == ' ')
        read.length--;
      breaks += character == 0x85;
      continue;
    }
    if ((character >= 0x7F && character < 0xA0) || character == 0xFFFE || character == 0xFFFF)
      fail(heap, string, "yaml: control characters are not allowed");
    buffer_repeat(&read, breaks == 1 ? ' ' : '\n', breaks > 1 ? breaks - 1 : breaks);
    breaks = 0;
    if (at <= text.length) buffer_add_character(&read, character);
  }
  return buffer_text(&read);
}

static void write_string(Marshal *marshal, const Node *string, size_t indent, bool is_key) {
  Heap *heap = marshal->run->heap;
  Text text = marshal->emitter.is_pretty ? string->string : after_round_trip(heap, string);
  if (marshal->emitter.is_pretty && utf8_valid_length(text) < text.length) {
    Buffer encoded = buffer_new(heap);
    base64_encode(&encoded, text);
    text = buffer_text(&encoded);
    buffer_add_string(marshal->emitter.out, "!!binary ");
  }
  emit_string(&marshal->emitter, text, indent, is_key);
}

/* JSON writes a whole float as an integer, which YAML then takes for one if it fits 64 bits. */
static void write_float(Marshal *marshal, double value) {
  Buffer *out = marshal->emitter.out;
  bool is_whole = value == trunc(value) && value > -0x1p63 && value < 0x1p64;
  if (!isfinite(value)) {
    buffer_add_string(out, isnan(value) ? ".nan" : value < 0 ? "-.inf" : ".inf");
  } else if (!is_whole || marshal->emitter.is_pretty) {
    number_write_general(out, value, PRECISION_DOUBLE);
  } else if (fabs(value) < 0x1p53) {
    number_write_integer(out, (int64_t)value);
  } else {
    number_write_float(out, value);
  }
}

/* Also an empty collection. */
static void write_scalar(Marshal *marshal, const Node *value, size_t indent) {
  Buffer *out = marshal->emitter.out;
  run_add_piece(marshal->run, NO_ORIGIN, value, PIECE_RESPELT);
  bool is_bare_time = marshal->emitter.is_pretty && value->go_type == GO_TIME;
  if (!marshal->emitter.is_pretty || is_string(value))
    value = value_export_scalar(out->heap, value);
  if (is_bare_time) {
    buffer_add(out, value->string);
  } else if (is_string(value)) {
    write_string(marshal, value, indent, false);
  } else if (is_collection(value)) {
    buffer_add_string(out, is_map(value) ? "{}" : "[]");
  } else if (value->type == TYPE_FLOAT) {
    write_float(marshal, value->real);
  } else if (value->type == TYPE_INTEGER) {
    number_write_integer(out, value->integer);
  } else {
    buffer_add_string(out, is_absent(value) ? "null" : value->boolean ? "true" : "false");
  }
}

/* Collections */

static void write_value(Marshal *marshal, const Node *value, size_t indent, int depth);

static bool is_block(const Node *value) {
  return is_collection(value) && value->count > 0;
}

static void write_pair(Marshal *marshal, const Node *key, const Node *value, size_t column,
                       int depth) {
  Emitter *emitter = &marshal->emitter;
  size_t indent = column + STEP;
  run_add_piece(marshal->run, NO_ORIGIN, key, PIECE_RESPELT);
  bool is_simple = is_simple_key(key->string);
  if (!is_simple) buffer_add_string(emitter->out, "? ");
  write_string(marshal, key, indent, is_simple);
  if (!is_simple) emit_line(emitter, column);
  buffer_add_byte(emitter->out, ':');
  if (is_simple && is_block(value)) {
    if (is_list(value) && !emitter->is_pretty) indent = column;
    emit_line(emitter, indent);
  } else {
    buffer_add_byte(emitter->out, ' ');
  }
  write_value(marshal, value, indent, depth + 1);
}

static void write_map(Marshal *marshal, const Node *map, size_t column, int depth) {
  Heap *heap = marshal->run->heap;
  Entry few[KEYS_ON_STACK];
  size_t size = map->count * sizeof *few;
  Entry *entries =
      memcpy(size <= sizeof few ? few : heap_bytes(heap, size), tree_entry(map, 0), size);
  qsort(entries, map->count, sizeof *entries,
        marshal->emitter.is_pretty ? compare_pretty_keys : compare_keys);
  if (heap->keeps_history) run_add_piece(marshal->run, NO_ORIGIN, map, PIECE_RESPELT);
  for (size_t i = 0; i < map->count; i++) {
    if (i > 0) emit_line(&marshal->emitter, column);
    write_pair(marshal, entries[i].key, value_in_map(heap, map, entries[i].value), column, depth);
  }
}

static void write_list(Marshal *marshal, const Node *list, size_t column, int depth) {
  if (marshal->run->heap->keeps_history)
    run_add_piece(marshal->run, NO_ORIGIN, list, PIECE_RESPELT);
  for (size_t i = 0; i < list->count; i++) {
    if (i > 0) emit_line(&marshal->emitter, column);
    run_add_piece(marshal->run, NO_ORIGIN, tree_value(list, i), PIECE_RESPELT);
    buffer_add(marshal->emitter.out, TEXT("- "));
    write_value(marshal, tree_value(list, i), column + STEP, depth + 1);
  }
}

/* Starts where the output is. Lines after the first start at `indent`. */
static void write_value(Marshal *marshal, const Node *value, size_t indent, int depth) {
  check_text_size(marshal->emitter.out, 0);
  check_depth(marshal->run->heap, value->origin, depth);
  if (!is_block(value)) {
    write_scalar(marshal, value, indent);
  } else if (is_map(value)) {
    write_map(marshal, value, indent, depth);
  } else {
    write_list(marshal, value, indent, depth);
  }
}

void yaml_marshal(Run *run, const Node *value, bool is_pretty) {
  Marshal marshal = {run, {&run->out, run->out.length, is_pretty}};
  write_value(&marshal, value, is_block(value) ? 0 : STEP, 1);
  emit_line(&marshal.emitter, 0);
}
