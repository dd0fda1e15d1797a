#include "core/yaml/resolve.h"

#include <math.h>

#include "core/base64.h"
#include "core/number.h"

#define CORE_TAG "tag:yaml.org,2002:"

typedef enum Word { WORD_NONE, WORD_NULL, WORD_TRUE, WORD_FALSE, WORD_INFINITY, WORD_NAN } Word;

static inline bool is_any(Text text, const char *lower, const char *capital, const char *upper) {
  return text_is(text, lower) || text_is(text, capital) || text_is(text, upper);
}

/* Every scalar comes here. Compared with literals, each spelling costs an instruction or two. */
static Word find_word(Text text) {
  if (text.length > strlen("false")) return WORD_NONE;
  if (text.length == 0 || text_is(text, "~") || is_any(text, "null", "Null", "NULL"))
    return WORD_NULL;
  if (is_any(text, "true", "True", "TRUE") || is_any(text, "yes", "Yes", "YES") ||
      is_any(text, "on", "On", "ON") || text_is(text, "y") || text_is(text, "Y"))
    return WORD_TRUE;
  if (is_any(text, "false", "False", "FALSE") || is_any(text, "no", "No", "NO") ||
      is_any(text, "off", "Off", "OFF") || text_is(text, "n") || text_is(text, "N"))
    return WORD_FALSE;
  if (is_any(text, ".nan", ".NaN", ".NAN")) return WORD_NAN;
  if (text.bytes[0] == '+' || text.bytes[0] == '-') text = text_from(text, 1);
  return is_any(text, ".inf", ".Inf", ".INF") ? WORD_INFINITY : WORD_NONE;
}

static bool starts_like_number(Text text) {
  char first = text.bytes[0];
  return is_digit(first) || first == '-' || first == '+' || first == '.';
}

static Text without_underscores(Heap *heap, Text text) {
  if (!memchr(text.bytes, '_', text.length)) return text;
  Buffer kept = buffer_new(heap);
  for (size_t i = 0; i < text.length; i++) {
    if (text.bytes[i] != '_') buffer_add_byte(&kept, text.bytes[i]);
  }
  return buffer_text(&kept);
}

static bool underscores_separate_digits(Text text) {
  for (size_t i = 1; i < text.length; i++) {
    if (text.bytes[i] != '_') continue;
    if (i + 1 == text.length || !is_digit(text.bytes[i - 1]) || !is_digit(text.bytes[i + 1]))
      return false;
  }
  return true;
}

/* Kubernetes takes a sign after the prefix too: 0b-1. */
static bool parse_signed_binary(Text text, int64_t *value) {
  return text_starts_with(text, TEXT("0b")) && number_parse_integer(text_from(text, 2), 2, value);
}

static Node *resolve_number(Heap *heap, Origin origin, Text text) {
  if (text.bytes[0] == '.' && !underscores_separate_digits(text)) return NULL;
  text = without_underscores(heap, text);
  int64_t integer;
  Magnitude magnitude;
  double real;
  if (number_parse_integer(text, 0, &integer) || parse_signed_binary(text, &integer))
    return integer_new(heap, origin, integer);
  if (is_digit(text.bytes[0]) && number_parse_magnitude(text, 0, &magnitude))
    return float_new(heap, origin, (double)magnitude.value);
  return number_parse_decimal(heap, text, &real) ? number_new(heap, origin, real) : NULL;
}

Node *resolve_plain(Heap *heap, Origin origin, Text text) {
  switch (find_word(text)) {
  case WORD_NULL:
    return null_new(heap, origin);
  case WORD_TRUE:
    return boolean_new(heap, origin, true);
  case WORD_FALSE:
    return boolean_new(heap, origin, false);
  case WORD_INFINITY:
    return float_new(heap, origin, text.bytes[0] == '-' ? -INFINITY : INFINITY);
  case WORD_NAN:
    return float_new(heap, origin, NAN);
  case WORD_NONE:
    break;
  }
  Node *number = starts_like_number(text) ? resolve_number(heap, origin, text) : NULL;
  return number ? number : string_new(heap, origin, text);
}

/* Takes `separator`, if it is not NUL, and then `least` to `most` digits. Returns -1 otherwise. */
static int take_field(Text *text, char separator, size_t least, size_t most) {
  size_t start = separator != '\0';
  if (separator && (text->length == 0 || text->bytes[0] != separator)) return -1;
  size_t count = text_span(text_from(*text, start), DIGITS);
  int64_t value = 0;
  if (count < least || count > most) return -1;
  number_parse_integer(text_slice(*text, start, start + count), 10, &value);
  *text = text_from(*text, start + count);
  return (int)value;
}

static bool take_date(Buffer *out, Text *text) {
  static const int month_lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  int year = take_field(text, '\0', 4, 4);
  int month = take_field(text, '-', 1, 2);
  int day = take_field(text, '-', 1, 2);
  if (year < 0 || month < 1 || month > 12 || day < 1 || day > month_lengths[month - 1])
    return false;
  if (month == 2 && day == 29 && (year % 4 || (year % 100 == 0 && year % 400))) return false;
  buffer_format(out, "%04d-%02d-%02dT", year, month, day);
  return true;
}

static bool take_time(Buffer *out, Text *text) {
  int hour = take_field(text, text->bytes[0], 1, 2);
  int minute = take_field(text, ':', 1, 2);
  int second = take_field(text, ':', 1, 2);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return false;
  buffer_format(out, "%02d:%02d:%02d", hour, minute, second);
  if (!text_starts_with(*text, TEXT("."))) return true;

  size_t end = 1 + text_span(text_from(*text, 1), DIGITS);
  size_t kept = end < 10 ? end : 10;
  while (kept > 0 && is_one_of(text->bytes[kept - 1], "0."))
    kept--;
  buffer_push(out, text->bytes, kept);
  *text = text_from(*text, end);
  return end > 1;
}

static bool take_zone(Buffer *out, Text text) {
  Text rest = text;
  bool has_offset = text.length && is_one_of(text.bytes[0], "+-");
  int hours = has_offset ? take_field(&rest, text.bytes[0], 2, 2) : 0;
  int minutes = has_offset ? take_field(&rest, ':', 2, 2) : 0;
  buffer_add(out, hours || minutes ? text : TEXT("Z"));
  return has_offset ? hours >= 0 && minutes >= 0 && rest.length == 0 : text_is(text, "Z");
}

Node *resolve_timestamp(Heap *heap, Origin origin, Text text) {
  Buffer out = buffer_new(heap);
  if (!take_date(&out, &text)) return NULL;
  if (text.length == 0) text = TEXT(" 0:0:0");
  char separator = text.bytes[0];
  if (!is_one_of(separator, "Tt ") || !take_time(&out, &text)) return NULL;
  if (separator == ' ' && text.length) return NULL;
  if (!take_zone(&out, separator == ' ' ? TEXT("Z") : text)) return NULL;
  return string_new(heap, origin, buffer_text(&out));
}

Node *resolve_plain_as_kustomize(Heap *heap, Origin origin, Text text) {
  Node *node = resolve_plain(heap, origin, text);
  Node *other = NULL;
  if (node->type == TYPE_BOOLEAN && !is_one_of(text.bytes[0], "tTfF")) {
    other = string_new(heap, origin, text);
  } else if (is_string(node) && is_digit(text.bytes[0])) {
    other = resolve_timestamp(heap, origin, text);
  }
  if (!other) return node;
  other->misleading = true;
  return other;
}

Text scalar_spelling(Heap *heap, const Node *node) {
  if (!node || is_collection(node)) return TEXT("");
  if (is_string(node) && !node->misleading) return node->string;
  if (node->style == STYLE_PLAIN || node->misleading) return origin_text(node->origin);
  if (!is_number(node)) return text_of(is_absent(node) ? "null" : node->boolean ? "true" : "false");
  Buffer out = buffer_new(heap);
  number_write(&out, node);
  return buffer_text(&out);
}

static Node *resolve_binary(Heap *heap, Origin origin, Text text) {
  Buffer bytes = buffer_new(heap);
  return base64_decode(&bytes, text) ? string_new(heap, origin, buffer_text(&bytes)) : NULL;
}

/* NULL when `text` is not of the type `name`. */
static Node *resolve_as(Heap *heap, Origin origin, Text text, Text name) {
  if (text_is(name, "binary")) return resolve_binary(heap, origin, text);
  if (text_is(name, "timestamp")) return resolve_timestamp(heap, origin, text);
  Node *node = resolve_plain(heap, origin, text);
  if (text_is(name, "null")) return node->type == TYPE_NULL ? node : NULL;
  if (text_is(name, "bool")) return node->type == TYPE_BOOLEAN ? node : NULL;
  if (text_is(name, "float")) return is_number(node) ? node : NULL;
  if (!text_is(name, "int")) return string_new(heap, origin, text);
  Magnitude magnitude;
  bool is_whole = number_parse_magnitude(without_underscores(heap, text), 0, &magnitude);
  return is_whole && is_number(node) ? node : NULL;
}

Node *resolve_tagged(Heap *heap, Origin origin, Text text, const char *tag) {
  if (!text_starts_with(text_of(tag), TEXT(CORE_TAG))) return string_new(heap, origin, text);
  const char *name = tag + strlen(CORE_TAG);
  Node *node = resolve_as(heap, origin, text, text_of(name));
  if (!node) fail_at(heap, origin, "this value is not a valid !!%s; mend it or drop the tag", name);
  return node;
}

/* Kubernetes narrows a float key to 32 bits. */
static void write_float_key(Buffer *out, double value) {
  float narrow = (float)value;
  if (isfinite(narrow)) {
    number_write_general(out, narrow, PRECISION_SINGLE);
  } else {
    buffer_add_string(out, isnan(narrow) ? ".nan" : narrow < 0 ? "-.inf" : ".inf");
  }
}

/* Returns false for an integer that is too large to be a key. */
static bool write_number_key(Buffer *out, const Node *number) {
  Text spelling = without_underscores(out->heap, origin_text(number->origin));
  int64_t integer;
  Magnitude magnitude;
  if (number_parse_integer(spelling, 0, &integer) || parse_signed_binary(spelling, &integer)) {
    number_write_integer(out, integer);
    return true;
  }
  if (number_parse_magnitude(spelling, 0, &magnitude) && !magnitude.negative) return false;
  write_float_key(out, number->type == TYPE_FLOAT ? number->real : (double)number->integer);
  return true;
}

static bool write_typed_key(Buffer *out, const Node *scalar) {
  if (is_number(scalar)) return write_number_key(out, scalar);
  buffer_add_string(out, scalar->boolean ? "true" : "false");
  return true;
}

Node *resolve_key(Heap *heap, Node *scalar) {
  if (is_string(scalar)) return scalar;
  if (is_absent(scalar)) fail(heap, scalar, "a key cannot be null or empty; quote it");
  Buffer out = buffer_new(heap);
  if (!write_typed_key(&out, scalar))
    fail(heap, scalar, "this key is too large an integer for Kubernetes; quote it");
  Node *key = string_new(heap, scalar->origin, buffer_text(&out));
  key->tagged = scalar->tagged;
  if (scalar->style == STYLE_PLAIN) key->style = STYLE_TYPED_KEY;
  return key;
}

bool resolves_to_key(Heap *heap, const Node *value, const Node *key) {
  if (is_absent(value) || is_collection(value)) return false;
  if (is_string(value)) return text_equal(value->string, key->string);
  Buffer out = buffer_new(heap);
  return write_typed_key(&out, value) && text_equal(buffer_text(&out), key->string);
}

/* Hexadecimal, octal and binary integers of any length, and base 60: 1:30. */
static bool is_foreign_integer(Text text) {
  text = text_from(text, text_span(text, "+-") > 0);
  if (text.length > 2 && text.bytes[0] == '0' && is_one_of(text.bytes[1], "xXoObB"))
    return text_span(text_from(text, 2), DIGITS "abcdefABCDEF+-") == text.length - 2;
  return text.length && is_digit(text.bytes[0]) && text_contains(text, TEXT(":")) &&
         text_span(text, DIGITS ":.") == text.length;
}

static bool starts_like_date(Text text) {
  return take_field(&text, '\0', 4, 4) >= 0 && take_field(&text, '-', 1, 2) >= 0 &&
         take_field(&text, '-', 1, 2) >= 0 && text_span(text, DIGITS "TtZ \t:.+-") == text.length;
}

bool could_be_retyped(Heap *heap, Text text) {
  if (find_word(text) != WORD_NONE || text_is(text, "<<") || text_is(text, "=")) return true;
  if (!starts_like_number(text)) return false;
  Text bare = without_underscores(heap, text);
  // YAML 1.1 takes 0x_ and ._ for numbers too.
  if (bare.length <= 3 && bare.length < text.length) return true;
  return number_is_decimal(bare) || is_foreign_integer(bare) || starts_like_date(text);
}
