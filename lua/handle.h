/* Heap objects as Lua values.
 *
 * Each handle is a userdata with a number in a weak array. Those that Lua still holds are the
 * heap's roots. A tree remembers its number and has one handle at a time, so == is identity and a
 * tree works as a table key. */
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

/* Makes a new handle. Returns its number, which is never 0. */
uint32_t push_handle(lua_State *L, const HandleType *type, const void *object);

/* Pushes nothing, and returns false, unless `object` still has the handle of that number. */
bool push_existing_handle(lua_State *L, uint32_t number, const void *object);

/* NULL if the value at `index` is no handle of that type. */
void *to_handle(lua_State *L, int index, const HandleType *type);
void *check_handle(lua_State *L, int index, const HandleType *type);

#endif
