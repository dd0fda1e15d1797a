/* Strings as Go's YAML libraries write them. Private to yaml_marshal.c. */
#ifndef CORE_TEMPLATE_LIBRARY_YAML_SCALAR_H
#define CORE_TEMPLATE_LIBRARY_YAML_SCALAR_H

#include "core/buffer.h"

typedef struct Emitter {
  Buffer *out;
  size_t line_start; /* in `out` */
  bool is_pretty;    /* yaml.v3, which never folds and allows tabs in a literal block */
} Emitter;

/* Moves to `column`, on a new line unless this one is empty. */
void emit_line(Emitter *emitter, size_t column);

/* Whether `text` can be a key without a `?` before it. */
bool is_simple_key(Text text);

/* Any lines after the first start at `indent`. A simple key is never folded. */
void emit_string(Emitter *emitter, Text text, size_t indent, bool is_key);

#endif
