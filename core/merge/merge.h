/* Merges and patches.
 *
 * Each edits `base`, so that what it leaves alone keeps its text, and returns the result: `base`
 * itself unless the whole of it was replaced. The result shares no collection with the patch. */
#ifndef CORE_MERGE_MERGE_H
#define CORE_MERGE_MERGE_H

#include "core/path.h"
#include "core/schema/schema.h"

/* How the items of the list at `path` are identified. */
typedef struct ListKey {
  Path path;
  const Node *ways; /* best first; each is a list of field names */
} ListKey;

typedef struct ListKeys {
  const ListKey *items;
  size_t count;
} ListKeys;

/* Reads a map from paths to ways, where a lone field name stands for a list of one. */
ListKeys list_keys_parse(Heap *heap, const Node *map);

typedef enum ListMode { LISTS_REPLACE, LISTS_APPEND, LISTS_UNION } ListMode;

typedef struct DeepOptions {
  bool keep_nulls; /* store a null of the overlay, rather than delete its key */
  ListMode lists;
  ListKeys keys;
} DeepOptions;

/* With zeroed options, this is RFC 7386. */
Node *merge_deep(Heap *heap, Node *base, const Node *overlay, const DeepOptions *options);

/* As kubectl patches, with the lists that `keys` or a CRD's schema identify merged too. */
Node *merge_strategic(Heap *heap, Node *base, const Node *patch, Schema schema, ListKeys keys);

/* The same as kustomize patches. NULL if the patch deletes the whole of `base`. A number that
 * replaces a quoted value becomes text, unless `keeps_types`. */
Node *merge_strategic_as_kustomize(Heap *heap, Node *base, const Node *patch, Schema schema,
                                   bool keeps_types);

/* RFC 6902. `as_kustomize` reads a missing key as null, counts negative positions from the end, and
 * ignores what precedes a pointer's first slash. */
Node *merge_json_patch(Heap *heap, Node *base, const Node *operations, bool as_kustomize);

#endif
