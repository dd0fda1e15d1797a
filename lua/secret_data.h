/* Knows a Secret's `data` and `stringData` once Lua holds them apart from their Secret. Nodes have
 * no parent pointers, so each is noted at the moment that it is taken. */
#ifndef LUA_SECRET_DATA_H
#define LUA_SECRET_DATA_H

#include "core/path.h"
#include "lua/runtime.h"

/* Call after pushing the value of an entry of `map`, in a function that the user's Lua calls. */
void secret_data_note_entry(lua_State *L, const Node *map, const Entry *entry);

/* Call after pushing the value of a match, in a binding that a function of the stdlib wraps. */
void secret_data_note_match(lua_State *L, const Node *root, const Match *match);

/* Whether the value at `index` is such a map. */
bool secret_data_is(lua_State *L, int index);

/* From now on, the function at `index` gets each string that the user's own Lua takes from one. */
void secret_data_watch(lua_State *L, int index);

#endif
