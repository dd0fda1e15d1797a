/* The differences between two texts, line by line. */
#ifndef CORE_DIFF_LINES_H
#define CORE_DIFF_LINES_H

#include "core/tree.h"

/* A list of the lines of a unified diff, without their line breaks or a file header. A missing
 * final line break is noted only if the other text has one. */
Node *diff_lines(Heap *heap, Text before, Text after, size_t context);

#endif
