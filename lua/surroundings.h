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

/* From now on every request for random bytes gets the same ones, and the clock stands at the start
 * of 2000, or with `heeds_epoch` at SOURCE_DATE_EPOCH if that is set. */
void world_fix(World *world, bool heeds_epoch);

#endif
