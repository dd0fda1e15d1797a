/* Finds what the events of a YAML or JSON parser leave out: indicators, comments and line ends.
 *
 * Each function takes a whole source text, which ends with a NUL, and an offset into it. */
#ifndef CORE_SCAN_H
#define CORE_SCAN_H

#include "core/text.h"

/* The length of the line break at `at`, or 0. YAML 1.1 counts U+0085, U+2028 and U+2029 too. */
static inline size_t break_length(Text text, size_t at) {
  const unsigned char *bytes = (const unsigned char *)text.bytes + at;
  if (bytes[0] == '\n') return 1;
  if (bytes[0] == '\r') return bytes[1] == '\n' ? 2 : 1;
  if (bytes[0] == 0xC2) return bytes[1] == 0x85 ? 2 : 0;
  return bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] | 1) == 0xA9 ? 3 : 0;
}

static inline bool is_line_end(Text text, size_t at) {
  return at >= text.length || break_length(text, at);
}

static inline bool is_blank(char byte) {
  return byte == ' ' || byte == '\t';
}

static inline size_t skip_spaces(Text text, size_t at) {
  while (at + 8 <= text.length && memcmp(text.bytes + at, "        ", 8) == 0)
    at += 8;
  while (text.bytes[at] == ' ')
    at++;
  return at;
}

static inline size_t skip_blanks(Text text, size_t at) {
  at = skip_spaces(text, at);
  while (is_blank(text.bytes[at]))
    at++;
  return at;
}

size_t skip_blanks_backward(Text text, size_t at);

/* Whether `at` follows a byte order mark, or a line break that is not ASCII. */
bool follows_wide_break(Text text, size_t at);

/* Whether `at` follows a line break, a byte order mark or nothing. */
static inline bool is_line_start(Text text, size_t at) {
  if (at == 0 || text.bytes[at - 1] == '\n' || text.bytes[at - 1] == '\r') return true;
  return (unsigned char)text.bytes[at - 1] >= 0x80 && follows_wide_break(text, at);
}

size_t line_start(Text text, size_t at);

/* The next line break, or the end of the text. */
size_t line_end(Text text, size_t at);

static inline size_t next_line(Text text, size_t at) {
  at = line_end(text, at);
  return at + break_length(text, at);
}

size_t skip_byte_order_mark(Text text, size_t at);

/* Skips blanks, line breaks and comments. */
size_t skip_any_trivia(Text text, size_t at);

/* The same, without a call where the next token is no more than a space away. */
static inline size_t skip_trivia(Text text, size_t at) {
  at += text.bytes[at] == ' ';
  return text.bytes[at] > '#' && text.bytes[at] <= '~' ? at : skip_any_trivia(text, at);
}

/* The indentation of `at` if it is the first token of its line, else `inherited`. */
int32_t flow_column(Text text, size_t at, int32_t inherited);

/* The name in the anchor or alias whose `&` or `*` is at `at`. */
Text anchor_name(Text text, size_t at);

/* The tag whose first `!` is at `at`. */
Text tag_text(Text text, size_t at, bool in_flow);

typedef struct BlockScalar {
  size_t indicators_end; /* after `|+2` */
  size_t body;           /* the line after the header */
  int indent;            /* of the content; 0 if there is none to tell by */
  bool has_digit;        /* the header states the indentation, relative to the parent */
  bool keeps;            /* `+`: blank lines at the end are content */
} BlockScalar;

/* Measures the `|` or `>` scalar from `start` to `end`, whose key or dash is at `parent_column`. */
BlockScalar block_scalar_at(Text text, size_t start, size_t end, int parent_column);

#endif
