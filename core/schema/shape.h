/* A shape is a schema with its keywords looked up once, so that checking a value looks up none. */
#ifndef CORE_SCHEMA_SHAPE_H
#define CORE_SCHEMA_SHAPE_H

#include "core/regex.h"
#include "core/schema/check.h"
#include "core/schema/formats.h"

typedef struct Shape Shape;

/* A schema inside another, and its shape once that is wanted. `schema` is NULL for none. */
typedef struct Link {
  const Node *schema;
  Shape *shape;
} Link;

/* The same for each value of a list or a map. */
typedef struct Links {
  const Node *schemas;
  Link *items;
  size_t count;
} Links;

#define TYPE_BIT(type) (1U << (type))

/* A keyword that is missing, or whose value has the wrong type, is NULL. */
struct Shape {
  const Node *schema;
  SchemaDialect dialect;
  unsigned types; /* of TYPE_BIT; 0 allows all */
  bool closed;    /* refuses the fields that it does not declare */
  bool combines;  /* has a keyword that applies another schema to the same value */
  bool has_dependencies;
  const Format *format;
  const Node *rule, *hint, *visit, *when, *gated;
  const Node *nullable, *default_value, *choices, *constant;

  const Node *minimum, *maximum, *exclusive_minimum, *exclusive_maximum, *multiple_of;
  const Node *min_length, *max_length, *pattern;

  Link items, additional_items, contains, unevaluated_items;
  Links prefix_items;
  const Node *min_items, *max_items, *min_contains, *max_contains;
  const Node *unique_items, *list_type, *list_keys;

  Links properties, pattern_properties, dependencies, dependent_schemas, dependent_required;
  Link additional_properties, property_names, unevaluated_properties;
  const Node *required, *min_properties, *max_properties, *at_most_one, *at_least_one;
  const Node *embedded;

  const Node *reference;
  Shape *target; /* of the reference, once that is wanted */
  Links refinements, all_of, any_of, one_of;
  Link negation, condition, consequence, alternative;
};

Shape *shape_root(Heap *heap, Checker *checker);

Shape *shape_new(Heap *heap, Checker *checker, const Shape *outer, const Node *schema);

/* The shape of one of `outer`'s links, which must have a schema. */
static inline Shape *shape_at(Heap *heap, Checker *checker, const Shape *outer, Link *link) {
  if (!link->shape) link->shape = shape_new(heap, checker, outer, link->schema);
  return link->shape;
}

/* Where the `$ref` of `shape` leads. */
Shape *shape_target(Heap *heap, Checker *checker, Shape *shape);

/* The shape that gives the type, past those that only refer to it. */
Shape *shape_typed(Heap *heap, Checker *checker, Shape *shape);

/* Whether a pattern of the schema matches. */
bool shape_pattern_matches(Heap *heap, Checker *checker, const Node *pattern, const Node *string);

/* The schema in `document` that a `$ref` names by a JSON pointer, an `$anchor` or an `$id`. */
const Node *reference_find(Heap *heap, const Node *document, Text reference);

#endif
