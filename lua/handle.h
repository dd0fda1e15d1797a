/* Heap objects as Lua values.
 *
 * A weak table keeps one userdata for each object, so == is identity and a handle works as a table
 * key. The handles that Lua still holds are the heap's roots. */
#ifndef LUA_HANDLE_H
#define LUA_HANDLE_H

#include "lua/runtime.h"

typedef struct HandleType {
  const char *name;
  const luaL_Reg *metamethods; /* may be NULL */
} HandleType;

/* `mode` is that of `__mode`. */
void push_weak_table(lua_State *L, const char *mode);

void handles_open(lua_State *L);
void handles_mark(lua_State *L, Heap *heap);

void push_handle(lua_State *L, const HandleType *type, const void *object);

/* NULL if the value at `index` is no handle of that type. */
void *to_handle(lua_State *L, int index, const HandleType *type);
void *check_handle(lua_State *L, int index, const HandleType *type);

#endif
