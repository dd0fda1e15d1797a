/* Holds core/yaml/outline.c against libyaml. */
#ifndef T_CORE_OUTLINE_COMPARE_H
#define T_CORE_OUTLINE_COMPARE_H

#include "core/heap.h"

/* LEFT: the outline leaves the text to libyaml, so there is nothing to compare. */
typedef enum Outcome { LEFT, SAME, DIFFERENT } Outcome;

/* `text` ends with a NUL. */
Outcome outline_compare(Heap *heap, Text text);

#endif
