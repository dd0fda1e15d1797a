/* Calling the library's functions and methods, after checking their arguments as Go does. */
#ifndef CORE_TEMPLATE_CALL_H
#define CORE_TEMPLATE_CALL_H

#include "core/template/run.h"

typedef struct Call {
  Run *run;
  Heap *heap;
  Node *receiver;   /* of a method */
  Node **arguments; /* of the types that the signature names, and never NULL */
  size_t count;
  int variant;
  Origin origin; /* for the result: that of the data it is made from, or else of the call */
  bool *has_warned;

  /* A function that makes a string writes it here, and ends with result_written. */
  Buffer *out;
  Mark mark;
} Call;

/* A signature has a letter for each parameter, and `*` after the last if it takes any number:
 *
 *     a  anything    s  string    b  bool    i  int    n  any integer    f  float64
 *     m  map[string]interface{}    l  []interface{}    t  time    v  version    c  certificate
 */
struct Function {
  const char *name, *signature;
  Node *(*body)(Call *call); /* may return NULL for nil */
  int variant;               /* tells apart the functions that share a body, and holds the flags */
};

enum {
  CHANGES_DATA = 1 << 8,   /* it may change an argument in place */
  NEEDS_TEMPLATE = 1 << 9, /* it means nothing outside a template */
  IS_LAZY = 1 << 10,       /* `and` and `or`: the variant is the truth that ends them */
  VARIANT_MASK = CHANGES_DATA - 1,
};

/* Fails unless the function takes `count` arguments. */
void call_check_count(Run *run, const Function *function, size_t count);

/* The argument at `position` as the function takes it. A constant adapts, as Go's do. */
Node *call_convert(Run *run, const Function *function, size_t position, Node *value,
                   bool is_constant);

/* Runs the function at the run's site. `call` comes with its arguments and `has_warned`. */
Node *call_function(Run *run, const Function *function, Call *call);

#endif
