/* The differences between two trees as a reviewer sees them: list items are known by their keys. */
#ifndef CORE_DIFF_KEYED_H
#define CORE_DIFF_KEYED_H

#include "core/merge/merge.h"

typedef struct Difference {
  Text path;                    /* names items by key: containers[name=app].image */
  Text before_path, after_path; /* the same by position, on each side that has a value */
  const Node *before, *after;   /* NULL on the side that lacks it */
  bool is_order;     /* a list's items have changed places; the values are lists of their names */
  bool is_unordered; /* and its schema calls that list a map or a set */
} Difference;

typedef struct Differences {
  const Difference *items;
  size_t count;
} Differences;

/* Items are identified by the fields that `keys` or the schema give, and then by `name`. There is
 * no difference exactly when tree_equal holds. */
Differences diff_keyed(Heap *heap, const Node *before, const Node *after, Schema schema,
                       ListKeys keys);

#endif
