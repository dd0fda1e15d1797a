/* libyaml's events, with byte offsets for its marks and our messages for its errors. */
#ifndef CORE_YAML_EVENTS_H
#define CORE_YAML_EVENTS_H

#include <yaml.h>

#include "core/yaml/outline.h"

typedef struct Events {
  Heap *heap;
  const Source *source;
  Text text;    /* what libyaml reads: the source's text, with the same offsets */
  size_t start; /* after the byte order mark */
  yaml_parser_t parser;
  Outline outline; /* stands in for the parser where it can */
  bool is_outlined;
  yaml_event_t event;
  size_t document;          /* where the current document starts */
  size_t character, offset; /* the last mark converted, as the next one is usually near */
  size_t ascii_end;         /* up to here from `offset`, each character is one byte */
  Cleanup cleanup;
} Events;

/* End with cleanup_run. */
void events_open(Heap *heap, Events *events, const Source *source);

/* Replaces `event` with the next one, and returns its type. Fails at a syntax error. */
yaml_event_type_t events_next(Events *events);

size_t events_offset(Events *events, yaml_mark_t mark);

/* Fails with advice if the line of `offset` holds a template action that was left unquoted. */
void events_check_for_template(const Events *events, size_t offset);

#endif
