/* The secrets that report_text redacts, and the search of trees for them. */
#include "core/path.h"
#include "core/redact.h"
#include "lua/modules.h"
#include "lua/secret_data.h"
#include "lua/value.h"

static int host_add(lua_State *L) {
  Heap *heap = enter(L);
  Runtime *runtime = runtime_of(L);
  Text secret = check_text(L, 1);
  if (!runtime->secrets) runtime->secrets = map_new(heap, NO_ORIGIN);
  if (secret.length) map_set(heap, runtime->secrets, secret, null_new(heap, NO_ORIGIN));
  return 0;
}

static int host_list(lua_State *L) {
  const Node *secrets = runtime_of(L)->secrets;
  lua_newtable(L);
  for (size_t i = 0; secrets && i < secrets->count; i++) {
    push_text(L, tree_entry(secrets, i)->key->string);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_redact(lua_State *L) {
  Heap *heap = enter(L);
  push_text(L, redact(heap, runtime_of(L)->secrets, check_text(L, 1)));
  return 1;
}

static bool holds_secret(const Node *node, const void *secrets) {
  return is_string(node) && has_secret(secrets, node->string);
}

static int host_find_strings(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, paths_where(heap, check_tree(L, 1), holds_secret, runtime_of(L)->secrets));
  return 1;
}

static int host_is_data(lua_State *L) {
  lua_pushboolean(L, secret_data_is(L, 1));
  return 1;
}

static int host_watch(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  secret_data_watch(L, 1);
  return 0;
}

const luaL_Reg HOST_SECRET[] = {
    {"add", host_add},
    {"list", host_list},
    {"redact", host_redact},
    {"find_strings", host_find_strings},
    {"is_data", host_is_data},
    {"watch", host_watch},
    {NULL, NULL},
};
