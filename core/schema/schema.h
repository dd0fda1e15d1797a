/* Schemas are trees in OpenAPI's vocabulary, whether they come from a CRD or the built-in table. */
#ifndef CORE_SCHEMA_SCHEMA_H
#define CORE_SCHEMA_SCHEMA_H

#include "core/tree.h"

/* Named definitions, which a `$ref` refers to. A heap object. */
typedef struct Catalog Catalog;

/* `table` is YAML with one `name: {...}` to a line, sorted by name. Each is parsed when it is first
 * wanted, since a run needs few of them. It must outlive the catalog. */
Catalog *catalog_new(Heap *heap, Text table);

/* NULL if there is none of that name. The definition is shared, and must not be changed. */
Node *catalog_find(Heap *heap, Catalog *catalog, Text name);

/* With a NULL `node`, nothing is known; every function below accepts that. */
typedef struct Schema {
  Catalog *catalog;
  const Node *node;
} Schema;

/* A keyword of the schema, or else of the one that it refers to. */
const Node *schema_keyword(Heap *heap, Schema schema, const char *keyword);

/* The schema of a map's value: its property, or else `additionalProperties`. */
Schema schema_field(Heap *heap, Schema schema, Text key);

Schema schema_items(Heap *heap, Schema schema);

bool has_undecided(Heap *heap, const Node *node);

/* Makes each undecided {} in `node` a list where the schema wants one. */
void schema_settle(Heap *heap, Schema schema, Node *node);

#endif
