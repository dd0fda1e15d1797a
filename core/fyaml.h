/* A libfyaml event parser that keeps its errors instead of printing them.
 *
 * It is the strict JSON reader, and never sees YAML: version 0.7 drops some valid data without a
 * word, and on some invalid texts it hangs or frees memory twice. */
#ifndef CORE_FYAML_H
#define CORE_FYAML_H

#include <libfyaml.h>

#include "core/heap.h"

typedef struct Fyaml {
  Heap *heap;
  struct fy_diag *diagnostics;
  struct fy_parser *parser;
  struct fy_event *event;
  Cleanup cleanup;
} Fyaml;

/* `text` must outlive the parser. End with cleanup_run. */
void fyaml_open(Heap *heap, Fyaml *fyaml, Text text, enum fy_parse_cfg_flags flags);

/* Replaces `event` with the next one. Returns false at an error, and after the stream's end. */
bool fyaml_next(Fyaml *fyaml);

/* The first error, or NULL. */
const struct fy_diag_error *fyaml_error(const Fyaml *fyaml);

#endif
