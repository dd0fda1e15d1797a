/* The paths of kustomize's field specs: `spec/containers[]/env/value`.
 *
 * Slashes part the keys, and `\/` is a slash within one. A list on the way stands for each of its
 * items. A key that ends in `[]` is never created, and a null under it becomes an empty list. */
#ifndef CORE_FIELD_SPEC_H
#define CORE_FIELD_SPEC_H

#include "core/tree.h"

typedef enum FieldCreation {
  CREATE_NOTHING,
  CREATE_HOLDER, /* the maps on the way; the last key is found even if it is missing */
  CREATE_MAP,    /* those, and a map under the last key */
} FieldCreation;

typedef struct Field {
  Node *holder;
  Text key;
} Field;

typedef struct Fields {
  const Field *items;
  size_t count;
} Fields;

/* What is created gets `origin`. Fails if a scalar is in the way. */
Fields field_spec_find(Heap *heap, Node *root, Text path, FieldCreation creation, Origin origin);

#endif
