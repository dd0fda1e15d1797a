/* kustomize writes each object as YAML and reads it again, and its writer misjudges the line breaks
 * of folded scalars: most often, a line that is indented further gains a blank line above it. */
#ifndef CORE_YAML_REFOLD_H
#define CORE_YAML_REFOLD_H

#include "core/tree.h"

/* Gives the folded scalars in `collection`, but for those in `except`, the value that results. */
void refold_as_kustomize(Heap *heap, Node *collection, const Node *except);

#endif
