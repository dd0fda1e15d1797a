/* A text that stays on the heap, since a Lua string would be a second copy of a whole output. */
#ifndef LUA_HELD_TEXT_H
#define LUA_HELD_TEXT_H

#include "lua/runtime.h"

/* The bytes of `text` are a heap object. */
void push_held_text(lua_State *L, Text text);

/* Takes a string too. */
Text check_held_text(lua_State *L, int index);

#endif
