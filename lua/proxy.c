#include "lua/proxy.h"

#include "core/buffer.h"
#include "core/history.h"
#include "core/json/json.h"
#include "lua/reads.h"
#include "lua/secret_data.h"

/* The whole number at `index`, or 0. Unlike lua_tointeger, takes no strings. */
static lua_Integer to_position(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TNUMBER ? lua_tointeger(L, index) : 0;
}

/* A map's keys are strings, and t[9000] finds "9000". `bytes` is NULL for other values. */
static Text to_key(lua_State *L, int index) {
  if (lua_type(L, index) == LUA_TSTRING) return check_text(L, index);
  int is_whole = false;
  lua_Integer number = lua_tointegerx(L, index, &is_whole);
  if (!is_whole) return (Text){0};
  return text_of(lua_pushfstring(L, "%I", number));
}

/* NULL gives nil. */
static void push_value_of(lua_State *L, const Node *map, const Entry *entry) {
  push_node(L, entry ? entry->value : NULL);
  if (entry) secret_data_note_entry(L, map, entry);
}

static int proxy_index(lua_State *L) {
  const Node *node = check_tree(L, 1);
  const Entry *entry = NULL;
  if (is_map(node)) {
    Text key = to_key(L, 2);
    if (key.bytes) entry = map_entry(node, key);
  } else {
    lua_Integer position = to_position(L, 2);
    if (position >= 1 && position <= node->count) entry = tree_entry(node, (size_t)position - 1);
  }
  if (entry && runtime_of(L)->heap.keeps_history) reads_note(L, entry->value, 1);
  push_value_of(L, node, entry);
  return 1;
}

static void assign_in_map(lua_State *L, Heap *heap, Node *map) {
  Text key = to_key(L, 2);
  if (!key.bytes)
    fail_at(heap, NO_ORIGIN, "the key of a map must be a string or an integer, not a %s",
            luaL_typename(L, 2));
  if (lua_isnil(L, 3)) {
    map_remove(heap, map, key, recipe_cause(L));
    return;
  }
  const Node *tree = to_tree(L, 3);
  if (tree && tree == map_get(map, key)) return;
  // Before the entry is found: the value may hold this map, and copying that moves its entries.
  Node *value = to_stored_node(L, 3);
  Entry *entry = map_entry(map, key);
  if (entry) {
    assign_node(heap, entry, value);
  } else {
    Origin origin = tree ? recipe_origin(L) : value->origin;
    tree_append(heap, map, (Entry){.key = string_new(heap, origin, key), .value = value});
  }
}

static void store_item(lua_State *L, Heap *heap, Node *list, size_t position) {
  if (position == list->count) {
    list_append(heap, list, to_stored_node(L, 3));
  } else if (to_tree(L, 3) != tree_value(list, position)) {
    assign_node(heap, tree_entry(list, position), to_stored_node(L, 3));
  }
}

static void assign_in_list(lua_State *L, Heap *heap, Node *list) {
  lua_Integer position = to_position(L, 2);
  lua_Integer count = list->count;
  if (lua_type(L, 2) == LUA_TSTRING)
    fail(heap, list, "cannot set '%s' on a list; choose an item first, as in list[1]",
         lua_tostring(L, 2));
  if (position < 1 || position > count + 1)
    fail(heap, list, "cannot set item %s of a list of %u; the next free position is %u",
         describe_key(L, 2), list->count, list->count + 1);

  if (!lua_isnil(L, 3)) {
    store_item(L, heap, list, (size_t)position - 1);
  } else if (position == count) {
    note_item_removal(heap, list, list->count - 1, recipe_cause(L));
    list_truncate(list, list->count - 1);
  } else if (position < count) {
    fail(heap, list, "setting item %s to nil would leave a hole; use table.remove",
         describe_key(L, 2));
  }
}

static int proxy_assign(lua_State *L) {
  Heap *heap = enter(L);
  Node *node = check_tree(L, 1);
  if (to_position(L, 2) == 1 && !lua_isnil(L, 3)) settle_as_list(node);
  if (is_map(node)) {
    assign_in_map(L, heap, node);
  } else {
    assign_in_list(L, heap, node);
  }
  return 0;
}

static int proxy_length(lua_State *L) {
  const Node *node = check_tree(L, 1);
  lua_pushinteger(L, is_list(node) ? node->count : 0);
  return 1;
}

static int push_entry(lua_State *L, const Node *node, size_t position) {
  if (position >= node->count) {
    lua_pushnil(L);
    return 1;
  }
  const Entry *entry = tree_entry(node, position);
  if (entry->key) push_node(L, entry->key);
  if (!entry->key) lua_pushinteger(L, (lua_Integer)position + 1);
  push_node(L, entry->value);
  return 2;
}

int proxy_next(lua_State *L) {
  const Node *node = check_tree(L, 1);
  if (is_list(node)) return push_entry(L, node, (size_t)to_position(L, 2));

  Text key = lua_isnoneornil(L, 2) ? (Text){0} : to_key(L, 2);
  const Entry *entry;
  if (!map_next(node, key.bytes ? &key : NULL, &entry))
    return luaL_error(
        L, "the key given to next is no longer in this map; use pairs to delete as you go");
  push_node(L, entry ? entry->key : NULL);
  push_value_of(L, node, entry);
  return entry ? 2 : 1;
}

/* Upvalues: the map, a list of the keys it had, and how many of those are done. */
static int next_remembered_key(lua_State *L) {
  const Node *map = check_tree(L, lua_upvalueindex(1));
  const Node *keys = check_tree(L, lua_upvalueindex(2));
  for (lua_Integer done = lua_tointeger(L, lua_upvalueindex(3)); done < keys->count; done++) {
    const Entry *entry = map_entry(map, tree_value(keys, (size_t)done)->string);
    if (!entry) continue;
    lua_pushinteger(L, done + 1);
    lua_replace(L, lua_upvalueindex(3));
    push_node(L, entry->key);
    push_value_of(L, map, entry);
    return 2;
  }
  return 0;
}

/* Walks the keys that a map has now, so that the loop may add and delete. */
static int proxy_pairs(lua_State *L) {
  Heap *heap = enter(L);
  const Node *node = check_tree(L, 1);
  lua_settop(L, 1);
  if (is_list(node)) {
    lua_pushcfunction(L, proxy_next);
    lua_insert(L, 1);
    return 2;
  }
  Node *keys = collection_new(heap, NO_ORIGIN, TYPE_LIST, node->count);
  for (size_t i = 0; i < node->count; i++)
    list_append(heap, keys, tree_entry(node, i)->key);
  push_node(L, keys);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_remembered_key, 3);
  return 1;
}

static int proxy_to_string(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  json_write(&out, check_tree(L, 1), (JsonStyle){.spaced = true, .quiet = true});
  push_text(L, buffer_text(&out));
  return 1;
}

static const luaL_Reg METAMETHODS[] = {
    {"__index", proxy_index}, {"__newindex", proxy_assign},    {"__len", proxy_length},
    {"__pairs", proxy_pairs}, {"__tostring", proxy_to_string}, {NULL, NULL},
};

const HandleType TREE_HANDLE = {"tree", METAMETHODS};
