/* Values in YAML or JSON that a string holds: a source with a `host`. */
#ifndef CORE_EMBEDDED_H
#define CORE_EMBEDDED_H

#include "core/tree.h"

typedef struct Versions {
  const Node *now;    /* NULL if either text is no data, or `origin` starts no scalar */
  const Node *before; /* NULL if nothing was at that path */
} Versions;

/* The scalar at `origin`, and what is at the same path in `old`, a string that its host replaced.
 */
Versions embedded_versions(Heap *heap, Origin origin, const Node *old);

#endif
