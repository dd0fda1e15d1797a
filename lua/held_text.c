#include "lua/held_text.h"

#include "lua/value.h"

static void trace_text(Heap *heap, const void *object) {
  heap_mark(heap, ((const Text *)object)->bytes);
}

static const ObjectType TEXT_TYPE = {.trace = trace_text};
static const HandleType TEXT_HANDLE = {"text", NULL};

void push_held_text(lua_State *L, Text text) {
  Text *held = heap_new(&runtime_of(L)->heap, &TEXT_TYPE, sizeof *held);
  *held = text;
  push_handle(L, &TEXT_HANDLE, held);
}

Text check_held_text(lua_State *L, int index) {
  const Text *held = to_handle(L, index, &TEXT_HANDLE);
  return held ? *held : check_text(L, index);
}
