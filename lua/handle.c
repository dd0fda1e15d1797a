#include "lua/handle.h"

typedef struct Handle {
  const HandleType *type;
  void *object;
} Handle;

static const char HANDLES_KEY = 0;

void push_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}

void handles_open(lua_State *L) {
  push_weak_table(L, "v");
  lua_rawsetp(L, LUA_REGISTRYINDEX, &HANDLES_KEY);
}

void handles_mark(lua_State *L, Heap *heap) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &HANDLES_KEY);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    heap_mark(heap, lua_touserdata(L, -2));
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

void push_handle(lua_State *L, const HandleType *type, const void *object) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &HANDLES_KEY);
  if (lua_rawgetp(L, -1, object) == LUA_TNIL) {
    lua_pop(L, 1);
    *(Handle *)lua_newuserdatauv(L, sizeof(Handle), 0) = (Handle){type, (void *)object};
    push_metatable(L, type);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -3, object);
  }
  lua_remove(L, -2);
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
