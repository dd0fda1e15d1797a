#include "lua/allocator.h"

#include <stdlib.h>

enum { GRAIN = 16, SLAB_SIZE = 32 << 10 };

/* ASan sees the bounds of a block only if it was allocated alone. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_BLOCK = 0 };
#else
enum { LARGEST_BLOCK = GRAIN * BLOCK_CLASSES };
#endif

static size_t class_of(size_t size) {
  return (size - 1) / GRAIN;
}

static void *take_unused(Allocator *allocator, size_t size) {
  if (allocator->unused_size < size) {
    allocator->unused = malloc(SLAB_SIZE);
    allocator->unused_size = allocator->unused ? SLAB_SIZE : 0;
    if (!allocator->unused) return NULL;
  }
  allocator->unused += size;
  allocator->unused_size -= size;
  return allocator->unused - size;
}

static void *take(Allocator *allocator, size_t size) {
  if (size > LARGEST_BLOCK) return malloc(size);
  void **block = allocator->free_blocks[class_of(size)];
  if (!block) return take_unused(allocator, (class_of(size) + 1) * GRAIN);
  allocator->free_blocks[class_of(size)] = *block;
  __builtin_prefetch(*block); // It was freed a whole collection ago, and has left the cache.
  return block;
}

static void give_back(Allocator *allocator, void *block, size_t size) {
  if (!block || size > LARGEST_BLOCK) {
    free(block);
    return;
  }
  *(void **)block = allocator->free_blocks[class_of(size)];
  allocator->free_blocks[class_of(size)] = block;
}

static void *resize(Allocator *allocator, void *block, size_t old_size, size_t new_size) {
  if (old_size > LARGEST_BLOCK && new_size > LARGEST_BLOCK) return realloc(block, new_size);
  void *moved = take(allocator, new_size);
  if (!moved || !block) return moved;
  memcpy(moved, block, old_size < new_size ? old_size : new_size);
  give_back(allocator, block, old_size);
  return moved;
}

void *allocate_for_lua(void *context, void *block, size_t old_size, size_t new_size) {
  Allocator *allocator = context;
  Heap *heap = allocator->heap;
  // Without a block, Lua passes the type of the new object in place of a size.
  if (!block) old_size = 0;
  if (new_size == 0) {
    give_back(allocator, block, old_size);
    heap->external -= old_size;
    return NULL;
  }
  if (new_size > old_size && !heap_has_room(heap, new_size - old_size)) return NULL;
  block = resize(allocator, block, old_size, new_size);
  if (block) heap->external += new_size - old_size;
  return block;
}
