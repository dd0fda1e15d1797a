/* The clock, time zones and entropy that templates get. */
#ifndef LUA_SURROUNDINGS_H
#define LUA_SURROUNDINGS_H

#include "core/template/template.h"

typedef struct World {
  Surroundings surroundings;
  Heap *heap;
  int64_t fixed_seconds;
} World;

/* The real ones, except that SOURCE_DATE_EPOCH fixes the clock. */
void world_open(World *world, Heap *heap);

/* From now on the time is `seconds`, and every request for random bytes gets the same ones. */
void world_fix(World *world, int64_t seconds);

#endif
