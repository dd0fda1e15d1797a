/* What the parts of the strategic merge share: strategic.c has maps, strategic_list.c lists, and
 * strategic_kustomize.c the rules that `as_kustomize` changes. */
#ifndef CORE_MERGE_STRATEGIC_H
#define CORE_MERGE_STRATEGIC_H

#include "core/merge/keys.h"

typedef struct Strategic {
  Heap *heap;
  ListKeys keys;
  int depth;
  bool as_kustomize;
  bool is_in_new_map; /* which kustomize takes from the patch, and merges with itself */
  bool keeps_types;   /* even then, a scalar does not take over the quotes of the one it replaces */
} Strategic;

/* A place in the base. */
typedef struct Site {
  Schema schema;
  const Trail *trail;
} Site;

typedef enum Directive { DIRECTIVE_NONE, DIRECTIVE_REPLACE, DIRECTIVE_DELETE } Directive;

/* The `$patch` of a map. Fails if it is neither replace nor delete. */
Directive directive_of(Heap *heap, const Node *patch);

/* Whether the schema's patch strategy includes `word`. */
bool has_strategy(Heap *heap, Schema schema, const char *word);

/* Merges the patch's entries into `base`, whatever its `$patch` says. */
void strategic_merge_fields(Strategic *merge, Node *base, const Node *patch, Site site);

void strategic_merge_map(Strategic *merge, Node *base, const Node *patch, Site site);

/* A copy of part of a patch that has nothing to merge with, without its nulls and directives.
 * NULL if it only says to remove something. */
Node *strategic_adopt(Strategic *merge, const Node *patch);

/* Merges two lists, either of which may be NULL, and then applies `order` if it is not NULL. */
Node *strategic_merge_list(Strategic *merge, Node *base, const Node *patch, const Node *order,
                           Site site);

/* What kustomize makes of a value and its patch, either of which may be NULL. NULL removes it. */
Node *kustomize_merge_value(Strategic *merge, Node *base, const Node *patch, Site site);

/* The same for an entry of a map, which may be NULL. A scalar takes over its quotes. */
Node *kustomize_merge_entry(Strategic *merge, const Entry *base, const Node *patch, Site site);

#endif
