/* Replacing a value while changing no more of its text than need be. */
#ifndef CORE_REPLACE_H
#define CORE_REPLACE_H

#include "core/tree.h"

/* Stores `value`, which nothing else holds, unless it equals what is there. A map or list that has
 * no text of its own takes over the old one's: the entries that both have keep their comments and
 * spelling, and in a map their order. */
void entry_replace(Heap *heap, Entry *entry, Node *value);

#endif
