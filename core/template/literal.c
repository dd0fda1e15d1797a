#include "core/template/literal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "core/number.h"
#include "core/unicode.h"
#include "core/utf8.h"

static const char CONTROLS[] = "\a\b\f\n\r\t\v\\";
static const char CONTROL_NAMES[] = "abfnrtv\\";

typedef struct Escape {
  uint32_t code;
  bool is_byte; /* \xFF and \377 stand for a byte, and \u00FF for a character */
} Escape;

static bool take_code(Text *text, size_t count, unsigned base, uint32_t *code) {
  Magnitude magnitude;
  if (text->length < count || text_span(*text, "+-")) return false;
  if (!number_parse_magnitude(text_slice(*text, 0, count), base, &magnitude)) return false;
  *text = text_from(*text, count);
  *code = (uint32_t)magnitude.value;
  return true;
}

/* `text` starts after the backslash, and is not empty. */
static bool take_escape(Text *text, char quote, Escape *escape) {
  char name = text->bytes[0];
  escape->is_byte = !is_one_of(name, "uU");
  if (is_digit(name)) return take_code(text, 3, 8, &escape->code) && escape->code <= UINT8_MAX;
  *text = text_from(*text, 1);
  if (name == 'x') return take_code(text, 2, 16, &escape->code);
  if (!escape->is_byte)
    return take_code(text, name == 'u' ? 4 : 8, 16, &escape->code) && escape->code <= 0x10FFFF &&
           (escape->code < 0xD800 || escape->code > 0xDFFF);
  bool is_control = is_one_of(name, CONTROL_NAMES);
  escape->code =
      (uint8_t)(is_control ? CONTROLS[strchr(CONTROL_NAMES, name) - CONTROL_NAMES] : name);
  return is_control || name == quote;
}

static Text between_quotes(Origin origin) {
  Text token = origin_text(origin);
  return text_slice(token, 1, token.length - 1);
}

Node *literal_string(Heap *heap, Origin origin) {
  bool is_raw = origin_text(origin).bytes[0] == '`';
  Text special = is_raw ? TEXT("\r") : TEXT("\\");
  Text rest = between_quotes(origin);
  if (!text_contains(rest, special)) return string_new(heap, origin, rest);

  Buffer value = buffer_new(heap);
  for (size_t at; (at = text_find(rest, special, 0)) != TEXT_NOT_FOUND;) {
    buffer_add(&value, text_slice(rest, 0, at));
    rest = text_from(rest, at + 1);
    if (is_raw) continue;
    Escape escape;
    if (!take_escape(&rest, '"', &escape))
      fail_at(heap, origin,
              "invalid escape in a string; double the backslash, or use `backquotes`");
    if (escape.is_byte) {
      buffer_add_byte(&value, (char)escape.code);
    } else {
      buffer_add_character(&value, escape.code);
    }
  }
  buffer_add(&value, rest);
  return string_new(heap, origin, buffer_text(&value));
}

Node *literal_character(Heap *heap, Origin origin) {
  Text rest = between_quotes(origin);
  Escape escape = {0};
  size_t length = 0;
  if (rest.length) escape.code = utf8_next(rest, &length);
  rest = text_from(rest, length);
  if (!length || (escape.code == '\\' && !take_escape(&rest, '\'', &escape)) || rest.length)
    fail_at(heap, origin, "malformed character constant; a string takes double quotes");
  return integer_new(heap, origin, escape.code);
}

static Text without_sign(Text text) {
  return text_from(text, text.length && is_one_of(text.bytes[0], "+-"));
}

static bool has_prefix(Text number, const char *letters) {
  Text digits = without_sign(number);
  return digits.length > 1 && digits.bytes[0] == '0' && is_one_of(digits.bytes[1], letters);
}

/* Drops the underscores that separate digits, and leaves others for the caller to refuse. */
static Text without_separators(Heap *heap, Text text) {
  if (!text_contains(text, TEXT("_"))) return text;
  const char *digits = has_prefix(text, "xX") ? "0123456789abcdefABCDEF" : DIGITS;
  size_t prefix_end = has_prefix(text, "xXoObB") ? text.length - without_sign(text).length + 2 : 0;
  Buffer kept = buffer_new(heap);
  for (size_t i = 0; i < text.length; i++) {
    bool separates = text.bytes[i] == '_' && i > 0 && i + 1 < text.length &&
                     (i == prefix_end || is_one_of(text.bytes[i - 1], digits)) &&
                     is_one_of(text.bytes[i + 1], digits);
    if (!separates) buffer_add_byte(&kept, text.bytes[i]);
  }
  return buffer_text(&kept);
}

bool literal_parse_integer(Heap *heap, Text text, int64_t *result) {
  return number_parse_integer(without_separators(heap, text), 0, result);
}

static bool has_any(Text text, const char *set) {
  for (size_t i = 0; i < text.length; i++) {
    if (is_one_of(text.bytes[i], set)) return true;
  }
  return false;
}

bool literal_parse_float(Heap *heap, Text text, double *result) {
  text = text_copy(heap, without_separators(heap, text));
  // strtod also takes leading spaces, "nan(...)" and hexadecimal without an exponent.
  if (!text.length || isspace((unsigned char)text.bytes[0]) || has_any(text, "(")) return false;
  if (has_prefix(text, "xX") && !has_any(text, "pP")) return false;
  char *end;
  *result = strtod(text.bytes, &end);
  return end == text.bytes + text.length && (isfinite(*result) || has_any(text, "nN"));
}

Node *literal_number(Heap *heap, Origin origin) {
  Text text = origin_text(origin);
  int64_t integer;
  double real;
  if (literal_parse_integer(heap, text, &integer)) return integer_new(heap, origin, integer);
  if (has_any(text, ".eEpP") && literal_parse_float(heap, text, &real))
    return float_new(heap, origin, real);
  if (text_ends_with(text, TEXT("i"))) fail_at(heap, origin, "complex numbers are not supported");
  fail_at(heap, origin, "bad number syntax, or a number past 64 bits: %.*s", TEXT_ARGS(text));
}

static void write_escape(Buffer *out, uint32_t character, char quote) {
  if (character == (uint32_t)quote) {
    buffer_push(out, (char[]){'\\', quote}, 2);
  } else if (character < 0x80 && is_one_of((char)character, CONTROLS)) {
    buffer_push(out, (char[]){'\\', CONTROL_NAMES[strchr(CONTROLS, (int)character) - CONTROLS]}, 2);
  } else if (character < 0x80) {
    buffer_format(out, "\\x%02x", character);
  } else {
    buffer_format(out, character < 0x10000 ? "\\u%04x" : "\\U%08x", character);
  }
}

void literal_quote(Buffer *out, Text text, char quote, Escaping escaping) {
  size_t copied = 0;
  buffer_add_byte(out, quote);
  for (size_t at = 0; at < text.length;) {
    char byte = text.bytes[at];
    if (byte >= ' ' && byte <= '~' && byte != quote && byte != '\\') {
      at++;
      continue;
    }
    buffer_add(out, text_slice(text, copied, at));
    uint32_t character;
    size_t length = utf8_decode(text, at, &character);
    if (!length) {
      buffer_format(out, "\\x%02x", (unsigned char)byte);
    } else if (length > 1 && escaping == ESCAPE_UNPRINTABLE && unicode_is_printable(character)) {
      buffer_push(out, text.bytes + at, length);
    } else {
      write_escape(out, character, quote);
    }
    copied = at += length ? length : 1;
  }
  buffer_add(out, text_from(text, copied));
  buffer_add_byte(out, quote);
}
