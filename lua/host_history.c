/* Recording and tracing where values came from. An entry is named by its holder and its key. */
#include "core/history.h"
#include "core/trace.h"
#include "lua/host_template.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "lua/value.h"

static Entry *check_entry(lua_State *L, int index) {
  Entry *entry = to_entry(L, index);
  luaL_argcheck(L, entry, index + 1, "no such entry");
  return entry;
}

static int host_enable(lua_State *L) {
  enter(L)->keeps_history = true;
  return 0;
}

/* Recording */

static void relocate(Heap *heap, Entry *entry, Origin origin) {
  entry->value = history_move(heap, entry->value, origin);
  // With a style, the origin would have to spell the value.
  entry->value->style = STYLE_NONE;
}

static int host_locate(lua_State *L) {
  Heap *heap = enter(L);
  Entry *entry = heap->keeps_history ? to_entry(L, 1) : NULL;
  Origin origin = entry ? to_origin(L, 3) : NO_ORIGIN;
  if (origin.source && !is_collection(entry->value)) relocate(heap, entry, origin);
  return 0;
}

static int host_locate_in_file(lua_State *L) {
  Heap *heap = enter(L);
  Entry *entry = heap->keeps_history ? to_entry(L, 1) : NULL;
  if (!entry || !is_string(entry->value)) return 0;
  Text content = entry->value->string;
  relocate(heap, entry, origin_at(source_new(heap, check_text(L, 3), content), 0, content.length));
  return 0;
}

static int host_copied(lua_State *L) {
  Heap *heap = enter(L);
  Entry *entry = heap->keeps_history ? to_entry(L, 1) : NULL;
  if (!entry || is_collection(entry->value)) return 0;
  Origin origin = history_derived(heap, entry->value->origin, to_origin(L, 3), &entry->value, 1);
  entry->value = history_move(heap, entry->value, origin);
  return 0;
}

static int host_outrank(lua_State *L) {
  Heap *heap = enter(L);
  if (!heap->keeps_history) return 0;
  Entry *entry = check_entry(L, 1);
  entry->value = history_outrank(heap, entry->value, check_entry(L, 3)->value);
  return 0;
}

static int host_supersede(lua_State *L) {
  Heap *heap = enter(L);
  Node *new = check_map(L, 1);
  if (heap->keeps_history) history_replace(heap, new, check_map(L, 2), new);
  return 0;
}

/* Tracing */

static void push_link(lua_State *L, const Link *link);

static void set_links(lua_State *L, const char *field, const Buffer *links) {
  lua_newtable(L);
  for (size_t i = 0; i < links->length / sizeof(Link *); i++) {
    push_link(L, ((Link **)buffer_items(links))[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, field);
}

static void push_link(lua_State *L, const Link *link) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_newtable(L);
  set_node(L, "value", link->value);
  lua_pushstring(L, link->position.file);
  lua_setfield(L, -2, "file");
  set_integer(L, "line", link->position.line);
  set_text(L, "text", link->text);
  set_boolean(L, "is_cut", link->is_cut);
  set_links(L, "inputs", &link->inputs);
  set_links(L, "replaced", &link->replaced);
}

static void push_gaps(lua_State *L, Buffer found) {
  const Gap *gaps = buffer_items(&found);
  lua_newtable(L);
  for (size_t i = 0; i < found.length / sizeof *gaps; i++) {
    push_link(L, gaps[i].link);
    set_node(L, "key", gaps[i].key);
    set_text(L, "rest", gaps[i].rest);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static const Node *check_subject(lua_State *L, int index) {
  return lua_isnoneornil(L, index + 1) ? check_tree(L, index) : check_entry(L, index)->value;
}

static int host_trace(lua_State *L) {
  Heap *heap = enter(L);
  push_link(L, trace_value(heap, check_subject(L, 1)));
  return 1;
}

static int host_removals(lua_State *L) {
  Heap *heap = enter(L);
  push_gaps(L, trace_removals(heap, check_tree(L, 1)));
  return 1;
}

static int host_skips(lua_State *L) {
  Heap *heap = enter(L);
  push_gaps(L, trace_skips(heap, check_subject(L, 2), check_text(L, 1)));
  return 1;
}

static int host_skipped_lines(lua_State *L) {
  Heap *heap = enter(L);
  push_gaps(L, trace_skipped_lines(heap, check_template_output(L, 2), check_text(L, 1)));
  return 1;
}

const luaL_Reg HOST_HISTORY[] = {
    {"enable", host_enable},
    {"locate", host_locate},
    {"copied", host_copied},
    {"supersede", host_supersede},
    {"trace", host_trace},
    {"removals", host_removals},
    {"skips", host_skips},
    {"outrank", host_outrank},
    {"locate_in_file", host_locate_in_file},
    {"skipped_lines", host_skipped_lines},
    {NULL, NULL},
};
