/* Entries of trees, each named by its holder and its key or position. A scalar that passes through
 * Lua loses its spelling and origin; these functions keep both. */
#include <math.h>

#include "core/field_spec.h"
#include "core/replace.h"
#include "core/yaml/resolve.h"
#include "lua/modules.h"
#include "lua/value.h"

/* NULL if there is none. */
static Entry *to_entry(lua_State *L, int index) {
  const Node *holder = check_tree(L, index);
  if (is_map(holder)) return map_entry(holder, check_text(L, index + 1));
  lua_Integer position = luaL_checkinteger(L, index + 1);
  if (position < 1 || position > holder->count) return NULL;
  return tree_entry(holder, (size_t)position - 1);
}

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

static int host_find(lua_State *L) {
  static const char *const creations[] = {"nothing", "holder", "map", NULL};
  Heap *heap = enter(L);
  Fields fields = field_spec_find(heap, check_tree(L, 1), check_text(L, 2),
                                  (FieldCreation)luaL_checkoption(L, 3, "nothing", creations),
                                  entry_origin(L, 4));
  if (fields.count == 0) return 0;
  lua_createtable(L, (int)(2 * fields.count), 0);
  for (size_t i = 0; i < fields.count; i++) {
    push_node(L, fields.items[i].holder);
    lua_rawseti(L, -2, (lua_Integer)(2 * i) + 1);
    push_text(L, fields.items[i].key);
    lua_rawseti(L, -2, (lua_Integer)(2 * i) + 2);
  }
  return 1;
}

static int host_spelling(lua_State *L) {
  Heap *heap = enter(L);
  const Entry *entry = to_entry(L, 1);
  push_text(L, scalar_spelling(heap, entry ? entry->value : NULL));
  lua_pushboolean(L, entry && is_string(entry->value) && entry->value->style > STYLE_PLAIN);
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

const luaL_Reg HOST_FIELDS[] = {
    {"find", host_find}, {"spelling", host_spelling},
    {"copy", host_copy}, {"identity", host_identity},
    {"put", host_put},   {"put_plain", host_put_plain},
    {NULL, NULL},
};
