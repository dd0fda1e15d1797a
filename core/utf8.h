/* UTF-8, decoded as Go decodes it: a byte that starts no valid character stands for U+FFFD. */
#ifndef CORE_UTF8_H
#define CORE_UTF8_H

#include "core/text.h"

#define UTF8_BOM "\xEF\xBB\xBF"

enum { UTF8_REPLACEMENT = 0xFFFD, UTF8_LONGEST = 4 };

static inline bool utf8_is_continuation(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The length of the valid character at `at`, which is stored in `character`; 0 if there is none. */
size_t utf8_decode(Text text, size_t at, uint32_t *character);

/* Returns the character at `*at`, which must be inside `text`, and moves past it. */
uint32_t utf8_next(Text text, size_t *at);

/* Returns the number of bytes written. Surrogates and values past Unicode become U+FFFD. */
size_t utf8_encode(uint32_t character, char bytes[UTF8_LONGEST]);

/* The length of the longest prefix that is ASCII. */
size_t utf8_ascii_length(Text text);

/* The length of the longest prefix that is valid UTF-8. */
size_t utf8_valid_length(Text text);

size_t utf8_count(Text text);

#endif
