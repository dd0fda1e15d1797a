/* Trees that index, assign and iterate like tables. TREE_HANDLE has the metamethods. */
#ifndef LUA_PROXY_H
#define LUA_PROXY_H

#include "lua/value.h"

/* `next` for the tree at index 1 and the key at index 2. */
int proxy_next(lua_State *L);

#endif
