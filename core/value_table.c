#include "core/value_table.h"

typedef struct ValueBucket {
  const Node *value;
  uint64_t hash;
  size_t number;
} ValueBucket;

ValueTable value_table_new(Heap *heap, size_t most) {
  size_t size = 4;
  while (size < 2 * most)
    size *= 2;
  return (ValueTable){heap, heap_array(heap, size, sizeof(ValueBucket)), size - 1, 0};
}

static ValueBucket *find_bucket(const ValueTable *table, const Node *value, uint64_t hash) {
  size_t position = first_bucket(hash, table->buckets, table->mask);
  for (;; position = (position + 1) & table->mask) {
    ValueBucket *bucket = &table->buckets[position];
    if (!bucket->value || (bucket->hash == hash && tree_equal(table->heap, bucket->value, value)))
      return bucket;
  }
}

size_t value_table_add(ValueTable *table, const Node *value) {
  uint64_t hash = tree_hash(table->heap, value);
  ValueBucket *bucket = find_bucket(table, value, hash);
  if (!bucket->value) *bucket = (ValueBucket){value, hash, table->count++};
  return bucket->number;
}

size_t value_table_find(const ValueTable *table, const Node *value) {
  const ValueBucket *bucket = find_bucket(table, value, tree_hash(table->heap, value));
  return bucket->value ? bucket->number : NO_VALUE;
}
