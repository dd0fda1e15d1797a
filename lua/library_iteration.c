/* Lua's order of keys changes from run to run. Ours is booleans, numbers, then strings by byte. */
#include <stdlib.h>

#include "lua/library.h"
#include "lua/proxy.h"

typedef struct Key {
  int type;
  bool is_integer;
  lua_Integer integer; /* or the boolean */
  lua_Number number;
  Text string;
} Key;

static Key to_sortable(lua_State *L, int index) {
  Key key = {.type = lua_type(L, index), .is_integer = lua_isinteger(L, index)};
  if (key.type == LUA_TSTRING) {
    key.string = check_text(L, index);
  } else if (key.type == LUA_TNUMBER) {
    key.integer = lua_tointeger(L, index);
    key.number = lua_tonumber(L, index);
  } else if (key.type == LUA_TBOOLEAN) {
    key.number = (lua_Number)(key.integer = lua_toboolean(L, index));
  } else {
    luaL_error(L, "cannot iterate over a table whose keys are tables or functions, because their "
                  "order would differ from run to run; keep them in a list as well");
  }
  return key;
}

static void push_key(lua_State *L, const Key *key) {
  if (key->type == LUA_TSTRING) {
    push_text(L, key->string);
  } else if (key->type == LUA_TBOOLEAN) {
    lua_pushboolean(L, key->integer != 0);
  } else if (key->is_integer) {
    lua_pushinteger(L, key->integer);
  } else {
    lua_pushnumber(L, key->number);
  }
}

static int compare_keys(const void *first, const void *second) {
  const Key *a = first;
  const Key *b = second;
  if (a->type != b->type) return a->type - b->type;
  if (a->type == LUA_TSTRING) return text_compare(a->string, b->string);
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  return (a->integer > b->integer) - (a->integer < b->integer);
}

/* The collector could take a key from it while only C points to that. */
static void refuse_weak_table(lua_State *L) {
  if (luaL_getmetafield(L, 1, "__mode") != LUA_TNIL)
    luaL_error(L,
               "cannot iterate over a weak table, because its keys would differ from run to run");
}

/* Pushes an array of the keys of the table at index 1, those after `after` if that is not NULL.
 * Its element 0 counts the keys that have been visited. */
static void push_sorted_keys(lua_State *L, const Key *after) {
  refuse_weak_table(L);
  size_t most = 0;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
    most++;
  Key *keys = lua_newuserdatauv(L, most * sizeof *keys, 0);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    keys[count] = to_sortable(L, -2);
    count += !after || compare_keys(&keys[count], after) > 0;
  }
  qsort(keys, count, sizeof *keys, compare_keys);

  lua_createtable(L, (int)count, 1);
  for (size_t i = 0; i < count; i++) {
    push_key(L, &keys[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_remove(L, -2);
}

static lua_Integer visited_count(lua_State *L, int keys) {
  lua_rawgeti(L, keys, 0);
  lua_Integer count = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return count;
}

/* Pushes the next of the sorted keys that the table still has, and its value. */
static int visit_next(lua_State *L, int table, int keys) {
  for (lua_Integer position = visited_count(L, keys) + 1;; position++) {
    if (lua_rawgeti(L, keys, position) == LUA_TNIL) return 1;
    lua_pushinteger(L, position);
    lua_rawseti(L, keys, 0);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) != LUA_TNIL) return 2;
    lua_pop(L, 2);
  }
}

static int next_of_pairs(lua_State *L) {
  return visit_next(L, lua_upvalueindex(1), lua_upvalueindex(2));
}

static int sorted_pairs(lua_State *L) {
  if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(L, 1);
    lua_call(L, 1, 3);
    return 3;
  }
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  push_sorted_keys(L, NULL);
  lua_pushcclosure(L, next_of_pairs, 2);
  return 1;
}

/* `next(t)` is mostly a test for emptiness, which needs no sorting. */
static int first_entry(lua_State *L) {
  Key least = {.type = LUA_TNIL};
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    Key key = to_sortable(L, -2);
    if (least.type == LUA_TNIL || compare_keys(&key, &least) < 0) least = key;
  }
  if (least.type == LUA_TNIL) {
    lua_pushnil(L);
    return 1;
  }
  push_key(L, &least);
  lua_pushvalue(L, -1);
  lua_rawget(L, 1);
  return 2;
}

static bool continues_walk(lua_State *L, int keys) {
  if (!lua_istable(L, keys)) return false;
  lua_rawgeti(L, keys, visited_count(L, keys));
  bool continues = lua_rawequal(L, -1, 2);
  lua_pop(L, 1);
  return continues;
}

static void remember_walk(lua_State *L, int keys) {
  lua_pushvalue(L, 1);
  lua_pushvalue(L, keys);
  lua_rawset(L, lua_upvalueindex(1));
}

/* The upvalue is a weak table of the sorted keys of each table that is being walked. */
static int sorted_next(lua_State *L) {
  lua_settop(L, 2);
  if (to_tree(L, 1)) return proxy_next(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  if (lua_isnil(L, 2)) {
    remember_walk(L, 2);
    return first_entry(L);
  }
  lua_pushvalue(L, 1);
  lua_rawget(L, lua_upvalueindex(1));
  if (!continues_walk(L, 3)) {
    Key after = to_sortable(L, 2);
    push_sorted_keys(L, &after);
    lua_replace(L, 3);
    remember_walk(L, 3);
  }
  return visit_next(L, 1, 3);
}

void library_open_iteration(lua_State *L) {
  lua_pushcfunction(L, sorted_pairs);
  lua_setglobal(L, "pairs");
  push_weak_table(L, "k");
  lua_pushcclosure(L, sorted_next, 1);
  lua_setglobal(L, "next");
}
