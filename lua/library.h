/* Our changes to Lua's standard library. Each function alters the globals that are already open. */
#ifndef LUA_LIBRARY_H
#define LUA_LIBRARY_H

#include "lua/runtime.h"

/* `type`, `tostring` and `string.format`, which know trees and print no addresses, and a
 * `setmetatable` without finalizers. */
void library_open_basics(lua_State *L);

/* `next` and `pairs`, in sorted order. */
void library_open_iteration(lua_State *L);

/* `table.insert`, `remove` and `move`, which move a tree's entries, and a stable `sort`. */
void library_open_tables(lua_State *L);

/* Puts each function in `module`, with the one that it replaces as its upvalue. */
void replace_functions(lua_State *L, const char *module, const luaL_Reg *functions);

/* Runs the replaced function on the same arguments. */
static inline int call_replaced(lua_State *L) {
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

#endif
