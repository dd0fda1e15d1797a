/* The walk over a tree's strings and keys. Private to expand.c and fasttemplate.c. */
#ifndef CORE_TEMPLATE_EXPAND_H
#define CORE_TEMPLATE_EXPAND_H

#include "core/template/run.h"

typedef struct Walk Walk;

struct Walk {
  Heap *heap;
  Text opening; /* a string without it stays as it is */
  Node *(*render)(Walk *walk, const Node *string, bool is_key);
  const Expansion *expansion;
  const Node *skipped; /* a set of entries; may be NULL */
  Node *data;
  bool owns_data; /* templates may change it */
  Run run;
};

/* A copy of `tree`, with what `render` makes of each string that holds `opening`. */
Node *expand_tree(Walk *walk, const Node *tree);

#endif
