/* Paths into trees, which read like Lua: spec.containers[1].env[name=PORT], a["b.c"], items[*]. */
#ifndef CORE_PATH_H
#define CORE_PATH_H

#include "core/buffer.h"
#include "core/tree.h"

typedef enum StepKind { STEP_KEY, STEP_INDEX, STEP_MATCH, STEP_ALL } StepKind;

typedef struct Step {
  StepKind kind;
  Text key;     /* for STEP_INDEX its digits, which are the key if a map is there */
  Text value;   /* what the field `key` of an item must be, for STEP_MATCH */
  size_t index; /* from 1 */
  size_t start; /* in the path's text */
} Step;

/* Borrows its text. */
typedef struct Path {
  Text text;
  const Step *steps;
  size_t count;
} Path;

Path path_parse(Heap *heap, Text text);

/* The way down to a node, kept by walks that must say where they are. NULL is the root. */
typedef struct Trail {
  const struct Trail *up;
  const Node *key; /* NULL for a list item */
  size_t position; /* from 0 */
} Trail;

/* The path that leads along `trail`. */
Text trail_text(Heap *heap, const Trail *trail);

/* These lengthen the text of a path: by a key, and by [field=value] with a scalar value. */
void path_add_key(Buffer *path, Text key);
void path_add_match(Buffer *path, Text field, const Node *value);

/* Whether `path` describes `trail`. The path may leave out list positions, or give them as [*]. */
bool trail_matches(const Trail *trail, const Path *path);

/* A list of the paths of the nodes that pass a test, in document order. */
Node *paths_where(Heap *heap, const Node *root, bool (*test)(const Node *node, const void *context),
                  const void *context);

typedef struct Match {
  Node *parent; /* NULL for the root */
  Node *value;
  const Trail *trail;
} Match;

typedef struct Matches {
  const Match *items;
  size_t count;
  /* The furthest step that led nowhere, and the node it was tried on. */
  size_t missed_step;
  const Node *missed_at;
} Matches;

/* Every node that `path` leads to, in document order. */
Matches path_find(Heap *heap, Node *root, const Path *path);

/* The same, but adds what is missing or null on the way, where no step that follows has to match.
 * Only the last step adds a list item. A value that it adds at the end is null, with `origin`.
 * Fails if a scalar is in the way. */
Matches path_make(Heap *heap, Node *root, const Path *path, Origin origin);

/* The entry that holds a match other than the root. */
Entry *match_entry(const Match *match);

/* `cause` is for the history. */
void matches_delete(Heap *heap, const Matches *matches, Origin cause);

/* Says why nothing matched, with the near miss. */
_Noreturn void fail_unmatched(Heap *heap, const Path *path, const Matches *matches);

#endif
