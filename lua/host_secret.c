/* The secrets that report_text redacts, and the searches of trees for them. */
#include "core/path.h"
#include "core/redact.h"
#include "lua/modules.h"
#include "lua/value.h"

static int host_add(lua_State *L) {
  Heap *heap = enter(L);
  Runtime *runtime = runtime_of(L);
  Text secret = check_text(L, 1);
  if (!runtime->secrets) runtime->secrets = map_new(heap, NO_ORIGIN);
  if (secret.length) map_set(heap, runtime->secrets, secret, null_new(heap, NO_ORIGIN));
  return 0;
}

static int host_redact(lua_State *L) {
  Heap *heap = enter(L);
  push_text(L, redact(heap, runtime_of(L)->secrets, check_text(L, 1)));
  return 1;
}

typedef struct Search {
  lua_State *L;
  bool (*matches)(const struct Search *search, const Node *node);
  Text key, value;
} Search;

/* Appends the paths of the matches to the table on top of the stack. */
static void find(const Search *search, const Node *node, const Trail *trail, int depth) {
  lua_State *L = search->L;
  Heap *heap = &runtime_of(L)->heap;
  check_depth(heap, node->origin, depth);
  if (search->matches(search, node)) {
    push_text(L, trail_text(heap, trail));
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  for (size_t i = 0; is_collection(node) && i < node->count; i++)
    find(search, tree_value(node, i), &(Trail){trail, tree_entry(node, i)->key, i}, depth + 1);
}

static int push_paths(lua_State *L, const Search *search) {
  const Node *root = check_tree(L, 1);
  lua_newtable(L);
  find(search, root, NULL, 0);
  return 1;
}

static bool holds_secret(const Search *search, const Node *node) {
  return is_string(node) && has_secret(runtime_of(search->L)->secrets, node->string);
}

static int host_find_strings(lua_State *L) {
  enter(L);
  return push_paths(L, &(Search){.L = L, .matches = holds_secret});
}

static bool has_field(const Search *search, const Node *node) {
  const Node *field = map_get(node, search->key);
  return is_string(field) && text_equal(field->string, search->value);
}

static int host_find_maps(lua_State *L) {
  enter(L);
  return push_paths(L, &(Search){L, has_field, check_text(L, 2), check_text(L, 3)});
}

const luaL_Reg HOST_SECRET[] = {
    {"add", host_add},
    {"redact", host_redact},
    {"find_strings", host_find_strings},
    {"find_maps", host_find_maps},
    {NULL, NULL},
};
