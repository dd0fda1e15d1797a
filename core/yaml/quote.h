/* The ways to spell a string in YAML, and which of them can hold a given one. */
#ifndef CORE_YAML_QUOTE_H
#define CORE_YAML_QUOTE_H

#include "core/buffer.h"

typedef struct Content {
  bool binary;    /* not UTF-8 */
  bool escaped;   /* has a character that only double quotes can hold */
  bool multiline; /* has a line feed */
} Content;

Content examine_content(Text text);

/* Whether YAML's syntax allows printable, single-line `text` without quotes. */
bool fits_plain(Text text, bool in_flow);

void write_single_quoted(Buffer *out, Text text);

/* On one line, however long. `text` is UTF-8. */
void write_double_quoted(Buffer *out, Text text);

#endif
