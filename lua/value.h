/* Lua values to and from nodes. Tables are read raw, so no conversion runs Lua code. */
#ifndef LUA_VALUE_H
#define LUA_VALUE_H

#include "lua/handle.h"

extern const HandleType TREE_HANDLE;

/* Makes the `null` value. */
void values_open(lua_State *L);

void push_null(lua_State *L);
bool is_null(lua_State *L, int index);

/* A scalar as a Lua value, a collection as its proxy, NULL as nil. */
void push_node(lua_State *L, const Node *node);

static inline void push_text(lua_State *L, Text text) {
  lua_pushlstring(L, text.bytes, text.length);
}

static inline Text check_text(lua_State *L, int index) {
  Text text;
  text.bytes = luaL_checklstring(L, index, &text.length);
  return text;
}

/* A key, for a message. Unlike luaL_tolstring, runs no Lua code and shows no address. */
static inline const char *describe_key(lua_State *L, int index) {
  return lua_isstring(L, index) ? lua_tostring(L, index) : luaL_typename(L, index);
}

/* The collection behind a proxy, or behind a table whose metatable has it as `__tree`; or NULL. */
Node *to_tree(lua_State *L, int index);
Node *check_tree(lua_State *L, int index);

static inline Node *check_map(lua_State *L, int index) {
  Node *map = check_tree(L, index);
  luaL_argcheck(L, is_map(map), index, "map expected");
  return map;
}

/* The entry that a tree and the key or position after it name; NULL if there is none. */
Entry *to_entry(lua_State *L, int index);

/* Any value as a node to read. A tree is not copied. */
Node *to_node(lua_State *L, int index);

/* Any value as a node that nothing else holds. */
Node *to_owned_node(lua_State *L, int index);

/* The same as to_node, but NULL for nil. */
static inline Node *to_optional_node(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? NULL : to_node(L, index);
}

/* A Lua array of values as a list, to read. */
Node *to_node_list(lua_State *L, int index);

/* The node that a tree or { tree, path } names, or NULL. Where the path leads nowhere, it is the
 * last node on the way. */
const Node *to_named_node(lua_State *L, int index);

/* The origin of that node, or the one that { file = ..., line = ... } names. */
Origin to_origin(lua_State *L, int index);

/* Any value as a node to store in a tree. An empty table refuses writes from then on. */
Node *to_stored_node(lua_State *L, int index);

/* Stores such a node, unless it equals the one that is there. */
void assign_node(Heap *heap, Entry *entry, Node *value);

#endif
