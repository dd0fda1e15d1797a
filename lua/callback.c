#include "lua/callback.h"

#include "lua/value.h"

/* Each walk keeps to its own depth, but a callback can start another walk at the bottom of one. */
enum { MOST_NESTED_STACK = 2 << 20 };

static void check_stack(Runtime *runtime) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (!runtime->callbacks) runtime->outermost_callback = here;
  if (runtime->outermost_callback - here > MOST_NESTED_STACK)
    fail_past_limit(&runtime->heap, NO_ORIGIN,
                    "stack overflow: templates and Lua functions call each other too deeply");
}

static int error_to_string(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  return 1;
}

void call_back(lua_State *L, lua_CFunction body, int index, void *context) {
  Runtime *runtime = runtime_of(L);
  Heap *heap = &runtime->heap;
  runtime->thread = L;
  check_stack(runtime);
  // Once there is room, none of these pushes can raise an error.
  if (!lua_checkstack(L, 4)) fail_out_of_memory(heap);
  int top = lua_gettop(L);
  index = lua_absindex(L, index);
  lua_pushcfunction(L, error_to_string);
  lua_pushcfunction(L, body);
  lua_pushvalue(L, index);
  lua_pushlightuserdata(L, context);

  Unwinding unwinding = heap->unwinding;
  heap->unwinding = (Unwinding){0};
  runtime->callbacks++;
  int status = lua_pcall(L, 2, 0, top + 1);
  runtime->callbacks--;
  runtime->thread = L;
  heap->unwinding = unwinding;

  if (status == LUA_ERRMEM) fail_out_of_memory(heap);
  if (status != LUA_OK) fail_at(heap, NO_ORIGIN, "%s", lua_tostring(L, -1));
  lua_settop(L, top);
}
