/* Strict JSON, to and from trees. */
#ifndef CORE_JSON_JSON_H
#define CORE_JSON_JSON_H

#include "core/buffer.h"
#include "core/tree.h"

/* Returns the source's stream: a list of the values in it, of which there may be none or many.
 * Marks the source as JSON. Bytes that are not UTF-8 become U+FFFD, with a warning. */
Node *json_read(Heap *heap, Source *source);

typedef struct JsonStyle {
  Text indent;       /* one level; empty for a single line */
  Text margin;       /* the line break, with the indentation that the value starts at */
  bool spaced;       /* on a single line, a space follows each colon and comma */
  bool sort_keys;    /* by byte, as Go does */
  bool escape_html;  /* <, > and &, as Go does unless told not to */
  bool escape_as_go; /* U+2028, U+2029 and the U+FFFD of an invalid byte */
  bool quiet;        /* do not warn of bytes that are not UTF-8 */
} JsonStyle;

void json_write(Buffer *out, const Node *value, JsonStyle style);

/* A value on one line and cut short, for a message. */
const char *json_excerpt(Heap *heap, const Node *value);

#endif
