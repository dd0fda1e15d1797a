/* What runs per byte or per node when a chart is loaded and rendered. */
#include "core/archive.h"
#include "core/helm/manifests.h"
#include "core/helm/values.h"
#include "core/source_map.h"
#include "core/template/template.h"
#include "core/yaml/resolve.h"
#include "lua/host_template.h"
#include "lua/modules.h"
#include "lua/value.h"

static int host_unpack(lua_State *L) {
  Heap *heap = enter(L);
  ArchiveLimits limits = {(size_t)luaL_checkinteger(L, 3), (size_t)luaL_checkinteger(L, 4)};
  push_node(L, archive_read(heap, to_origin(L, 2), check_text(L, 1), &limits));
  lua_pushinteger(L, (lua_Integer)limits.total);
  return 2;
}

/* Values */

static int host_add_defaults(lua_State *L) {
  Heap *heap = enter(L);
  values_add_defaults(heap, check_map(L, 1), check_map(L, 2), to_node(L, 3), lua_toboolean(L, 4));
  return 0;
}

static int host_copy_for_defaults(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, values_copy_for_defaults(heap, check_map(L, 1), check_map(L, 2), to_node(L, 3)));
  return 1;
}

static int host_fill(lua_State *L) {
  Heap *heap = enter(L);
  values_fill(heap, check_map(L, 1), check_map(L, 2));
  return 0;
}

static int host_inherit_globals(lua_State *L) {
  Heap *heap = enter(L);
  values_inherit_globals(heap, check_map(L, 1), check_map(L, 2));
  return 0;
}

static int host_check_types(lua_State *L) {
  Heap *heap = enter(L);
  values_check_types(heap, check_map(L, 1), check_map(L, 2), check_text(L, 3));
  return 0;
}

/* Rendering */

static int host_files(lua_State *L) {
  Heap *heap = enter(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  Node *files = collection_new(heap, NO_ORIGIN, TYPE_MAP, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    lua_getfield(L, -1, "name");
    lua_getfield(L, -2, "path");
    lua_getfield(L, -3, "content");
    Origin origin = origin_at(source_new_without_text(heap, check_text(L, -2)), 1, 0);
    map_set(heap, files, check_text(L, -3), string_new(heap, origin, check_text(L, -1)));
    lua_pop(L, 4);
  }
  template_retype(heap, files, GO_FILES);
  push_node(L, files);
  return 1;
}

static int host_nil_string_map(lua_State *L) {
  Heap *heap = enter(L);
  Node *map = map_new(heap, NO_ORIGIN);
  template_retype(heap, map, GO_STRING_MAP);
  map->go_nil = true;
  push_node(L, map);
  return 1;
}

static int host_manifests(lua_State *L) {
  Heap *heap = enter(L);
  Manifests manifests = manifests_read(heap, check_template_output(L, 1));
  push_node(L, manifests.documents);
  push_node(L, manifests.trimmed_last);
  return 2;
}

static void push_spelling(lua_State *L, Heap *heap, const Node *scalar) {
  push_text(L, is_absent(scalar) ? TEXT("") : scalar_spelling(heap, scalar));
}

static int host_head(lua_State *L) {
  Heap *heap = enter(L);
  const Node *documents = check_tree(L, 1);
  lua_Integer position = luaL_checkinteger(L, 2);
  luaL_argcheck(L, position >= 1 && position <= documents->count, 2, "position expected");
  ManifestHead head = manifest_head(heap, tree_value(documents, (size_t)position - 1));
  push_spelling(L, heap, head.kind);
  if (!head.hooks) return 1;
  push_spelling(L, heap, head.hooks);
  return 2;
}

static int host_is_alike(lua_State *L) {
  lua_pushboolean(L, outputs_are_alike(check_template_output(L, 1), check_template_output(L, 2)));
  return 1;
}

const luaL_Reg HOST_HELM[] = {
    {"unpack", host_unpack},
    {"add_defaults", host_add_defaults},
    {"copy_for_defaults", host_copy_for_defaults},
    {"fill", host_fill},
    {"inherit_globals", host_inherit_globals},
    {"check_types", host_check_types},
    {"files", host_files},
    {"nil_string_map", host_nil_string_map},
    {"manifests", host_manifests},
    {"head", host_head},
    {"is_alike", host_is_alike},
    {NULL, NULL},
};
