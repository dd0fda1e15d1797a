/* Comparing trees and texts, and carrying trees between the two sides of a comparison. */
#include "core/diff/keyed.h"
#include "core/diff/lines.h"
#include "core/diff/pack.h"
#include "lua/host_schema.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "lua/value.h"

static void push_difference(lua_State *L, const Difference *difference) {
  lua_createtable(L, 0, 7);
  set_text(L, "path", difference->path);
  set_text(L, "old_path", difference->before_path);
  set_text(L, "new_path", difference->after_path);
  set_node(L, "old", difference->before);
  set_node(L, "new", difference->after);
  set_boolean(L, "is_order", difference->is_order);
  set_boolean(L, "is_unordered", difference->is_unordered);
}

static int host_keyed(lua_State *L) {
  Heap *heap = enter(L);
  Differences found = diff_keyed(heap, to_optional_node(L, 1), to_optional_node(L, 2),
                                 to_schema(L, 3), list_keys_parse(heap, to_optional_node(L, 4)));
  lua_createtable(L, (int)found.count, 0);
  for (size_t i = 0; i < found.count; i++) {
    push_difference(L, &found.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_lines(lua_State *L) {
  Heap *heap = enter(L);
  const Node *lines =
      diff_lines(heap, check_text(L, 1), check_text(L, 2), (size_t)luaL_checkinteger(L, 3));
  lua_createtable(L, (int)lines->count, 0);
  for (size_t i = 0; i < lines->count; i++) {
    push_node(L, tree_value(lines, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_pack(lua_State *L) {
  Heap *heap = enter(L);
  push_text(L, value_pack(heap, to_node(L, 1)));
  return 1;
}

static int host_unpack(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, value_unpack(heap, check_text(L, 1)));
  return 1;
}

const luaL_Reg HOST_DIFF[] = {
    {"keyed", host_keyed},   {"lines", host_lines}, {"pack", host_pack},
    {"unpack", host_unpack}, {NULL, NULL},
};
