/* kustomize writes each object as YAML and reads it again, and its writer changes two things. It
 * misjudges the line breaks of folded scalars: most often, a line that is indented further gains a
 * blank line above it. And inside braces or brackets, it writes an empty value as ''. */
#ifndef CORE_YAML_REREAD_H
#define CORE_YAML_REREAD_H

#include "core/tree.h"

/* Gives the scalars in `collection`, but for those in `except`, the value that results. */
void reread_as_kustomize(Heap *heap, Node *collection, const Node *except);

#endif
