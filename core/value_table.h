/* Numbers values from 0, equal ones alike, so that lists can be matched in linear time. */
#ifndef CORE_VALUE_TABLE_H
#define CORE_VALUE_TABLE_H

#include "core/tree.h"

#define NO_VALUE SIZE_MAX

typedef struct ValueTable {
  Heap *heap;
  struct ValueBucket *buckets;
  size_t mask;
  size_t count; /* of distinct values so far */
} ValueTable;

/* At most `most` distinct values may be added. They must not change afterwards. */
ValueTable value_table_new(Heap *heap, size_t most);

/* The number of `value`, which is `count` - 1 if it is new. */
size_t value_table_add(ValueTable *table, const Node *value);

/* The number of `value`, or NO_VALUE. */
size_t value_table_find(const ValueTable *table, const Node *value);

#endif
