/* Traces: the way from a value back to where it was typed, read from histories and source maps. */
#ifndef CORE_TRACE_H
#define CORE_TRACE_H

#include "core/buffer.h"
#include "core/tree.h"

/* A value at one place on its way, or a template line that passed it on. */
typedef struct Link {
  const Node *value; /* NULL for such a line */
  Position position;
  Text text;       /* what is written there; empty if that is not kept */
  Buffer inputs;   /* of Link *: what it was made from */
  Buffer replaced; /* of Link *: what it took the place of, the most recent first */
  bool is_cut;     /* there is more than a trace may hold */
  Origin site;     /* the template code that this link shows, if any */
} Link;

Link *trace_value(Heap *heap, const Node *value);

/* A link for a line of a template, with what the line has read as its input. */
Link *trace_site(Heap *heap, Origin site, const Node *input);

/* Why a collection has no entry. */
typedef struct Gap {
  const Node *key; /* NULL for an item of a list */
  Link *link;      /* a null that replaced the entry, or else a condition that skipped it */
  Text rest;       /* of a skipped line: what follows it in its block */
} Gap;

/* Of Gap, the latest first: what was removed from `holder`, or from a value printed as it. */
Buffer trace_removals(Heap *heap, const Node *holder);

/* Of Gap: the conditions that kept a template from writing into `holder` a line that starts
 * with `opening`, such as "replicas:". */
Buffer trace_skips(Heap *heap, const Node *holder, Text opening);

/* The same for such lines anywhere in a template's output, at any indentation. The key of each gap
 * is the text of the template up to the end of the line. */
Buffer trace_skipped_lines(Heap *heap, const Node *output, Text opening);

#endif
