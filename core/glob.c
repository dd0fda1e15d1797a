#include "core/glob.h"

#include "core/utf8.h"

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
