/* Field specs, which say where a transform works: `spec/containers[]/env/value`.
 *
 * The syntax is kustomize's. Slashes part the keys, and `\/` is a slash within one. A list on the
 * way stands for each of its items. A key that ends in `[]` is never created, and a null under it
 * becomes an empty list.
 *
 * A lenient search is for documents of any shape. It passes over a scalar in its way, and over
 * anything but a list under a `[]`. In it, a step of one star is any key, and one of two is any
 * number of keys. */
#ifndef CORE_FIELD_SPEC_H
#define CORE_FIELD_SPEC_H

#include "core/tree.h"

typedef struct FieldSpec {
  Text path;
  bool creates;
} FieldSpec;

/* Some specs, parsed once for any number of documents. */
typedef struct FieldSearch FieldSearch;

FieldSearch *field_search_new(Heap *heap, const FieldSpec *specs, size_t count, bool is_lenient);

/* What the specs that create may add. */
typedef enum FieldCreation {
  CREATE_NOTHING,
  CREATE_HOLDER, /* the maps on the way; the last key is found even if it is missing */
  CREATE_MAP,    /* those, and a map under the last key */
} FieldCreation;

typedef struct Field {
  Node *holder;
  Text key;
  size_t spec; /* the position of the one that found it */
} Field;

typedef struct Fields {
  const Field *items;
  size_t count;
} Fields;

/* In the order of the specs. What is created gets `origin`. */
Fields field_search_run(Heap *heap, const FieldSearch *search, Node *root, FieldCreation creation,
                        Origin origin);

#endif
