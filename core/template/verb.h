/* One verb of a format, applied to a scalar. Private to format.c. */
#ifndef CORE_TEMPLATE_VERB_H
#define CORE_TEMPLATE_VERB_H

#include "core/buffer.h"
#include "core/tree.h"

enum { NO_PRECISION = -1 };

typedef struct Verb {
  uint32_t letter;
  int width, precision;
  bool plus, minus, sharp, space, zero;
  bool names_fields; /* %+v */
  bool go_syntax;    /* %#v */
} Verb;

void verb_write_padded(Buffer *out, const Verb *verb, Text text);

/* These return false, and write nothing, if the verb does not apply to the type. */
bool verb_write_integer(Buffer *out, const Verb *verb, int64_t value, bool is_unsigned);
bool verb_write_float(Buffer *out, const Verb *verb, double value);
bool verb_write_string(Buffer *out, const Verb *verb, Text value);

#endif
