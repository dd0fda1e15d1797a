#include "lua/value.h"

#include "core/buffer.h"
#include "core/history.h"
#include "core/path.h"
#include "core/replace.h"

/* null */

static const char NULL_KEY = 0;

static int index_null(lua_State *L) {
  Heap *heap = enter(L);
  fail_at(heap, NO_ORIGIN,
          "cannot index null (the field '%s'): a key with no value is null, which is not nil; "
          "use tree.get or tree.ensure",
          describe_key(L, 2));
}

static int null_to_string(lua_State *L) {
  lua_pushliteral(L, "null");
  return 1;
}

static const luaL_Reg NULL_METAMETHODS[] = {{"__index", index_null},
                                            {"__newindex", index_null},
                                            {"__tostring", null_to_string},
                                            {NULL, NULL}};

static const HandleType NULL_HANDLE = {"null", NULL_METAMETHODS};

void values_open(lua_State *L) {
  push_handle(L, &NULL_HANDLE, null_new(enter(L), NO_ORIGIN));
  lua_rawsetp(L, LUA_REGISTRYINDEX, &NULL_KEY);
}

void push_null(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &NULL_KEY);
}

bool is_null(lua_State *L, int index) {
  return to_handle(L, index, &NULL_HANDLE) != NULL;
}

/* Nodes to Lua */

static void push_tree(lua_State *L, Node *tree) {
  if (!push_existing_handle(L, tree->handle, tree))
    tree->handle = push_handle(L, &TREE_HANDLE, tree);
}

void push_node(lua_State *L, const Node *node) {
  if (!node) {
    lua_pushnil(L);
  } else if (is_collection(node)) {
    push_tree(L, (Node *)node);
  } else if (is_string(node)) {
    push_text(L, node->string);
  } else if (node->type == TYPE_INTEGER) {
    lua_pushinteger(L, node->integer);
  } else if (node->type == TYPE_FLOAT) {
    lua_pushnumber(L, node->real);
  } else if (node->type == TYPE_BOOLEAN) {
    lua_pushboolean(L, node->boolean);
  } else {
    push_null(L);
  }
}

Node *to_tree(lua_State *L, int index) {
  Node *tree = to_handle(L, index, &TREE_HANDLE);
  if (tree || lua_type(L, index) != LUA_TTABLE) return tree;
  if (luaL_getmetafield(L, index, "__tree") == LUA_TNIL) return NULL;
  tree = to_handle(L, -1, &TREE_HANDLE);
  lua_pop(L, 1);
  return tree;
}

Node *check_tree(lua_State *L, int index) {
  Node *node = to_tree(L, index);
  if (!node) luaL_typeerror(L, index, "tree");
  return node;
}

Entry *to_entry(lua_State *L, int index) {
  const Node *holder = check_tree(L, index);
  if (is_map(holder)) return map_entry(holder, check_text(L, index + 1));
  lua_Integer position = luaL_checkinteger(L, index + 1);
  if (position < 1 || position > holder->count) return NULL;
  return tree_entry(holder, (size_t)position - 1);
}

/* Lua to nodes */

Node *to_node(lua_State *L, int index) {
  Node *tree = to_tree(L, index);
  return tree ? tree : to_owned_node(L, index);
}

Node *to_node_list(lua_State *L, int index) {
  Node *tree = to_tree(L, index);
  if (tree) return tree;
  luaL_checktype(L, index, LUA_TTABLE);
  Heap *heap = &runtime_of(L)->heap;
  size_t count = lua_rawlen(L, index);
  Node *list = collection_new(heap, NO_ORIGIN, TYPE_LIST, count);
  for (size_t i = 1; i <= count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i);
    list_append(heap, list, to_node(L, -1));
    lua_pop(L, 1);
  }
  return list;
}

/* Origins */

static const Node *node_along(lua_State *L, Node *root, int path_index) {
  if (!root || lua_isnil(L, path_index)) return root;
  Heap *heap = &runtime_of(L)->heap;
  Path path = path_parse(heap, check_text(L, path_index));
  Matches matches = path_find(heap, root, &path);
  return matches.count ? matches.items[0].value : matches.missed_at;
}

const Node *to_named_node(lua_State *L, int index) {
  if (!lua_istable(L, index)) return to_tree(L, index);
  index = lua_absindex(L, index);
  lua_rawgeti(L, index, 1);
  lua_rawgeti(L, index, 2);
  const Node *node = node_along(L, to_tree(L, -2), -1);
  lua_pop(L, 2);
  return node;
}

Origin to_origin(lua_State *L, int index) {
  const Node *node = to_tree(L, index);
  if (node || !lua_istable(L, index)) return node ? node->origin : NO_ORIGIN;
  index = lua_absindex(L, index);
  lua_pushliteral(L, "file");
  if (lua_rawget(L, index) != LUA_TSTRING) {
    lua_pop(L, 1);
    node = to_named_node(L, index);
    return node ? node->origin : NO_ORIGIN;
  }
  lua_pushliteral(L, "line");
  lua_rawget(L, index);
  const Source *source = source_new_without_text(&runtime_of(L)->heap, check_text(L, -2));
  Origin origin = origin_at(source, (size_t)lua_tointeger(L, -1), 0);
  lua_pop(L, 2);
  return origin;
}

/* Assignment */

static int write_to_copied_table(lua_State *L) {
  fail_at(enter(L), NO_ORIGIN,
          "this table was copied into a tree at %s, so the tree would not see the write; "
          "take the live map from tree.ensure instead",
          lua_tostring(L, lua_upvalueindex(1)));
}

/* Catches `local l = m.labels or {}; m.labels = l; l.a = 1`, which would lose the write. */
static void guard_empty_table(lua_State *L, int index, const Node *copy) {
  if (!copy->undecided || lua_type(L, index) != LUA_TTABLE) return;
  if (lua_getmetatable(L, index)) {
    lua_pop(L, 1);
    return;
  }
  lua_createtable(L, 0, 1);
  lua_pushstring(L, origin_describe(&runtime_of(L)->heap, copy->origin));
  lua_pushcclosure(L, write_to_copied_table, 1);
  lua_setfield(L, -2, "__newindex");
  lua_setmetatable(L, index);
}

Node *to_stored_node(lua_State *L, int index) {
  Node *value = to_owned_node(L, index);
  guard_empty_table(L, lua_absindex(L, index), value);
  return value;
}

void assign_node(Heap *heap, Entry *entry, Node *value) {
  // An empty table equals an empty list, but must stay free to become one where there is a map.
  if (!value->undecided) {
    entry_replace(heap, entry, value);
  } else if (!is_list(entry->value) || entry->value->count > 0) {
    entry_store(heap, entry, value, value);
  }
}
