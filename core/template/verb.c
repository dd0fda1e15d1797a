#include "core/template/verb.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/number.h"
#include "core/template/literal.h"
#include "core/unicode.h"
#include "core/utf8.h"

static bool is_any_of(const Verb *verb, const char *letters) {
  return verb->letter < 0x80 && is_one_of((char)verb->letter, letters);
}

/* Pads what was written from `start` on. Zeros go after its first `kept` bytes. */
static void pad(Buffer *out, const Verb *verb, size_t start, bool with_zeros, size_t kept) {
  if (verb->width <= 0) return;
  size_t shown = utf8_count(text_from(buffer_text(out), start));
  if (shown >= (size_t)verb->width) return;
  size_t missing = (size_t)verb->width - shown;
  size_t end = out->length;
  buffer_repeat(out, ' ', missing);
  if (verb->minus) return;
  size_t at = with_zeros ? start + kept : start;
  memmove(out->bytes + at + missing, out->bytes + at, end - at);
  memset(out->bytes + at, with_zeros ? '0' : ' ', missing);
}

void verb_write_padded(Buffer *out, const Verb *verb, Text text) {
  size_t start = out->length;
  buffer_add(out, text);
  pad(out, verb, start, verb->zero, 0);
}

static size_t write_sign(Buffer *out, const Verb *verb, bool is_negative) {
  if (!is_negative && !verb->plus && !verb->space) return 0;
  buffer_add_string(out, is_negative ? "-" : verb->plus ? "+" : " ");
  return 1;
}

/* Integers */

static void write_in_base(Buffer *out, const Verb *verb, uint64_t magnitude, bool is_negative) {
  unsigned base = is_any_of(verb, "xX")   ? 16
                  : is_any_of(verb, "oO") ? 8
                  : verb->letter == 'b'   ? 2
                                          : 10;
  const char *symbols = verb->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  char digits[64];
  int count = 0;
  for (; magnitude; magnitude /= base)
    digits[sizeof digits - (size_t)++count] = symbols[magnitude % base];

  size_t start = out->length;
  if (count || verb->precision != 0) {
    int sign = (int)write_sign(out, verb, is_negative);
    int least = verb->zero && !verb->minus && verb->width > sign ? verb->width - sign : 1;
    if (verb->precision != NO_PRECISION) least = verb->precision;
    if (verb->letter == 'O') buffer_add_string(out, "0o");
    if (verb->sharp && base == 8 && least <= count) buffer_add_byte(out, '0');
    if (verb->sharp && (base == 2 || base == 16)) buffer_format(out, "0%c", (char)verb->letter);
    if (least > count) buffer_repeat(out, '0', (size_t)(least - count));
    buffer_push(out, digits + sizeof digits - count, (size_t)count);
  }
  pad(out, verb, start, false, 0);
}

static void write_character(Buffer *out, const Verb *verb, uint64_t code) {
  char bytes[UTF8_LONGEST];
  uint32_t character = code > 0x10FFFF ? UTF8_REPLACEMENT : (uint32_t)code;
  Text text = {bytes, utf8_encode(character, bytes)};
  size_t start = out->length;
  if (verb->letter == 'c') {
    buffer_add(out, text);
  } else if (verb->letter == 'q') {
    literal_quote(out, text, '\'', verb->plus ? ESCAPE_ALL_BUT_ASCII : ESCAPE_UNPRINTABLE);
  } else {
    buffer_format(out, "U+%0*" PRIX64, verb->precision > 4 ? verb->precision : 4, code);
    if (verb->sharp && code == character && unicode_is_printable(character))
      buffer_format(out, " '%.*s'", TEXT_ARGS(text));
  }
  pad(out, verb, start, verb->zero && verb->letter != 'U', 0);
}

bool verb_write_integer(Buffer *out, const Verb *verb, int64_t value, bool is_unsigned) {
  bool is_negative = value < 0 && !is_unsigned;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)value : (uint64_t)value;
  if (verb->go_syntax && is_unsigned) {
    Verb hexadecimal = *verb;
    hexadecimal.letter = 'x';
    hexadecimal.sharp = true;
    write_in_base(out, &hexadecimal, magnitude, false);
  } else if (is_any_of(verb, "vdboOxX")) {
    write_in_base(out, verb, magnitude, is_negative);
  } else if (is_any_of(verb, "cqU")) {
    write_character(out, verb, (uint64_t)value);
  } else {
    return false;
  }
  return true;
}

/* Floats. These write a finite magnitude. */

static void write_binary_float(Buffer *out, double value) {
  int exponent;
  frexp(value, &exponent);
  exponent = isnormal(value) ? exponent - 53 : -1074;
  buffer_format(out, "%.0fp%+d", ldexp(value, -exponent), exponent);
}

/* Go's exponent has at least two digits. */
static void write_hexadecimal_float(Buffer *out, const Verb *verb, double value) {
  int precision = verb->precision;
  // %#x pads to four places, but does not round to them.
  if (verb->sharp && verb->letter == 'x' && precision == NO_PRECISION &&
      strtod(text_format(out->heap, "%.4a", value).bytes, NULL) == value)
    precision = 4;
  if (verb->sharp) {
    buffer_format(out, verb->letter == 'x' ? "%#.*a" : "%#.*A", precision, value);
  } else {
    buffer_format(out, verb->letter == 'x' ? "%.*a" : "%.*A", precision, value);
  }
  char last = out->bytes[out->length - 1];
  if (is_digit(out->bytes[out->length - 2])) return;
  out->bytes[out->length - 1] = '0';
  buffer_add_byte(out, last);
}

/* %#g pads a number to six digits, but does not round it to them. */
static bool has_few_digits(Heap *heap, double value) {
  return strtod(text_format(heap, "%g", value).bytes, NULL) == value;
}

static void write_decimal_float(Buffer *out, const Verb *verb, double value) {
  size_t start = out->length;
  int precision = verb->precision;
  if (is_any_of(verb, "fF")) {
    buffer_format(out, verb->sharp ? "%#.*f" : "%.*f", precision, value);
  } else if (is_any_of(verb, "eE")) {
    buffer_format(out, verb->sharp ? "%#.*e" : "%.*e", precision, value);
  } else if (precision != NO_PRECISION || (verb->sharp && has_few_digits(out->heap, value))) {
    buffer_format(out, verb->sharp ? "%#.*g" : "%.*g", precision, value);
  } else {
    number_write_general(out, value, PRECISION_DOUBLE);
  }
  char *exponent = memchr(out->bytes + start, 'e', out->length - start);
  if (exponent && is_any_of(verb, "EG")) *exponent = 'E';
}

bool verb_write_float(Buffer *out, const Verb *verb, double value) {
  if (!is_any_of(verb, "vbeEfFgGxX")) return false;
  size_t start = out->length;
  size_t sign = write_sign(out, verb, signbit(value) && !isnan(value));
  if (!isfinite(value)) {
    buffer_add_string(out, isnan(value) ? "NaN" : sign ? "Inf" : "+Inf");
  } else if (verb->letter == 'b') {
    write_binary_float(out, fabs(value));
  } else if (is_any_of(verb, "xX")) {
    write_hexadecimal_float(out, verb, fabs(value));
  } else {
    write_decimal_float(out, verb, fabs(value));
  }
  pad(out, verb, start, verb->zero && isfinite(value), sign);
  return true;
}

/* Strings */

static Text truncated(const Verb *verb, Text text) {
  if (verb->precision == NO_PRECISION) return text;
  size_t end = 0;
  for (int i = 0; i < verb->precision && end < text.length; i++)
    utf8_next(text, &end);
  return text_slice(text, 0, end);
}

static bool can_backquote(Text text) {
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.bytes[i];
    if ((byte < ' ' && byte != '\t') || byte == '`' || byte == 0x7F) return false;
  }
  return utf8_valid_length(text) == text.length && !text_contains(text, TEXT(UTF8_BOM));
}

static void write_quoted(Buffer *out, const Verb *verb, Text text) {
  if (verb->sharp && can_backquote(text)) {
    buffer_format(out, "`%.*s`", TEXT_ARGS(text));
  } else {
    literal_quote(out, text, '"', verb->plus ? ESCAPE_ALL_BUT_ASCII : ESCAPE_UNPRINTABLE);
  }
}

static void write_hexadecimal_bytes(Buffer *out, const Verb *verb, Text text) {
  if (verb->precision != NO_PRECISION && (size_t)verb->precision < text.length)
    text.length = (size_t)verb->precision;
  for (size_t i = 0; i < text.length; i++) {
    if (verb->space && i > 0) buffer_add_byte(out, ' ');
    if (verb->sharp && (verb->space || i == 0)) buffer_format(out, "0%c", (char)verb->letter);
    buffer_format(out, verb->letter == 'x' ? "%02x" : "%02X", (unsigned char)text.bytes[i]);
  }
}

bool verb_write_string(Buffer *out, const Verb *verb, Text value) {
  size_t start = out->length;
  if (verb->letter == 'q' || verb->go_syntax) {
    write_quoted(out, verb, truncated(verb, value));
  } else if (verb->letter == 's' || verb->letter == 'v') {
    buffer_add(out, truncated(verb, value));
  } else if (is_any_of(verb, "xX")) {
    write_hexadecimal_bytes(out, verb, value);
  } else {
    return false;
  }
  pad(out, verb, start, verb->zero, 0);
  return true;
}
