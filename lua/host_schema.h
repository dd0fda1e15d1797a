#ifndef LUA_HOST_SCHEMA_H
#define LUA_HOST_SCHEMA_H

#include "lua/runtime.h"

/* The schema at `index`, which may be nil. Its references go to the built-in table. */
Schema to_schema(lua_State *L, int index);

#endif
