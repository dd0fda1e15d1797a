/* Copies of trees that are made only when a binding next enters, since until then nothing can have
 * edited them. Most recipes end with `emit`, and so never pay for a copy of their documents. */
#ifndef LUA_LATE_COPIES_H
#define LUA_LATE_COPIES_H

#include "core/tree.h"

typedef struct LateCopies {
  Node *trees; /* a list, or NULL */
  size_t made; /* how many of them, from the first on, are copies by now */
} LateCopies;

void late_copies_add(Heap *heap, LateCopies *copies, Node *tree);

void late_copies_make(Heap *heap, LateCopies *copies);

#endif
