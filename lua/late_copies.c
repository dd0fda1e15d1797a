#include "lua/late_copies.h"

void late_copies_add(Heap *heap, LateCopies *copies, Node *tree) {
  if (!copies->trees) copies->trees = list_new(heap, NO_ORIGIN);
  list_append(heap, copies->trees, tree);
}

static void copy_value(Heap *heap, void *context) {
  Entry *entry = context;
  entry->value = tree_copy(heap, entry->value);
}

/* A tree that nests too deeply stays as it is, for the writer to refuse: that is not the fault of
 * the binding which happens to come next. */
void late_copies_make(Heap *heap, LateCopies *copies) {
  for (; copies->trees && copies->made < copies->trees->count; copies->made++)
    (void)attempt(heap, copy_value, tree_entry(copies->trees, copies->made));
}
