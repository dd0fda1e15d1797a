/* The events of a text in the plain block layout that programs and charts write.
 *
 * libyaml spends over a hundred instructions on each byte, most of them on indentation, and CRDs
 * are megabytes of it. This finds the same events a line at a time. It judges nothing: any text
 * that is invalid, or that has anchors, tags, tabs, folded scalars or flow collections of
 * several lines, is left whole to libyaml. */
#ifndef CORE_YAML_OUTLINE_H
#define CORE_YAML_OUTLINE_H

#include <yaml.h>

#include "core/buffer.h"

typedef struct Outline {
  const char *text;
  Buffer steps, values;
  size_t next_step, next_value;
} Outline;

/* `text` ends with a NUL. Returns false if it is one for libyaml. */
bool outline_scan(Heap *heap, Text text, Outline *outline);

/* Replaces `event`, which starts out zeroed and must not be deleted. Only scalars and the starts of
 * documents have marks, and those count bytes. A scalar's value does not end with a NUL. */
void outline_next(Outline *outline, yaml_event_t *event);

#endif
