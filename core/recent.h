/* What a template made a moment ago, to be used again. A fleet renders one template many times, and
 * most of what comes out repeats: its Applications then share those values, and take half the
 * memory. */
#ifndef CORE_RECENT_H
#define CORE_RECENT_H

#include "core/tree.h"

/* A string that has the text and origin of a rendered one, and may be in use already. */
Node *recent_string(Heap *heap, Node *rendered);

/* The documents in a template's output. `name` is that of their source. */
Node *recent_documents(Heap *heap, Text name, const Node *output);

#endif
