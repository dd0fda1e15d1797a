/* What the parts of the checker share. */
#ifndef CORE_SCHEMA_WALK_H
#define CORE_SCHEMA_WALK_H

#include "core/path.h"
#include "core/schema/shape.h"

typedef struct Walk {
  Heap *heap;
  Checker *checker;
  Buffer findings, visits;
  size_t faults;      /* the findings, and those that a probe only counted */
  Buffer ill_typed;   /* the values of the wrong type, as `const Node *` */
  size_t blanks;      /* nulls and empty strings */
  size_t *references; /* how many were followed, by probes too */
  int depth;
  bool probing;    /* only whether the value passes is wanted */
  bool types_only; /* in a status or a gated field, which is decoded and then dropped */
  bool conceal;
} Walk;

typedef struct Place {
  const Node *value;
  const Trail *trail;
  bool *evaluated; /* by entry: some keyword has seen it. NULL unless a schema asks */
} Place;

void walk_apply(Walk *walk, Shape *shape, Place place);

static inline Shape *walk_shape(const Walk *walk, const Shape *outer, Link *link) {
  return shape_at(walk->heap, walk->checker, outer, link);
}

/* Whether the value passes. Reports nothing. */
bool walk_passes(Walk *walk, Shape *shape, Place place);

/* Reports a finding at the origin of `place`. An x-rule of the shape overrides `rule`. */
void walk_fault(Walk *walk, const Shape *shape, Place place, const char *rule, const char *format,
                ...) PRINTF_LIKE(5, 6);

/* The value for a message: a short scalar itself, or else its type. */
const char *walk_found(const Walk *walk, const Node *value);

/* Reports a count of `noun`s that is outside its bounds, either of which may be NULL. */
void check_count(Walk *walk, const Shape *shape, Place place, size_t count, const Node *least,
                 const Node *most, const char *noun);

/* Returns whether the type is right. */
bool check_type(Walk *walk, const Shape *shape, Place place);

void check_choices(Walk *walk, const Shape *shape, Place place);
void check_number(Walk *walk, const Shape *shape, Place place);
void check_string(Walk *walk, const Shape *shape, Place place);
void check_list(Walk *walk, Shape *shape, Place place);
void check_map(Walk *walk, Shape *shape, Place place);

/* Applies `link` to the entries that no other keyword has seen. */
void check_unevaluated(Walk *walk, const Shape *shape, Link *link, Place place);

static inline void note_ill_typed(Walk *walk, const Node *value) {
  buffer_push(&walk->ill_typed, (const void *)&value, sizeof(const Node *));
}

static inline bool is_empty_string(const Node *node) {
  return is_string(node) && node->string.length == 0;
}

static inline double number_value(const Node *number) {
  return number->type == TYPE_INTEGER ? (double)number->integer : number->real;
}

#endif
