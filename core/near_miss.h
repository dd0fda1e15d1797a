/* The "did you mean" of messages. */
#ifndef CORE_NEAR_MISS_H
#define CORE_NEAR_MISS_H

#include "core/buffer.h"

/* Finds the likeliest intended word: start with {.word = ...}, then offer each candidate. */
typedef struct NearMiss {
  Text word;
  Text best; /* `bytes` is NULL until a candidate is close enough */
  size_t distance;
} NearMiss;

void near_miss_offer(NearMiss *miss, Text candidate);

/* "; did you mean 'word'?", or "" when nothing was close. */
const char *near_miss_hint(Heap *heap, const NearMiss *miss);

#endif
