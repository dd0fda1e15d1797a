/* Checks values against schemas: JSON Schema, the schemas of CRDs, and Kubernetes' own types. */
#ifndef CORE_SCHEMA_CHECK_H
#define CORE_SCHEMA_CHECK_H

#include "core/schema/schema.h"

typedef enum SchemaDialect {
  /* JSON Schema, drafts 4 to 2020-12. `format` is a comment. */
  SCHEMA_JSON,
  /* A CRD's: an object refuses the fields it does not declare, and a null field is absent. */
  SCHEMA_CUSTOM,
  /* The same for a Go type, where null, "" and [] also cannot be told from absence. */
  SCHEMA_BUILT_IN,
} SchemaDialect;

/* Besides the usual keywords, a schema in Kubernetes' dialects may have these:
 *
 *     x-rule          what its findings, and those of the schemas in it, are called
 *     x-hint          what to do about its findings
 *     x-at-most-one   fields that exclude each other
 *     x-at-least-one  fields of which one is needed
 *     x-visit         a label, under which the value is returned among the visits
 *     x-when          paths like a.b.c, through lists too; a visit needs a value at one of them
 *     x-gated         true for a field that the server drops unless a feature gate is on
 *     x-built-in      true for a Go type inside a custom resource */
typedef struct CheckerOptions {
  SchemaDialect dialect;
  Catalog *catalog;        /* where a `$ref` without a `#` leads */
  const Node *document;    /* where one with a `#` leads; NULL for the schema itself */
  const Node *refinements; /* by `$ref`: a list of more schemas that apply there; may be NULL */
} CheckerOptions;

/* A heap object that prepares each part of a schema when a value first reaches it. The trees that
 * it is given must not change afterwards. */
typedef struct Checker Checker;

Checker *checker_new(Heap *heap, const Node *schema, CheckerOptions options);

typedef struct Finding {
  const char *rule; /* an x-rule, or "type", "unknown-field", "required" or "value" */
  Text path;
  Text message;
  const Node *node; /* the value or key at fault, or the map that lacks a field */
} Finding;

/* A value for rules that a schema cannot state. It is as the API server decodes it: without
 * null or empty string fields, and with no null item or map value. */
typedef struct Visit {
  const Node *label;
  const Node *value;
  Text path;
  bool is_partial; /* some parts had the wrong type, and null stands in their place */
} Visit;

typedef struct Verdict {
  const Finding *findings;
  size_t finding_count;
  const Visit *visits;
  size_t visit_count;
} Verdict;

/* With `conceal`, no message quotes a value from outside `metadata`. Fails only for a fault in the
 * schema, such as a `$ref` that leads nowhere. */
Verdict checker_run(Heap *heap, Checker *checker, const Node *value, bool conceal);

#endif
