/* Go's spellings of strings, characters and numbers, which templates and conversions share. */
#ifndef CORE_TEMPLATE_LITERAL_H
#define CORE_TEMPLATE_LITERAL_H

#include "core/buffer.h"
#include "core/tree.h"

/* The value of the token at `origin`. These fail if it is malformed. */
Node *literal_string(Heap *heap, Origin origin);
Node *literal_character(Heap *heap, Origin origin);
Node *literal_number(Heap *heap, Origin origin);

/* Like strconv.ParseInt with base 0: takes prefixes, and underscores between digits. */
bool literal_parse_integer(Heap *heap, Text text, int64_t *result);

/* Like strconv.ParseFloat: also takes hexadecimal floats, "inf" and "nan". */
bool literal_parse_float(Heap *heap, Text text, double *result);

typedef enum Escaping { ESCAPE_UNPRINTABLE, ESCAPE_ALL_BUT_ASCII } Escaping;

/* Like strconv.Quote, between `quote` marks. */
void literal_quote(Buffer *out, Text text, char quote, Escaping escaping);

#endif
