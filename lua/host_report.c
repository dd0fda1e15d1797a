/* Messages that the stdlib words, places and writes. */
#include "core/near_miss.h"
#include "lua/modules.h"
#include "lua/report.h"
#include "lua/value.h"

static int host_format(lua_State *L) {
  enter(L);
  push_text(L, report_format(runtime_of(L), to_origin(L, 1), "", luaL_checkstring(L, 2)));
  return 1;
}

static int host_warn(lua_State *L) {
  Heap *heap = enter(L);
  report_warning(heap, to_origin(L, 1), luaL_checkstring(L, 2));
  return 0;
}

static int host_warn_first(lua_State *L) {
  Heap *heap = enter(L);
  report_first_warning(heap, to_origin(L, 1), luaL_checkstring(L, 2));
  return 0;
}

static int host_write(lua_State *L) {
  enter(L);
  if (lua_isnoneornil(L, 2)) {
    report_text(runtime_of(L), check_text(L, 1));
  } else {
    report_once(runtime_of(L), check_text(L, 1), check_text(L, 2));
  }
  return 0;
}

static int host_hold(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, runtime_of(L)->held);
  runtime_of(L)->held = list_new(heap, NO_ORIGIN);
  return 1;
}

static int host_drop_warnings(lua_State *L) {
  bool was_dropping = runtime_of(L)->drops_warnings;
  runtime_of(L)->drops_warnings = lua_toboolean(L, 1);
  lua_pushboolean(L, was_dropping);
  return 1;
}

static int host_place(lua_State *L) {
  Heap *heap = enter(L);
  lua_pushstring(L,
                 origin_describe(heap, lua_isnoneornil(L, 1) ? recipe_origin(L) : to_origin(L, 1)));
  return 1;
}

static int host_hint(lua_State *L) {
  Heap *heap = enter(L);
  NearMiss miss = {.word = check_text(L, 1)};
  const Node *candidates = to_node_list(L, 2);
  for (size_t i = 0; i < candidates->count; i++) {
    const Node *candidate = tree_value(candidates, i);
    if (is_string(candidate)) near_miss_offer(&miss, candidate->string);
  }
  lua_pushstring(L, near_miss_hint(heap, &miss));
  return 1;
}

static int host_expect_recipe(lua_State *L) {
  runtime_of(L)->has_recipe = true;
  return 0;
}

const luaL_Reg HOST_REPORT[] = {
    {"expect_recipe", host_expect_recipe},
    {"format", host_format},
    {"warn", host_warn},
    {"warn_first", host_warn_first},
    {"write", host_write},
    {"place", host_place},
    {"hint", host_hint},
    {"hold", host_hold},
    {"drop_warnings", host_drop_warnings},
    {NULL, NULL},
};
