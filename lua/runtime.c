#include "lua/runtime.h"

#include "lua/embedded.h"
#include "lua/handle.h"
#include "lua/huge_pages.h"

#define DEFAULT_MEMORY_LIMIT ((size_t)4 << 30)

enum { USUAL_GARBAGE_ALLOWANCE = 48 << 20, SMALLEST_GROWTH_NEAR_LIMIT = 64 << 10 };

lua_State *runtime_open(Runtime *runtime, Host host) {
  *runtime = (Runtime){.garbage_allowance = USUAL_GARBAGE_ALLOWANCE};
  host.context = runtime;
  heap_open(&runtime->heap, host, DEFAULT_MEMORY_LIMIT);
  runtime->allocator.heap = &runtime->heap;
  lua_State *L = lua_newstate(allocate_for_lua, &runtime->allocator);
  if (L) *(Runtime **)lua_getextraspace(L) = runtime;
  runtime->thread = L;
  return L;
}

void runtime_close(Runtime *runtime, lua_State *L) {
  lua_close(L);
  heap_close(&runtime->heap);
}

/* The next collection comes when memory has doubled, or has gone half the way to the limit. */
static void schedule_collection(Runtime *runtime) {
  const Heap *heap = &runtime->heap;
  size_t total = heap->used + heap->external;
  size_t growth = total > runtime->garbage_allowance ? total : runtime->garbage_allowance;
  size_t half_left = heap->limit > total ? (heap->limit - total) / 2 : 0;
  if (growth > half_left) growth = half_left;
  if (growth < SMALLEST_GROWTH_NEAR_LIMIT) growth = SMALLEST_GROWTH_NEAR_LIMIT;
  runtime->next_collection = heap->used + growth;
}

static void collect(lua_State *L, Runtime *runtime) {
  Heap *heap = &runtime->heap;
  // A dead proxy keeps its whole tree until Lua has noticed that it is dead.
  if (heap->used >= runtime->next_collection) lua_gc(L, LUA_GCCOLLECT);
  handles_mark(L, heap);
  heap_mark(heap, runtime->recipes);
  heap_mark(heap, runtime->warnings);
  heap_mark(heap, runtime->held);
  heap_mark(heap, runtime->removed);
  heap_mark(heap, runtime->reads);
  heap_mark(heap, runtime->grants);
  heap_mark(heap, runtime->secrets);
  heap_mark(heap, runtime->late_copies.trees);
  heap_mark(heap, runtime->catalog);
  heap_mark(heap, runtime->templates);
  heap_sweep(heap);
  schedule_collection(runtime);
}

Heap *enter(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  runtime->thread = L;
  extend_huge_pages();
  if (!runtime->next_collection) schedule_collection(runtime);
  bool is_due = runtime->heap.used >= runtime->next_collection || runtime->collects_always;
  if (is_due && !runtime->callbacks) collect(L, runtime);
  if (runtime->late_copies.trees) late_copies_make(&runtime->heap, &runtime->late_copies);
  return &runtime->heap;
}

static const Source *recipe_source(Runtime *runtime, Text name) {
  Heap *heap = &runtime->heap;
  if (!runtime->recipes) runtime->recipes = map_new(heap, NO_ORIGIN);
  const Node *known = map_get(runtime->recipes, name);
  if (known) return known->origin.source;
  const Source *source = source_new_without_text(heap, name);
  map_set(heap, runtime->recipes, name, null_new(heap, origin_at(source, 0, 0)));
  return source;
}

bool is_stdlib_frame(const lua_Debug *frame) {
  return text_starts_with((Text){frame->source, frame->srclen}, TEXT(STDLIB_CHUNK_PREFIX));
}

Origin recipe_origin(lua_State *L) {
  if (!runtime_of(L)->has_recipe) return NO_ORIGIN;
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "S", &frame);
    if (frame.what[0] == 'C' || is_stdlib_frame(&frame)) continue;
    lua_getinfo(L, "l", &frame);
    Text chunk = {frame.source, frame.srclen};
    Text name = is_one_of(chunk.bytes[0], "@=") ? text_from(chunk, 1) : text_of(frame.short_src);
    return origin_at(recipe_source(runtime_of(L), name), (size_t)frame.currentline, 0);
  }
  return NO_ORIGIN;
}
