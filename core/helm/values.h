/* How Helm combines values. A function edits its first map, and what that holds wins.
 *
 * The maps come from template_import, and end up sharing collections wherever Helm's do: a template
 * can tell, since a change to one shows in the other. */
#ifndef CORE_HELM_VALUES_H
#define CORE_HELM_VALUES_H

#include "core/tree.h"

/* Adds copies of a chart's defaults. Null defaults are dropped, and a null in `values` removes its
 * key if that has a default. Neither happens with `keeps_nulls`, or below a key of the map
 * `subcharts`, whose own defaults come later. */
void values_add_defaults(Heap *heap, Node *values, const Node *defaults, const Node *subcharts,
                         bool keeps_nulls);

/* A copy of `values` that may be given those defaults, and its subcharts theirs and the globals.
 * It shares what that leaves alone, which in a chart of many subcharts is nearly everything. */
Node *values_copy_for_defaults(Heap *heap, const Node *values, const Node *defaults,
                               const Node *subcharts);

/* Adds what `values` lacks, at any depth, without copying it. */
void values_fill(Heap *heap, Node *values, const Node *more);

/* Gives a subchart's values the `global` map of its parent's. Here the parent wins. */
void values_inherit_globals(Heap *heap, Node *values, const Node *parent);

/* Warns of each supplied value whose type is not that of its default. An undecided {} becomes a
 * list where the default is one. `prefix` starts the paths in messages. */
void values_check_types(Heap *heap, Node *supplied, const Node *defaults, Text prefix);

#endif
