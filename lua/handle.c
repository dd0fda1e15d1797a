#include "lua/handle.h"

typedef struct Handle {
  const HandleType *type;
  void *object;
} Handle;

/* The weak array has a value here that nothing else holds, so it is gone once Lua has collected. */
enum { CANARY = 0 };

void push_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}

void handles_open(lua_State *L) {
  push_weak_table(L, "v");
  runtime_of(L)->handles.reference = luaL_ref(L, LUA_REGISTRYINDEX);
}

static void push_handles(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, runtime_of(L)->handles.reference);
}

/* These four expect the array of handles on top of the stack. */

static const Handle *handle_at(lua_State *L, uint32_t number) {
  lua_rawgeti(L, -1, number);
  const Handle *handle = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return handle;
}

/* Unlike handle_at, does not fetch the userdata. */
static bool is_taken(lua_State *L, uint32_t number) {
  int type = lua_rawgeti(L, -1, number);
  lua_pop(L, 1);
  return type != LUA_TNIL;
}

/* Whether Lua has collected since this was last asked. */
static bool has_lua_collected(lua_State *L) {
  if (is_taken(L, CANARY)) return false;
  lua_newuserdatauv(L, 0, 0);
  lua_rawseti(L, -2, CANARY);
  return true;
}

/* Goes through the array once for each of Lua's collections, and otherwise lengthens it. */
static uint32_t free_number(lua_State *L) {
  Handles *handles = &runtime_of(L)->handles;
  for (;;) {
    while (handles->searched < handles->count) {
      if (!is_taken(L, ++handles->searched)) return handles->searched;
    }
    if (!has_lua_collected(L)) return handles->searched = ++handles->count;
    handles->searched = 0;
  }
}

void handles_mark(lua_State *L, Heap *heap) {
  push_handles(L);
  for (uint32_t number = 1; number <= runtime_of(L)->handles.count; number++) {
    const Handle *handle = handle_at(L, number);
    if (handle) heap_mark(heap, handle->object);
  }
  lua_pop(L, 1);
}

static void push_metatable(lua_State *L, const HandleType *type) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, type) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  if (type->metamethods) luaL_setfuncs(L, type->metamethods, 0);
  lua_pushstring(L, type->name);
  lua_setfield(L, -2, "__name");
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

uint32_t push_handle(lua_State *L, const HandleType *type, const void *object) {
  *(Handle *)lua_newuserdatauv(L, sizeof(Handle), 0) = (Handle){type, (void *)object};
  push_metatable(L, type);
  lua_setmetatable(L, -2);
  push_handles(L);
  uint32_t number = free_number(L);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, number);
  lua_pop(L, 1);
  return number;
}

bool push_existing_handle(lua_State *L, uint32_t number, const void *object) {
  if (!number) return false;
  push_handles(L);
  lua_rawgeti(L, -1, number);
  const Handle *handle = lua_touserdata(L, -1);
  if (!handle || handle->object != object) {
    lua_pop(L, 2);
    return false;
  }
  lua_replace(L, -2);
  return true;
}

void *to_handle(lua_State *L, int index, const HandleType *type) {
  const Handle *handle = lua_touserdata(L, index);
  return handle && lua_rawlen(L, index) == sizeof *handle && handle->type == type ? handle->object
                                                                                  : NULL;
}

void *check_handle(lua_State *L, int index, const HandleType *type) {
  void *object = to_handle(L, index, type);
  if (!object) luaL_typeerror(L, index, type->name);
  return object;
}
