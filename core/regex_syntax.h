/* Rewrites a pattern in Go's syntax as one that means the same to PCRE2. Private to regex.c. */
#ifndef CORE_REGEX_SYNTAX_H
#define CORE_REGEX_SYNTAX_H

#include "core/buffer.h"
#include "core/tree.h"

typedef struct Translation {
  Text pattern;
  Node *names; /* a map from the name of a group to its number */
  uint32_t group_count;
} Translation;

/* Fails for what Go refuses, such as lookahead and backreferences. Leaves it to PCRE2 to find
 * unbalanced parentheses, reversed ranges and unknown Unicode classes. */
Translation regex_translate(Heap *heap, Text pattern);

#endif
