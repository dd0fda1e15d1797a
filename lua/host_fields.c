/* Entries of trees, each named by its holder and its key or position. A scalar that passes through
 * Lua loses its spelling and origin; these functions keep both. */
#include <math.h>

#include "core/field_edit.h"
#include "core/layout.h"
#include "core/replace.h"
#include "core/yaml/resolve.h"
#include "core/yaml/retype.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "lua/value.h"

static Origin entry_origin(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return NO_ORIGIN;
  const Entry *entry = to_entry(L, index);
  return (entry ? entry->value : check_tree(L, index))->origin;
}

/* Stores into the entry that the first two arguments name. A list grows by one item at most. */
static void store(lua_State *L, Heap *heap, Node *value) {
  Node *holder = check_tree(L, 1);
  Entry *entry = to_entry(L, 1);
  if (entry) {
    entry_replace(heap, entry, value);
  } else if (is_map(holder)) {
    map_set(heap, holder, check_text(L, 2), value);
  } else {
    list_append(heap, holder, value);
  }
}

static const HandleType SEARCH_HANDLE = {"field search", NULL};

static int host_search(lua_State *L) {
  Heap *heap = enter(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  FieldSpec *specs = heap_array(heap, count, sizeof *specs);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    lua_getfield(L, -1, "path");
    lua_getfield(L, -2, "create");
    specs[i] = (FieldSpec){check_text(L, -2), lua_toboolean(L, -1)};
    lua_pop(L, 3);
  }
  push_handle(L, &SEARCH_HANDLE, field_search_new(heap, specs, count, lua_toboolean(L, 2)));
  return 1;
}

/* The first two arguments are the root and the search. */
static Fields run_search(lua_State *L, Heap *heap, FieldCreation creation, Origin origin) {
  return field_search_run(heap, check_handle(L, 2, &SEARCH_HANDLE), check_tree(L, 1), creation,
                          origin);
}

/* Moves the value on top to the end of the array below it. */
static void append(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int host_find(lua_State *L) {
  static const char *const creations[] = {"nothing", "holder", "map", NULL};
  Heap *heap = enter(L);
  FieldCreation creation = (FieldCreation)luaL_checkoption(L, 3, "nothing", creations);
  Fields fields = run_search(L, heap, creation, entry_origin(L, 4));
  if (fields.count == 0) return 0;
  lua_createtable(L, (int)(3 * fields.count), 0);
  for (size_t i = 0; i < fields.count; i++) {
    push_node(L, fields.items[i].holder);
    lua_rawseti(L, -2, (lua_Integer)(3 * i) + 1);
    push_text(L, fields.items[i].key);
    lua_rawseti(L, -2, (lua_Integer)(3 * i) + 2);
    lua_pushinteger(L, (lua_Integer)fields.items[i].spec + 1);
    lua_rawseti(L, -2, (lua_Integer)(3 * i) + 3);
  }
  return 1;
}

static int host_edit(lua_State *L) {
  static const char *const edits[] = {"set", "fill", "retype", "prefix", "suffix", NULL};
  Heap *heap = enter(L);
  FieldEdit edit = (FieldEdit)luaL_checkoption(L, 3, NULL, edits);
  const Entry *from = to_entry(L, 4);
  luaL_argcheck(L, from && !is_collection(from->value), 5, "no such scalar");
  Node *value = from->value;
  Fields fields = run_search(L, heap, CREATE_HOLDER, value->origin);
  for (size_t i = 0; i < fields.count; i++)
    field_edit(heap, fields.items[i], edit, value);
  return 0;
}

static bool lacks_key(Field field, Text key) {
  const Node *map = map_get(field.holder, field.key);
  return is_map(map) && !map_entry(map, key);
}

/* Appends the maps that lack the key of `entry`, if there are several, to the array on top. */
static void append_newcomers(lua_State *L, Fields fields, const Entry *entry) {
  Text key = entry->key->string;
  int count = 0;
  for (size_t i = 0; i < fields.count; i++)
    count += lacks_key(fields.items[i], key);
  if (count < 2) return;
  lua_createtable(L, count, 2);
  set_text(L, "key", key);
  set_node(L, "value", entry->value);
  for (size_t i = 0; i < fields.count; i++) {
    if (!lacks_key(fields.items[i], key)) continue;
    push_node(L, map_get(fields.items[i].holder, fields.items[i].key));
    append(L);
  }
  append(L);
}

static int host_stamp(lua_State *L) {
  Heap *heap = enter(L);
  const Node *values = check_map(L, 3);
  Fields fields = run_search(L, heap, CREATE_MAP, values->origin);
  lua_settop(L, 4);
  for (size_t i = 0; lua_istable(L, 4) && i < values->count; i++)
    append_newcomers(L, fields, tree_entry(values, i));
  for (size_t i = 0; i < fields.count; i++) {
    Node *map = field_map(heap, fields.items[i], values);
    if (map) map_stamp(heap, map, values);
  }
  return 0;
}

static int host_stamp_map(lua_State *L) {
  Heap *heap = enter(L);
  map_stamp(heap, check_map(L, 1), check_map(L, 2));
  return 0;
}

static int host_spelling(lua_State *L) {
  Heap *heap = enter(L);
  const Entry *entry = to_entry(L, 1);
  push_text(L, scalar_spelling(heap, entry ? entry->value : NULL));
  lua_pushboolean(L, entry && is_string(entry->value) && entry->value->style > STYLE_PLAIN);
  return 2;
}

static int host_is_alias(lua_State *L) {
  enter(L);
  const Entry *entry = to_entry(L, 1);
  const Slot *slot = entry ? entry->slot : NULL;
  lua_pushboolean(L, slot && slot->style == STYLE_ALIAS);
  lua_pushboolean(L, slot && slot->merges);
  return 2;
}

static int host_identity(lua_State *L) {
  Heap *heap = enter(L);
  const Node *doc = check_tree(L, 1);
  const Node *metadata = map_field(doc, "metadata");
  const Node *parts[] = {map_field(doc, "apiVersion"), map_field(doc, "kind"),
                         map_field(metadata, "name"), map_field(metadata, "namespace")};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    push_text(L, is_absent(parts[i]) ? TEXT("") : scalar_spelling(heap, parts[i]));
  return COUNT_OF(parts);
}

static int host_copy(lua_State *L) {
  Heap *heap = enter(L);
  const Entry *from = to_entry(L, 3);
  luaL_argcheck(L, from, 4, "no such entry");
  store(L, heap, tree_copy(heap, from->value));
  return 0;
}

static int host_put(lua_State *L) {
  Heap *heap = enter(L);
  Origin origin = entry_origin(L, 4);
  bool is_text = lua_type(L, 3) == LUA_TSTRING;
  Node *value = is_text ? string_new(heap, origin, check_text(L, 3)) : to_owned_node(L, 3);
  // A tree with content has the spans of its text, which a new origin would contradict.
  luaL_argcheck(L, !is_collection(value) || !value->layout, 3, "use copy for what was read");
  value->origin = origin;
  store(L, heap, value);
  return 0;
}

static int host_put_plain(lua_State *L) {
  Heap *heap = enter(L);
  // The text is a source of its own, so that the value has a spelling.
  Source *source = source_new(heap, TEXT("(text)"), check_text(L, 3));
  source->host = entry_origin(L, 4);
  Origin span = origin_at(source, 0, source->text.length);
  Node *value = resolve_plain_as_kustomize(heap, span, source->text);
  if (value->type == TYPE_FLOAT && !isfinite(value->real))
    value = string_new(heap, span, source->text);
  if (!is_string(value) && source->text.length) value->style = STYLE_PLAIN;
  store(L, heap, value);
  return 0;
}

static int host_retype(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, retype_as_kustomize(heap, to_node(L, 1)));
  return 1;
}

const luaL_Reg HOST_FIELDS[] = {
    {"search", host_search},
    {"find", host_find},
    {"retype", host_retype},
    {"edit", host_edit},
    {"stamp", host_stamp},
    {"stamp_map", host_stamp_map},
    {"spelling", host_spelling},
    {"copy", host_copy},
    {"identity", host_identity},
    {"put", host_put},
    {"put_plain", host_put_plain},
    {"is_alias", host_is_alias},
    {NULL, NULL},
};
