#define _GNU_SOURCE /* memmem */
#include "core/text.h"

enum { LONGEST_SHORT_NEEDLE = 16 };

int text_compare(Text a, Text b) {
  size_t shared = a.length < b.length ? a.length : b.length;
  int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* memchr is vectorised and memmem is not, but only memmem stays linear for any needle. */
static size_t find_short(Text text, Text needle, size_t start) {
  const char *end = text.bytes + text.length - needle.length + 1;
  const char *at = text.bytes + start;
  for (; (at = memchr(at, needle.bytes[0], (size_t)(end - at))); at++) {
    if (memcmp(at, needle.bytes, needle.length) == 0) return (size_t)(at - text.bytes);
  }
  return TEXT_NOT_FOUND;
}

size_t text_find(Text text, Text needle, size_t start) {
  if (start > text.length || needle.length > text.length - start) return TEXT_NOT_FOUND;
  if (needle.length == 0) return start;
  if (needle.length <= LONGEST_SHORT_NEEDLE) return find_short(text, needle, start);
  const char *found = memmem(text.bytes + start, text.length - start, needle.bytes, needle.length);
  return found ? (size_t)(found - text.bytes) : TEXT_NOT_FOUND;
}

size_t text_span(Text text, const char *set) {
  size_t count = 0;
  while (count < text.length && is_one_of(text.bytes[count], set))
    count++;
  return count;
}

Text text_trim(Text text, const char *set) {
  text = text_from(text, text_span(text, set));
  while (text.length && is_one_of(text.bytes[text.length - 1], set))
    text.length--;
  return text;
}

/* FNV-1a, folded so that tables can use the low bits. */
uint64_t text_hash(Text text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < text.length; i++)
    hash = (hash ^ (unsigned char)text.bytes[i]) * 0x100000001b3U;
  return hash ^ (hash >> 32);
}
