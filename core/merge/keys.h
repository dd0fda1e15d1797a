/* Finds the base item that a patch item means, by the ways of a ListKey. */
#ifndef CORE_MERGE_KEYS_H
#define CORE_MERGE_KEYS_H

#include "core/merge/merge.h"
#include "core/value_table.h"

/* The ways for the list at `trail`, or NULL. Warns if one of the paths misses it by a letter. */
const Node *list_keys_find(Heap *heap, ListKeys keys, const Trail *trail);

/* The ways that a CRD's x-kubernetes-list-map-keys amount to. */
const Node *way_of_fields(Heap *heap, const Node *fields);

/* For each item of `patch`, the position of the item of `base` that it means, or NO_VALUE.
 * Fails, naming them, if it could mean several. */
const size_t *match_items(Heap *heap, const Node *base, const Node *patch, const Node *ways);

/* Appends the items of `more` that `list` does not have yet. */
void list_unite(Heap *heap, Node *list, const Node *more);

#endif
