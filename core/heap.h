/* The heap owns everything that the core allocates: code allocates and never frees.
 *
 * The host reclaims garbage between calls into the core, by marking the objects that it still
 * holds and sweeping. No collection can start inside the core, so C code registers no roots. */
#ifndef CORE_HEAP_H
#define CORE_HEAP_H

#include "core/fail.h"

typedef struct ObjectType {
  void (*trace)(Heap *heap, const void *object); /* calls heap_mark on all that it points to */
  void (*finalize)(void *object);                /* releases foreign resources; may be NULL */
} ObjectType;

typedef struct Host {
  void (*raise)(Heap *heap); /* reports `heap->failure`, and does not return */
  void (*warn)(Heap *heap, Origin origin, const char *message);
  void *context;
} Host;

typedef struct Cell Cell;
typedef struct Page Page;

enum { SIZE_CLASSES = 64, CACHE_LINE = 64 };

typedef struct SizeClass {
  Cell *free;
  Page *newest; /* the only one that may have cells it never used */
} SizeClass;

/* Bytes that a buffer has given back. */
typedef struct Spare {
  char *bytes;
  size_t capacity;
} Spare;

struct Heap {
  size_t used;     /* bytes in objects */
  size_t external; /* bytes that the host counts against the same limit */
  size_t limit;
  bool keeps_history; /* see history.h */

  Host host;
  Failure failure;
  Unwinding unwinding;

  /* Each sweep forgets these. */
  void **recent;   /* see heap_recent */
  Spare spares[4]; /* see buffer_borrow */
  size_t spare_count;

  Page *pages;
  SizeClass classes[SIZE_CLASSES];
  struct {
    Cell **cells; /* reached, but not yet looked at */
    size_t count, capacity;
    bool overflowed;
  } pending;
};

void heap_open(Heap *heap, Host host, size_t limit);

/* Frees every object. */
void heap_close(Heap *heap);

/* Whether `size` more bytes stay within the limit. */
static inline bool heap_has_room(const Heap *heap, size_t size) {
  size_t total = heap->used + heap->external;
  return total <= heap->limit && size <= heap->limit - total;
}

/* A zeroed object that may point to others. */
void *heap_new(Heap *heap, const ObjectType *type, size_t size) __attribute__((returns_nonnull));

/* Uninitialised bytes that the collector does not look into. */
void *heap_bytes(Heap *heap, size_t size) __attribute__((returns_nonnull));

/* A zeroed array that the collector does not look into. */
void *heap_array(Heap *heap, size_t count, size_t size) __attribute__((returns_nonnull));

/* A place in a small cache, which holds NULL or whatever was last put there, under any hash. Each
 * sweep empties the cache, so it keeps nothing alive. */
void **heap_recent(Heap *heap, uint64_t hash);

/* Asks for the start of an object, which is all of most, ahead of its use. */
static inline void heap_prefetch(const void *object) {
  for (size_t line = 0; line < 3; line++)
    __builtin_prefetch((const char *)object + line * CACHE_LINE);
}

/* Keeps `object` through the next sweep. It is NULL, or a pointer that the heap returned. */
void heap_mark(Heap *heap, const void *object);

/* Frees all that the marked objects do not reach. */
void heap_sweep(Heap *heap);

#endif
