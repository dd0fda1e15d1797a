/* What Argo CD's Go code does to data on its way from an ApplicationSet to an Application. */
#ifndef CORE_ARGO_ARGO_H
#define CORE_ARGO_ARGO_H

#include "core/tree.h"

/* `structs` maps a name to the struct's fields, in order, and each field to its type:
 *
 *     string, boolean, integer, integer-or-string, any, the name of a struct
 *     list TYPE, map TYPE
 *     pointer TYPE     kept even if it is empty or zero, which other fields are not
 *     required TYPE    written even if it is missing */
typedef struct Decoding {
  const Node *structs;
  bool ignores_case; /* of field names, as encoding/json does and Kubernetes' decoder does not */
  bool uses_up;      /* the value's maps and lists may become those of the result */
} Decoding;

/* What is left of `value` after Go has read it into `type` and written it again: a new tree with
 * the same origins. Warns of each field that this drops, and fails on a value of the wrong type. */
Node *argo_decode(Heap *heap, const Decoding *decoding, Text type, const Node *value);

/* A copy as rendering leaves it, templates aside: maps lose their nulls, and integers have been
 * doubles. */
Node *argo_as_rendered(Heap *heap, const Node *value);

typedef enum Reach { REACH_TOP_LEVEL, REACH_LEAVES } Reach;

/* A map of strings, as %v prints each value. Leaves are named like `a.b.0`. */
Node *argo_flatten(Heap *heap, const Node *map, Reach reach);

/* The parameters of a matrix with Go templates: a new map, merged deeply, in which `first` wins. */
Node *argo_combine(Heap *heap, const Node *first, const Node *second);

/* A map or a list that both an Application and its patch have. */
typedef struct Overlap {
  Text path;
  const Node *base, *patch;
} Overlap;

typedef struct Overlaps {
  const Overlap *items;
  size_t count;
} Overlaps;

/* Follows the maps that the patch would merge, up to lists and to maps under the key `opaque`. */
Overlaps argo_overlaps(Heap *heap, const Node *base, const Node *patch, Text opaque);

#endif
