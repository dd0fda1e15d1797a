/* Lua's memory, counted against the heap's limit.
 *
 * Most of it is tables, closures and proxies that die young. Those are kept on a free list for
 * each size, which takes a few instructions where malloc takes a hundred. */
#ifndef LUA_ALLOCATOR_H
#define LUA_ALLOCATOR_H

#include "core/heap.h"

enum { BLOCK_CLASSES = 16 };

typedef struct Allocator {
  Heap *heap;
  void *free_blocks[BLOCK_CLASSES]; /* each starts with the address of the next */
  char *unused;                     /* the rest of the newest slab */
  size_t unused_size;
} Allocator;

/* A lua_Alloc whose context is an Allocator. */
void *allocate_for_lua(void *context, void *block, size_t old_size, size_t new_size);

#endif
