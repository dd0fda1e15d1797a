#define _GNU_SOURCE /* memmem */
#include "core/text.h"

#include <ctype.h>

#include "core/utf8.h"

enum { LONGEST_NEAR_MISS = 255, LONGEST_SHORT_NEEDLE = 16 };

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

int text_compare(Text a, Text b) {
  size_t shared = smaller(a.length, b.length);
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

/* FNV-1a, folded so that tables can use the low bits. */
uint64_t text_hash(Text text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < text.length; i++)
    hash = (hash ^ (unsigned char)text.bytes[i]) * 0x100000001b3U;
  return hash ^ (hash >> 32);
}

static uint32_t next_pattern_character(Text pattern, size_t *at) {
  if (pattern.bytes[*at] == '\\' && *at + 1 < pattern.length) ++*at;
  return utf8_next(pattern, at);
}

/* `at` is just inside the bracket. A class that is never closed matches nothing. */
static bool matches_class(uint32_t character, Text pattern, size_t *at) {
  bool negated = *at < pattern.length && is_one_of(pattern.bytes[*at], "!^");
  bool found = false;
  *at += negated;
  while (*at < pattern.length && pattern.bytes[*at] != ']') {
    uint32_t low = next_pattern_character(pattern, at);
    uint32_t high = low;
    if (*at + 1 < pattern.length && pattern.bytes[*at] == '-' && pattern.bytes[*at + 1] != ']') {
      ++*at;
      high = next_pattern_character(pattern, at);
    }
    found = found || (low <= character && character <= high);
  }
  return (*at)++ < pattern.length && found != negated;
}

static bool matches_one(uint32_t character, Text pattern, size_t *at) {
  char symbol = pattern.bytes[*at];
  if (symbol != '?' && symbol != '[') return next_pattern_character(pattern, at) == character;
  ++*at;
  return symbol == '?' || matches_class(character, pattern, at);
}

/* Only the latest star is ever retried, so no pattern takes exponential time. */
bool text_matches_glob(Text text, Text pattern) {
  size_t at = 0;
  size_t step = 0;
  size_t retry_at = 0;
  size_t retry_step = TEXT_NOT_FOUND;
  while (at < text.length) {
    if (step < pattern.length && pattern.bytes[step] == '*') {
      retry_step = ++step;
      retry_at = at;
    } else if (step >= pattern.length || !matches_one(utf8_next(text, &at), pattern, &step)) {
      if (retry_step == TEXT_NOT_FOUND) return false;
      utf8_next(text, &retry_at);
      at = retry_at;
      step = retry_step;
    }
  }
  return step + text_span(text_from(pattern, step), "*") == pattern.length;
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two words, ignoring case. Swapping two neighbours counts as one. */
static size_t edit_distance(Text a, Text b) {
  size_t rows[3][LONGEST_NEAR_MISS + 1];
  for (size_t j = 0; j <= b.length; j++)
    rows[0][j] = j;
  for (size_t i = 1; i <= a.length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.length; j++) {
      size_t change = above[j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
      row[j] = smaller(change, smaller(above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
          same_letter(a.bytes[i - 2], b.bytes[j - 1]))
        row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
    }
  }
  return rows[a.length % 3][b.length];
}

void near_miss_offer(NearMiss *miss, Text candidate) {
  Text word = miss->word;
  if (word.length > LONGEST_NEAR_MISS || candidate.length > LONGEST_NEAR_MISS) return;
  size_t allowed = word.length == 2 ? 1 : smaller(word.length / 3, 3);
  if (word.length > candidate.length + allowed || candidate.length > word.length + allowed) return;

  size_t distance = edit_distance(word, candidate);
  if (distance > allowed || (miss->best.bytes && distance >= miss->distance)) return;
  miss->best = candidate;
  miss->distance = distance;
}
