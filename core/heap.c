#include "core/heap.h"

#include <stdlib.h>

struct Object {
  Object *next;
  const ObjectType *type;
  uint32_t size; /* no one object comes near 4 GiB */
  bool marked;
};

void heap_open(Heap *heap, Host host, size_t limit) {
  *heap = (Heap){.host = host, .limit = limit};
}

void heap_close(Heap *heap) {
  heap_sweep(heap);
}

static void *allocate(Heap *heap, const ObjectType *type, size_t size) {
  if (size > UINT32_MAX - sizeof(Object)) fail_out_of_memory(heap);
  size += sizeof(Object);
  Object *object = heap_has_room(heap, size) ? malloc(size) : NULL;
  if (!object) fail_out_of_memory(heap);
  *object = (Object){.next = heap->objects, .type = type, .size = (uint32_t)size};
  heap->objects = object;
  heap->used += size;
  return object + 1;
}

void *heap_new(Heap *heap, const ObjectType *type, size_t size) {
  return memset(allocate(heap, type, size), 0, size);
}

void *heap_bytes(Heap *heap, size_t size) {
  return allocate(heap, NULL, size);
}

void *heap_array(Heap *heap, size_t count, size_t size) {
  if (size && count > SIZE_MAX / size) fail_out_of_memory(heap);
  return heap_new(heap, NULL, count * size);
}

static bool grow_pending(Heap *heap) {
  size_t capacity = heap->pending.capacity ? heap->pending.capacity * 2 : 1024;
  Object **objects = realloc(heap->pending.objects, capacity * sizeof(Object *));
  if (!objects) return false;
  heap->pending.objects = objects;
  heap->pending.capacity = capacity;
  return true;
}

void heap_mark(Heap *heap, const void *object) {
  if (!object) return;
  Object *header = (Object *)object - 1;
  if (header->marked) return;
  header->marked = true;
  if (!header->type || !header->type->trace) return;
  if (heap->pending.count == heap->pending.capacity && !grow_pending(heap)) {
    heap->pending.overflowed = true;
    return;
  }
  heap->pending.objects[heap->pending.count++] = header;
}

/* Returns false if there was no memory to find everything that is alive. */
static bool trace_pending(Heap *heap) {
  while (heap->pending.count) {
    const Object *object = heap->pending.objects[--heap->pending.count];
    object->type->trace(heap, object + 1);
  }
  bool complete = !heap->pending.overflowed;
  free(heap->pending.objects);
  memset(&heap->pending, 0, sizeof heap->pending);
  return complete;
}

void heap_sweep(Heap *heap) {
  bool complete = trace_pending(heap);
  Object **link = &heap->objects;
  while (*link) {
    Object *object = *link;
    if (object->marked || !complete) {
      object->marked = false;
      link = &object->next;
      continue;
    }
    *link = object->next;
    heap->used -= object->size;
    if (object->type && object->type->finalize) object->type->finalize(object + 1);
    free(object);
  }
}
