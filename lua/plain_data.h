/* Plain Lua data as bytes, for the messages between a process and its forks. */
#ifndef LUA_PLAIN_DATA_H
#define LUA_PLAIN_DATA_H

#include "core/buffer.h"
#include "lua/runtime.h"

/* Takes booleans, numbers, strings, and tables of those, which are read raw. A tree comes back as
 * a plain table. */
void plain_data_write(lua_State *L, int index, Buffer *out);

/* Pushes the value at the start of `rest`, and takes it off that. */
void plain_data_read(lua_State *L, Text *rest);

#endif
