/* A scalar that passes through Lua loses its origin. While history is kept, the last few that a
 * recipe has read are remembered, so that a statement which stores an equal one can credit it. */
#ifndef LUA_READS_H
#define LUA_READS_H

#include "lua/runtime.h"

/* For a binding that returns `value`. It counts if the function at `level` is a user's. */
void reads_note(lua_State *L, const Node *value, int level);

/* The same for a value that counts whoever asked for it. */
void reads_add(lua_State *L, const Node *value);

/* The latest string with this text that was read, or NULL. */
const Node *reads_find_text(const Runtime *runtime, Text text);

/* For a scalar that was just made from a Lua value. Returns it. */
Node *reads_credit(Runtime *runtime, Node *fresh);

#endif
