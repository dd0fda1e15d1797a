/* The differences between two trees, where list items are known by their positions. */
#ifndef CORE_DIFF_POSITIONAL_H
#define CORE_DIFF_POSITIONAL_H

#include "core/tree.h"

typedef struct Change {
  Text path;
  const Node *before, *after; /* NULL on the side that lacks it */
} Change;

typedef struct Changes {
  const Change *items;
  size_t count;
} Changes;

/* Compares maps by key and lists by position, in the order of `before` and then of `after`. */
Changes tree_diff(Heap *heap, const Node *before, const Node *after);

#endif
