/* Decides which item of one list has become which item of another. */
#ifndef CORE_DIFF_ITEMS_H
#define CORE_DIFF_ITEMS_H

#include "core/value_table.h"

typedef struct ItemSide {
  const Node *list;
  size_t *partners;  /* by position: one in the other list, or NO_VALUE */
  const Node **keys; /* by position: the name of the field that identifies the item, or NULL */
} ItemSide;

typedef struct Pairing {
  ItemSide before, after;
} Pairing;

/* Each of `fields`, best first, pairs the items that agree on it, where neither list has that value
 * twice. The items that no field identifies are paired by their order and their likeness, or in a
 * set by equality alone. */
Pairing pair_items(Heap *heap, const Node *before, const Node *after, const Node *fields,
                   bool is_set);

#endif
