/* The grammars of Kubernetes' names, addresses and quantities, as a schema's `format`. */
#ifndef CORE_SCHEMA_FORMATS_H
#define CORE_SCHEMA_FORMATS_H

#include "core/heap.h"

typedef struct Format {
  const char *name;
  const char *phrase; /* completes "expected ..." */
  /* NULL for a good string; otherwise what is wrong, which may be "" and never quotes it. */
  const char *(*problem)(Heap *heap, Text text);
  double magnitude; /* the largest that a number may be; 0 for any */
  bool in_custom_resources;
} Format;

/* NULL if there is none of that name. */
const Format *format_find(Text name);

/* Reads a quantity such as 250m, 1.5Gi or 1e3. Returns false for other text. */
bool quantity_parse(Heap *heap, Text text, double *result);

#endif
