#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned digit_value(char byte) {
  if (is_digit(byte)) return (unsigned)(byte - '0');
  return is_letter(byte) ? (unsigned)((byte | 0x20) - 'a') + 10 : UINT8_MAX;
}

static Text skip_sign(Text text) {
  return text.length && is_one_of(text.bytes[0], "+-") ? text_from(text, 1) : text;
}

static unsigned take_base(Text *digits) {
  if (digits->length < 2 || digits->bytes[0] != '0') return 10;
  char letter = digits->bytes[1];
  if (!is_one_of(letter, "xXoObB")) return 8;
  *digits = text_from(*digits, 2);
  return is_one_of(letter, "xX") ? 16 : is_one_of(letter, "oO") ? 8 : 2;
}

bool number_parse_magnitude(Text text, unsigned base, Magnitude *result) {
  Text digits = skip_sign(text);
  if (base == 0) base = take_base(&digits);
  if (digits.length == 0) return false;

  uint64_t value = 0;
  for (size_t i = 0; i < digits.length; i++) {
    unsigned digit = digit_value(digits.bytes[i]);
    if (digit >= base || value > (UINT64_MAX - digit) / base) return false;
    value = value * base + digit;
  }
  *result = (Magnitude){value, text.bytes[0] == '-'};
  return true;
}

bool number_parse_integer(Text text, unsigned base, int64_t *result) {
  Magnitude magnitude;
  if (!number_parse_magnitude(text, base, &magnitude)) return false;
  if (magnitude.value > (uint64_t)INT64_MAX + magnitude.negative) return false;
  *result = (int64_t)(magnitude.negative ? 0 - magnitude.value : magnitude.value);
  return true;
}

bool number_is_decimal(Text text) {
  text = skip_sign(text);
  size_t digits = text_take_span(&text, DIGITS).length;
  if (text_take(&text, ".")) digits += text_take_span(&text, DIGITS).length;
  if (digits == 0) return false;
  if (text.length == 0) return true;
  if (!is_one_of(text.bytes[0], "eE")) return false;
  text = skip_sign(text_from(text, 1));
  return text_take_span(&text, DIGITS).length && text.length == 0;
}

bool number_parse_decimal(Heap *heap, Text text, double *result) {
  if (!number_is_decimal(text)) return false;
  *result = strtod(text_copy(heap, text).bytes, NULL);
  return isfinite(*result);
}

void number_write_integer(Buffer *out, int64_t value) {
  char digits[20];
  size_t start = sizeof digits;
  uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  do {
    digits[--start] = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (value < 0) buffer_add_byte(out, '-');
  buffer_push(out, digits + start, sizeof digits - start);
}

/* A magnitude of d.ddd times ten to the `exponent`. */
typedef struct Digits {
  char bytes[32];
  int count, exponent;
} Digits;

static Digits shortest_digits(double value, Precision precision) {
  Digits digits = {0};
  char printed[32];
  value = fabs(value);
  // Every decimal of 15 digits survives a normal double, so a shorter one shows as final zeros.
  int decimals = precision == PRECISION_DOUBLE && isnormal(value) ? 14 : 0;
  for (; decimals < 17; decimals++) {
    (void)snprintf(printed, sizeof printed, "%.*e", decimals, value);
    double read = strtod(printed, NULL);
    if (precision == PRECISION_SINGLE ? (float)read == (float)value : read == value) break;
  }
  const char *at = printed;
  for (; *at != 'e'; at++) {
    if (is_digit(*at)) digits.bytes[digits.count++] = *at;
  }
  while (digits.count > 1 && digits.bytes[digits.count - 1] == '0')
    digits.bytes[--digits.count] = '\0';
  digits.exponent = (int)strtol(at + 1, NULL, 10);
  return digits;
}

static void write_positional(Buffer *out, const Digits *digits) {
  int whole = digits->exponent + 1;
  if (whole <= 0) {
    buffer_add_string(out, "0.");
    buffer_repeat(out, '0', (size_t)-whole);
    buffer_add_string(out, digits->bytes);
  } else if (whole >= digits->count) {
    buffer_add_string(out, digits->bytes);
    buffer_repeat(out, '0', (size_t)(whole - digits->count));
  } else {
    buffer_format(out, "%.*s.%s", whole, digits->bytes, digits->bytes + whole);
  }
}

static void write_scientific(Buffer *out, const Digits *digits, int exponent_width) {
  buffer_format(out, "%c%s%se%c%0*d", digits->bytes[0], digits->count > 1 ? "." : "",
                digits->bytes + 1, digits->exponent < 0 ? '-' : '+', exponent_width,
                abs(digits->exponent));
}

void number_write_general(Buffer *out, double value, Precision precision) {
  Digits digits = shortest_digits(value, precision);
  if (signbit(value)) buffer_add_byte(out, '-');
  if (digits.exponent < -4 || digits.exponent >= 6) {
    write_scientific(out, &digits, 2);
  } else {
    write_positional(out, &digits);
  }
}

void number_write_float(Buffer *out, double value) {
  Digits digits = shortest_digits(value, PRECISION_DOUBLE);
  if (signbit(value)) buffer_add_byte(out, '-');
  if (digits.exponent < -6 || digits.exponent >= 21) {
    write_scientific(out, &digits, 1);
  } else {
    write_positional(out, &digits);
  }
}

static bool is_spelt_as_integer(const Node *number) {
  if (number->style != STYLE_PLAIN) return false;
  Text digits = origin_text(number->origin);
  text_take(&digits, "-");
  return digits.length && digits.bytes[0] != '0' && text_span(digits, DIGITS) == digits.length;
}

void number_write(Buffer *out, const Node *number) {
  if (number->type == TYPE_INTEGER) {
    number_write_integer(out, number->integer);
  } else if (!isfinite(number->real)) {
    fail(out->heap, number, "NaN and infinity cannot be written, because JSON has neither");
  } else if (is_spelt_as_integer(number)) {
    buffer_add(out, origin_text(number->origin));
  } else {
    number_write_float(out, number->real);
  }
}
