/* The one way for the core to run Lua code. */
#ifndef LUA_CALLBACK_H
#define LUA_CALLBACK_H

#include "lua/runtime.h"

/* Calls `body` with the value at `index` and then `context`, as light userdata. Neither kind of
 * unwinding crosses this call, so it may be made inside an `attempt`, and nothing is collected
 * meanwhile. A Lua error becomes a `fail`. */
void call_back(lua_State *L, lua_CFunction body, int index, void *context);

#endif
