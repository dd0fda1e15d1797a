/* The Lua tables that bindings return. */
#ifndef LUA_RECORD_H
#define LUA_RECORD_H

#include "lua/value.h"

/* These set a field of the table on top of the stack. */

static inline void set_text(lua_State *L, const char *field, Text text) {
  push_text(L, text);
  lua_setfield(L, -2, field);
}

static inline void set_integer(lua_State *L, const char *field, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, field);
}

static inline void set_boolean(lua_State *L, const char *field, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, field);
}

static inline void set_node(lua_State *L, const char *field, const Node *node) {
  push_node(L, node);
  lua_setfield(L, -2, field);
}

#endif
