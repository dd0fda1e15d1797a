/* Aligns two sequences of numbers: the lines of two texts, or the items of two lists. */
#ifndef CORE_DIFF_SEQUENCE_H
#define CORE_DIFF_SEQUENCE_H

#include "core/value_table.h"

typedef struct Sequence {
  const size_t *numbers;
  size_t count;
} Sequence;

/* The numbers that `table` gives the items of `list`. */
Sequence sequence_of(ValueTable *table, const Node *list);

/* For each element of `before`, the position of its equal in `after`, or NO_VALUE. The positions
 * rise. Numbers are below `distinct`. To keep the time near linear, fewer elements may be matched
 * than could be. */
size_t *sequence_align(Heap *heap, Sequence before, Sequence after, size_t distinct);

/* An array of `count` times NO_VALUE. */
size_t *positions_new(Heap *heap, size_t count);

#endif
