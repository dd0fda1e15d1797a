/* Small objects share pages, one size to a page; large ones are allocated alone. A word before each
 * object holds its type and its mark. */
#include "core/heap.h"

#include <stdlib.h>

enum {
  GRAIN = 16,
  PAGE_SIZE = 32 << 10,
  MARKED = 1, /* in the low bits of a header, which a type's address leaves free */
  FREE = 2,
  RING_SIZE = 32,
  RECENT_PLACES = 4096,
};

/* ASan sees the bounds of an object only if it was allocated alone. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_CELL = 0 };
#else
enum { LARGEST_CELL = GRAIN * SIZE_CLASSES };
#endif

struct Cell {
  uintptr_t header;
  Cell *next_free; /* where the object starts, when there is one */
};

/* A page of cells, or one large object. */
struct Page {
  Page *next;
  size_t cell_size;
  char *end; /* of the cells that have ever been used */
  char cells[];
};

void heap_open(Heap *heap, Host host, size_t limit) {
  *heap = (Heap){.host = host, .limit = limit};
}

void heap_close(Heap *heap) {
  heap_sweep(heap);
}

static Page *add_page(Heap *heap, size_t cell_size, size_t size) {
  Page *page = malloc(size);
  if (!page) fail_out_of_memory(heap);
  *page = (Page){heap->pages, cell_size, page->cells};
  return heap->pages = page;
}

static Cell *take_unused_cell(Page *page) {
  page->end += page->cell_size;
  return (Cell *)(page->end - page->cell_size);
}

static SizeClass *class_of(Heap *heap, size_t cell_size) {
  return &heap->classes[cell_size / GRAIN - 1];
}

static Cell *take_small_cell(Heap *heap, size_t cell_size) {
  SizeClass *class = class_of(heap, cell_size);
  Cell *cell = class->free;
  if (cell) {
    class->free = cell->next_free;
    __builtin_prefetch(class->free);
    return cell;
  }
  if (!class->newest ||
      (size_t)(class->newest->end - (char *)class->newest) + cell_size > PAGE_SIZE)
    class->newest = add_page(heap, cell_size, PAGE_SIZE);
  return take_unused_cell(class->newest);
}

static void *allocate(Heap *heap, const ObjectType *type, size_t size) {
  if (size > SIZE_MAX / 2) fail_out_of_memory(heap);
  size += size ? offsetof(Cell, next_free) : sizeof(Cell);
  if (size <= LARGEST_CELL) size = (size + GRAIN - 1) / GRAIN * GRAIN;
  if (!heap_has_room(heap, size)) fail_out_of_memory(heap);
  Cell *cell = size <= LARGEST_CELL ? take_small_cell(heap, size)
                                    : take_unused_cell(add_page(heap, size, sizeof(Page) + size));
  heap->used += size;
  cell->header = (uintptr_t)type;
  return &cell->next_free;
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

void **heap_recent(Heap *heap, uint64_t hash) {
  if (!heap->recent) heap->recent = heap_array(heap, RECENT_PLACES, sizeof(void *));
  return &heap->recent[hash % RECENT_PLACES];
}

static const ObjectType *type_of(const Cell *cell) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (const ObjectType *)(cell->header & ~(uintptr_t)MARKED);
}

static bool grow_pending(Heap *heap) {
  size_t capacity = heap->pending.capacity ? heap->pending.capacity * 2 : 1024;
  Cell **cells = realloc(heap->pending.cells, capacity * sizeof(Cell *));
  if (!cells) return false;
  heap->pending.cells = cells;
  heap->pending.capacity = capacity;
  return true;
}

void heap_mark(Heap *heap, const void *object) {
  if (!object) return;
  if (heap->pending.count == heap->pending.capacity && !grow_pending(heap)) {
    heap->pending.overflowed = true;
    return;
  }
  heap->pending.cells[heap->pending.count++] = (Cell *)((char *)object - offsetof(Cell, next_free));
}

static void mark_cell(Heap *heap, Cell *cell) {
  if (cell->header & MARKED) return;
  cell->header |= MARKED;
  if (type_of(cell) && type_of(cell)->trace) type_of(cell)->trace(heap, &cell->next_free);
}

/* Returns false if there was no memory to find everything that is alive.
 *
 * Most cells of a large heap are not in the cache, so each waits in a ring while it is fetched. */
static bool trace_pending(Heap *heap) {
  Cell *ring[RING_SIZE] = {0};
  for (size_t turn = 0, waiting = 0; waiting || heap->pending.count; turn++) {
    Cell **place = &ring[turn % RING_SIZE];
    if (*place) {
      mark_cell(heap, *place);
      waiting--;
    }
    *place = heap->pending.count ? heap->pending.cells[--heap->pending.count] : NULL;
    if (!*place) continue;
    heap_prefetch(*place);
    waiting++;
  }
  bool complete = !heap->pending.overflowed;
  free(heap->pending.cells);
  memset(&heap->pending, 0, sizeof heap->pending);
  return complete;
}

/* Returns whether the cell still holds an object. */
static bool sweep_cell(Heap *heap, Cell *cell, size_t size, bool keeps_all) {
  if (cell->header == FREE) return false;
  if (cell->header & MARKED || keeps_all) {
    cell->header &= ~(uintptr_t)MARKED;
    return true;
  }
  if (type_of(cell) && type_of(cell)->finalize) type_of(cell)->finalize(&cell->next_free);
  heap->used -= size;
  cell->header = FREE;
  return false;
}

/* Returns whether the page still holds an object. If so, its free cells join their class. */
static bool sweep_page(Heap *heap, Page *page, bool keeps_all) {
  size_t size = page->cell_size;
  if (size > LARGEST_CELL) return sweep_cell(heap, (Cell *)page->cells, size, keeps_all);

  SizeClass *class = class_of(heap, size);
  Cell *free_cells = class->free;
  bool is_used = false;
  for (char *at = page->end; at > page->cells;) {
    Cell *cell = (Cell *)(at -= size);
    if (sweep_cell(heap, cell, size, keeps_all)) {
      is_used = true;
    } else {
      cell->next_free = free_cells;
      free_cells = cell;
    }
  }
  if (is_used) class->free = free_cells;
  if (!is_used && class->newest == page) class->newest = NULL;
  return is_used;
}

void heap_sweep(Heap *heap) {
  bool keeps_all = !trace_pending(heap);
  heap->recent = NULL;
  heap->spare_count = 0;
  for (size_t i = 0; i < SIZE_CLASSES; i++)
    heap->classes[i].free = NULL;
  for (Page **link = &heap->pages; *link;) {
    Page *page = *link;
    if (sweep_page(heap, page, keeps_all)) {
      link = &page->next;
    } else {
      *link = page->next;
      free(page);
    }
  }
}
