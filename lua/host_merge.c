/* Each function edits its first argument if that is a tree. The patch is copied first, because it
 * could be a part of that tree. */
#include "core/merge/merge.h"
#include "lua/host_schema.h"
#include "lua/modules.h"
#include "lua/value.h"

/* Spares the copy where the caller says, at index 5, that the patch is a tree of its own. */
static const Node *to_strategic_patch(lua_State *L) {
  return lua_toboolean(L, 5) ? to_node(L, 2) : to_owned_node(L, 2);
}

static int host_deep(lua_State *L) {
  static const char *const list_modes[] = {"replace", "append", "union", NULL};
  Heap *heap = enter(L);
  DeepOptions options = {.keep_nulls = lua_toboolean(L, 3),
                         .lists = (ListMode)luaL_checkoption(L, 4, "replace", list_modes),
                         .keys = list_keys_parse(heap, to_optional_node(L, 5))};
  push_node(L, merge_deep(heap, to_node(L, 1), to_owned_node(L, 2), &options));
  return 1;
}

static int host_strategic(lua_State *L) {
  Heap *heap = enter(L);
  ListKeys keys = list_keys_parse(heap, to_optional_node(L, 4));
  push_node(L, merge_strategic(heap, to_node(L, 1), to_strategic_patch(L), to_schema(L, 3), keys));
  return 1;
}

static int host_strategic_as_kustomize(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, merge_strategic_as_kustomize(heap, to_node(L, 1), to_strategic_patch(L),
                                            to_schema(L, 3), lua_toboolean(L, 4)));
  return 1;
}

static int host_json_patch(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, merge_json_patch(heap, to_node(L, 1), to_owned_node(L, 2), lua_toboolean(L, 3)));
  return 1;
}

const luaL_Reg HOST_MERGE[] = {
    {"deep", host_deep},
    {"strategic", host_strategic},
    {"strategic_as_kustomize", host_strategic_as_kustomize},
    {"json_patch", host_json_patch},
    {NULL, NULL},
};
