/* Values as bytes that can cross to a forked process. Unlike JSON, they keep any string and any
 * float, and are read back at the speed of a copy. Layout and origins are left behind. */
#ifndef CORE_DIFF_PACK_H
#define CORE_DIFF_PACK_H

#include "core/tree.h"

Text value_pack(Heap *heap, const Node *value);

/* `bytes` must come from value_pack. */
Node *value_unpack(Heap *heap, Text bytes);

#endif
