/* Seeded random YAML: texts in every layout that people write, and edits to their trees. */
#ifndef T_CORE_YAML_RANDOM_H
#define T_CORE_YAML_RANDOM_H

#include "core/buffer.h"
#include "core/tree.h"

typedef struct Random {
  Heap *heap;
  uint64_t state;
} Random;

/* A number from 0 to `bound` - 1. */
size_t random_below(Random *random, size_t bound);

/* A stream of documents whose roots are mostly maps. Nearly all are valid. */
Text random_yaml(Random *random);

/* Sets, inserts, deletes, moves or reorders something in `root`, perhaps with parts of `donor`. */
void random_edit(Random *random, Node *root, const Node *donor);

#endif
