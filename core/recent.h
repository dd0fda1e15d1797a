/* What a template made a moment ago, to be used again. A fleet renders one template many times, and
 * most of what comes out repeats: its Applications then share those values, and take half the
 * memory. */
#ifndef CORE_RECENT_H
#define CORE_RECENT_H

#include "core/tree.h"

/* The same as string_new, but the string may be in use already. */
Node *recent_string(Heap *heap, Origin origin, Text text);

/* The documents in a template's output, which must not be changed. `name` is their source's. */
const Node *recent_documents(Heap *heap, Text name, const Node *output);

#endif
