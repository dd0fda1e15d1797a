#include "lua/report.h"

#include <stdio.h>

#include "core/buffer.h"
#include "core/near_miss.h"
#include "core/path.h"
#include "core/redact.h"
#include "core/source_map.h"
#include "lua/modules.h"
#include "lua/value.h"

static Text format_message(Runtime *runtime, Origin origin, const char *label,
                           const char *message) {
  Heap *heap = &runtime->heap;
  const char *recipe = origin_describe(heap, recipe_origin(runtime->thread));
  const char *place = origin.source ? origin_describe(heap, origin) : recipe;
  Buffer out = buffer_new(heap);
  buffer_format(&out, "%s: %s%s", *place ? place : "gitops-lua", label, message);
  const char *value = origin_describe(heap, origin_of_printed_byte(origin));
  if (*value && strcmp(place, value) != 0)
    buffer_format(&out, "\n  the value comes from %s", value);
  if (*recipe && strcmp(place, recipe) != 0) buffer_format(&out, "\n  at %s", recipe);
  return buffer_text(&out);
}

void report_raise(Heap *heap) {
  Runtime *runtime = heap->host.context;
  Failure failure = heap->failure;
  if (failure.out_of_memory) {
    runtime->next_collection = 1;
    lua_pushliteral(runtime->thread,
                    "not enough memory"); // Lua takes this for its own memory error.
  } else {
    push_text(runtime->thread, format_message(runtime, failure.origin, "", failure.message));
  }
  lua_error(runtime->thread);
}

static void write_or_hold(Runtime *runtime, Text text, bool is_warning) {
  text = redact(&runtime->heap, runtime->secrets, text);
  if (!runtime->held) {
    (void)fwrite(text.bytes, 1, text.length, stderr);
    return;
  }
  Heap *heap = &runtime->heap;
  Node *message = map_new(heap, NO_ORIGIN);
  map_set(heap, message, TEXT("text"), string_new(heap, NO_ORIGIN, text));
  map_set(heap, message, TEXT("once"), boolean_new(heap, NO_ORIGIN, is_warning));
  list_append(heap, runtime->held, message);
}

void report_text(Runtime *runtime, Text text) {
  write_or_hold(runtime, text, false);
}

static void report_once(Runtime *runtime, Text text) {
  Heap *heap = &runtime->heap;
  if (!runtime->warnings) runtime->warnings = map_new(heap, NO_ORIGIN);
  if (map_entry(runtime->warnings, text)) return;
  map_set(heap, runtime->warnings, text, null_new(heap, NO_ORIGIN));
  write_or_hold(runtime, text, true);
}

void report_warning(Heap *heap, Origin origin, const char *message) {
  Runtime *runtime = heap->host.context;
  if (runtime->drops_warnings) return;
  Text text = format_message(runtime, origin, "warning: ", message);
  report_once(runtime, text_format(heap, "%s\n", text.bytes));
}

static Origin origin_along(lua_State *L, Node *root, int path_index) {
  if (!root || lua_isnil(L, path_index)) return root ? root->origin : NO_ORIGIN;
  Heap *heap = &runtime_of(L)->heap;
  Path path = path_parse(heap, check_text(L, path_index));
  Matches matches = path_find(heap, root, &path);
  return (matches.count ? matches.items[0].value : matches.missed_at)->origin;
}

Origin to_origin(lua_State *L, int index) {
  const Node *tree = to_tree(L, index);
  if (tree || !lua_istable(L, index)) return tree ? tree->origin : NO_ORIGIN;
  index = lua_absindex(L, index);
  Origin origin;
  lua_pushliteral(L, "file");
  if (lua_rawget(L, index) == LUA_TSTRING) {
    lua_pushliteral(L, "line");
    lua_rawget(L, index);
    const Source *source = source_new_without_text(&runtime_of(L)->heap, check_text(L, -2));
    origin = origin_at(source, (size_t)lua_tointeger(L, -1), 0);
  } else {
    lua_pop(L, 1);
    lua_rawgeti(L, index, 1);
    lua_rawgeti(L, index, 2);
    origin = origin_along(L, to_tree(L, -2), -1);
  }
  lua_pop(L, 2);
  return origin;
}

static int host_format(lua_State *L) {
  enter(L);
  push_text(L, format_message(runtime_of(L), to_origin(L, 1), "", luaL_checkstring(L, 2)));
  return 1;
}

static int host_warn(lua_State *L) {
  Heap *heap = enter(L);
  report_warning(heap, to_origin(L, 1), luaL_checkstring(L, 2));
  return 0;
}

static int host_write(lua_State *L) {
  enter(L);
  (lua_toboolean(L, 2) ? report_once : report_text)(runtime_of(L), check_text(L, 1));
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
    {"write", host_write},
    {"place", host_place},
    {"hint", host_hint},
    {"hold", host_hold},
    {"drop_warnings", host_drop_warnings},
    {NULL, NULL},
};
