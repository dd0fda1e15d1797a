/* The per-node work of expanding an ApplicationSet. */
#include "core/argo/argo.h"
#include "core/path.h"
#include "core/template/value.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "lua/value.h"

static int host_decode(lua_State *L) {
  Heap *heap = enter(L);
  Decoding decoding = {check_map(L, 1), lua_toboolean(L, 4), lua_toboolean(L, 5)};
  push_node(L, argo_decode(heap, &decoding, check_text(L, 2), to_node(L, 3)));
  return 1;
}

static int host_as_rendered(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, argo_as_rendered(heap, check_tree(L, 1)));
  return 1;
}

static int host_flatten(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, argo_flatten(heap, check_map(L, 1), REACH_LEAVES));
  return 1;
}

static int host_stringify(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, argo_flatten(heap, check_map(L, 1), REACH_TOP_LEVEL));
  return 1;
}

static int host_combine(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, argo_combine(heap, check_map(L, 1), check_map(L, 2)));
  return 1;
}

static int host_overlaps(lua_State *L) {
  Heap *heap = enter(L);
  Overlaps overlaps = argo_overlaps(heap, check_map(L, 1), check_map(L, 2), check_text(L, 3));
  lua_createtable(L, (int)overlaps.count, 0);
  for (size_t i = 0; i < overlaps.count; i++) {
    lua_createtable(L, 0, 3);
    set_text(L, "path", overlaps.items[i].path);
    set_node(L, "base", overlaps.items[i].base);
    set_node(L, "patch", overlaps.items[i].patch);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_keep(lua_State *L) {
  Heap *heap = enter(L);
  Node *list = check_tree(L, 1);
  luaL_argcheck(L, is_list(list), 1, "list expected");
  list_append(heap, list, check_tree(L, 2));
  return 0;
}

static int host_claim_name(lua_State *L) {
  Heap *heap = enter(L);
  Node *names = check_map(L, 1);
  Node *name = map_field(map_field(check_tree(L, 2), "metadata"), "name");
  if (!is_string(name) || !name->string.length) return 0;
  lua_pushboolean(L, true);
  size_t earlier = map_position(names, name->string);
  if (earlier == TEXT_NOT_FOUND) {
    tree_append(heap, names, (Entry){.key = name, .value = name});
    return 1;
  }
  lua_pushinteger(L, (lua_Integer)earlier + 1);
  return 2;
}

static int host_type_slice(lua_State *L) {
  static const char *const items[] = {"strings", "maps", NULL};
  Node *list = check_tree(L, 1);
  luaL_argcheck(L, is_list(list), 1, "list expected");
  with_go_type(list, luaL_checkoption(L, 2, NULL, items) == 0 ? GO_STRINGS : GO_MAPS);
  return 0;
}

/* Origins. A scalar that passes through Lua loses its own. */

static int host_carry(lua_State *L) {
  Heap *heap = enter(L);
  Node *target = check_map(L, 1);
  Text key = check_text(L, 2);
  const Node *value = map_get(check_map(L, 3), check_text(L, 4));
  if (value) {
    map_set(heap, target, key, tree_copy(heap, value));
  } else {
    map_delete(target, key);
  }
  return 0;
}

/* Nodes that were just made from Lua values are not shared yet, so they can still change. */
static void locate(Node *fresh, Origin origin) {
  fresh->origin = origin;
  fresh->undecided = false;
  for (size_t i = 0; is_collection(fresh) && i < fresh->count; i++) {
    Entry *entry = tree_entry(fresh, i);
    if (entry->key) locate(entry->key, origin);
    locate(entry->value, origin);
  }
}

static int host_located(lua_State *L) {
  enter(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  Node *tree = to_owned_node(L, 1);
  locate(tree, to_origin(L, 2));
  push_node(L, tree);
  return 1;
}

static int host_source_name(lua_State *L) {
  enter(L);
  const Source *source = to_origin(L, 1).source;
  lua_pushstring(L, source ? source->name : NULL);
  return 1;
}

static bool contains_part(const Node *node, const void *part) {
  return is_string(node) && text_contains(node->string, *(const Text *)part);
}

static int host_find_text(lua_State *L) {
  Heap *heap = enter(L);
  Text part = check_text(L, 2);
  const Node *paths = paths_where(heap, check_tree(L, 1), contains_part, &part);
  push_node(L, paths->count ? paths : NULL);
  return 1;
}

const luaL_Reg HOST_ARGO[] = {
    {"decode", host_decode},
    {"as_rendered", host_as_rendered},
    {"flatten", host_flatten},
    {"stringify", host_stringify},
    {"combine", host_combine},
    {"overlaps", host_overlaps},
    {"keep", host_keep},
    {"claim_name", host_claim_name},
    {"type_slice", host_type_slice},
    {"carry", host_carry},
    {"located", host_located},
    {"source_name", host_source_name},
    {"find_text", host_find_text},
    {NULL, NULL},
};
