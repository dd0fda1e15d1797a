/* Borrowed runs of bytes. A Text owns nothing, may hold NUL bytes and need not end with one. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Text {
  const char *bytes;
  size_t length;
} Text;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The Text of a string literal. */
#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})

/* The two arguments that "%.*s" takes. */
#define TEXT_ARGS(text) (int)(text).length, (text).bytes

#define TEXT_NOT_FOUND SIZE_MAX

#define DIGITS "0123456789"

static inline Text text_of(const char *string) {
  return (Text){string, strlen(string)};
}

static inline Text text_slice(Text text, size_t start, size_t end) {
  return (Text){text.bytes + start, end - start};
}

static inline Text text_from(Text text, size_t start) {
  return text_slice(text, start, text.length);
}

static inline bool text_equal(Text a, Text b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
  return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, Text prefix) {
  return text.length >= prefix.length && text_equal(text_slice(text, 0, prefix.length), prefix);
}

static inline bool text_ends_with(Text text, Text suffix) {
  return text.length >= suffix.length &&
         text_equal(text_from(text, text.length - suffix.length), suffix);
}

static inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* Unlike strchr, never matches NUL. */
static inline bool is_one_of(char byte, const char *set) {
  return byte != '\0' && strchr(set, byte) != NULL;
}

/* Orders by byte, like strcmp. */
int text_compare(Text a, Text b);

/* The offset of the first `needle` at or after `start`, or TEXT_NOT_FOUND. */
size_t text_find(Text text, Text needle, size_t start);

static inline bool text_contains(Text text, Text needle) {
  return text_find(text, needle, 0) != TEXT_NOT_FOUND;
}

/* The number of leading bytes that are in `set`. */
size_t text_span(Text text, const char *set);

/* `text` without the bytes of `set` at either end. */
Text text_trim(Text text, const char *set);

/* These two take something off the start of `*rest`. */

static inline bool text_take(Text *rest, const char *prefix) {
  bool found = text_starts_with(*rest, text_of(prefix));
  if (found) *rest = text_from(*rest, strlen(prefix));
  return found;
}

static inline Text text_take_span(Text *rest, const char *set) {
  Text taken = text_slice(*rest, 0, text_span(*rest, set));
  *rest = text_from(*rest, taken.length);
  return taken;
}

/* Must not change: the fixed entropy that users' snapshots hold is made from it. */
uint64_t text_hash(Text text);

/* Where a search starts among `mask` + 1 buckets. Their address differs from run to run, so no file
 * can be written to crowd its keys into a few of them. */
static inline size_t first_bucket(uint64_t hash, const void *buckets, size_t mask) {
  return (size_t)((hash ^ (uintptr_t)buckets) * 0x9E3779B97F4A7C15U >> 32) & mask;
}

#endif
