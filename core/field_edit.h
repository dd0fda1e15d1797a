/* What transforms do to the fields that a search has found. Each new value has the origin of the
 * one that it is made from. */
#ifndef CORE_FIELD_EDIT_H
#define CORE_FIELD_EDIT_H

#include "core/field_spec.h"

typedef enum FieldEdit {
  EDIT_SET,
  EDIT_FILL,   /* sets what is missing, null or "" */
  EDIT_RETYPE, /* sets, as text where the old value has quotes */
  EDIT_PREFIX,
  EDIT_SUFFIX,
} FieldEdit;

/* `value` is a scalar. Fails if the field holds a map or a list. */
void field_edit(Heap *heap, Field field, FieldEdit edit, Node *value);

/* The map that a field holds, or NULL for a null. Fails on anything else, as unfit for `values`. */
Node *field_map(Heap *heap, Field field, const Node *values);

/* Copies labels or annotations into a map. A null removes its key. */
void map_stamp(Heap *heap, Node *map, const Node *values);

#endif
