#include "lua/secret_data.h"

#include "lua/callback.h"
#include "lua/value.h"

static const char NOTED_KEY = 0;
static const char WATCHER_KEY = 0;

static bool is_data_of_secret(const Node *map, const Node *key) {
  if (!key ||
      !(text_equal(key->string, TEXT("data")) || text_equal(key->string, TEXT("stringData"))))
    return false;
  const Node *kind = map_get(map, TEXT("kind"));
  return is_string(kind) && text_equal(kind->string, TEXT("Secret"));
}

static void push_noted(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &NOTED_KEY) != LUA_TNIL) return;
  lua_pop(L, 1);
  push_weak_table(L, "k");
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &NOTED_KEY);
}

static void note_top(lua_State *L) {
  push_noted(L);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

bool secret_data_is(lua_State *L, int index) {
  index = lua_absindex(L, index);
  push_noted(L);
  lua_pushvalue(L, index);
  bool is_noted = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  return is_noted;
}

static bool was_noted(lua_State *L, const Node *map) {
  push_node(L, map);
  bool is_noted = secret_data_is(L, -1);
  lua_pop(L, 1);
  return is_noted;
}

static int call_watcher(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &WATCHER_KEY);
  lua_pushvalue(L, 1);
  lua_call(L, 1, 0);
  return 0;
}

/* The stdlib reads what is no secret there, such as the name in a cluster's Secret. */
static void tell_watcher(lua_State *L, int level) {
  lua_Debug frame;
  if (!lua_getstack(L, level, &frame) || !lua_getinfo(L, "S", &frame)) return;
  if (is_stdlib_frame(&frame)) return;
  call_back(L, call_watcher, -1, NULL);
}

void secret_data_note_entry(lua_State *L, const Node *map, const Entry *entry) {
  if (is_map(entry->value)) {
    if (is_data_of_secret(map, entry->key)) note_top(L);
  } else if (runtime_of(L)->watches_secret_data && is_string(entry->value) && was_noted(L, map)) {
    tell_watcher(L, 1);
  }
}

void secret_data_note_match(lua_State *L, const Node *root, const Match *match) {
  const Trail *trail = match->trail;
  if (!trail) return;
  if (is_map(match->value)) {
    if (is_data_of_secret(match->parent, trail->key)) note_top(L);
  } else if (runtime_of(L)->watches_secret_data && is_string(match->value)) {
    bool is_in_root_data = trail->up && !trail->up->up && is_data_of_secret(root, trail->up->key);
    if (is_in_root_data || was_noted(L, match->parent)) tell_watcher(L, 2);
  }
}

void secret_data_watch(lua_State *L, int index) {
  lua_pushvalue(L, index);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &WATCHER_KEY);
  runtime_of(L)->watches_secret_data = true;
}
