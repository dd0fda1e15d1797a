/* Makes new nodes of Lua values. */
#include <math.h>
#include <stdlib.h>

#include "core/limits.h"
#include "core/path.h"
#include "lua/reads.h"
#include "lua/value.h"

typedef struct Conversion {
  lua_State *L;
  Heap *heap;
  Origin origin;
  int depth;
} Conversion;

static Node *convert(Conversion *conversion, int index, const Trail *trail);

static _Noreturn void fail_in(const Conversion *conversion, const Trail *trail,
                              const char *problem) {
  Heap *heap = conversion->heap;
  if (!trail) fail_at(heap, NO_ORIGIN, "%s", problem);
  fail_at(heap, NO_ORIGIN, "at %s: %s", trail_text(heap, trail).bytes, problem);
}

static Node *convert_list(Conversion *conversion, int table, size_t count, const Trail *trail) {
  Node *list = collection_new(conversion->heap, conversion->origin, TYPE_LIST, count);
  for (size_t i = 0; i < count; i++) {
    if (lua_rawgeti(conversion->L, table, (lua_Integer)i + 1) == LUA_TNIL)
      fail_in(conversion, trail,
              "this table has a [1], so it is a list, but it has holes or named "
              "keys too; use null for an item without a value");
    list_append(conversion->heap, list, convert(conversion, -1, &(Trail){trail, NULL, i}));
    lua_pop(conversion->L, 1);
  }
  return list;
}

static Node *convert_key(Conversion *conversion, int index, const Trail *trail) {
  lua_State *L = conversion->L;
  Heap *heap = conversion->heap;
  if (lua_type(L, index) == LUA_TSTRING)
    return string_new(heap, conversion->origin, check_text(L, index));
  if (!lua_isinteger(L, index))
    fail_in(conversion, trail, "the keys of a map must be strings or integers");
  return string_new(heap, conversion->origin,
                    text_format(heap, LUA_INTEGER_FMT, lua_tointeger(L, index)));
}

/* Lua keeps no order, so the keys that lead a manifest come first and the rest are sorted. */
static int key_rank(Text key) {
  return text_is(key, "apiVersion") ? 0
         : text_is(key, "kind")     ? 1
         : text_is(key, "metadata") ? 2
         : text_is(key, "name")     ? 3
                                    : 4;
}

static int compare_entries(const void *first, const void *second) {
  Text a = ((const Entry *)first)->key->string;
  Text b = ((const Entry *)second)->key->string;
  int order = key_rank(a) - key_rank(b);
  return order ? order : text_compare(a, b);
}

static Node *convert_map(Conversion *conversion, int table, size_t count, const Trail *trail) {
  lua_State *L = conversion->L;
  Heap *heap = conversion->heap;
  Node *map = collection_new(heap, conversion->origin, TYPE_MAP, count);
  // The entries are gathered and sorted in the map's own room, and then appended in place.
  Entry *entries = map->entries;
  size_t found = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    Node *key = convert_key(conversion, -2, trail);
    entries[found++] =
        (Entry){.key = key, .value = convert(conversion, -1, &(Trail){trail, key, 0})};
  }
  // A weak table may have lost entries since they were counted.
  qsort(entries, found, sizeof *entries, compare_entries);
  for (size_t i = 0; i < found; i++) {
    if (i > 0 && text_equal(entries[i].key->string, entries[i - 1].key->string))
      fail_in(conversion, &(Trail){trail, entries[i].key, 0},
              "this key is both a string and an integer");
    tree_append(heap, map, entries[i]);
  }
  map->undecided = found == 0;
  return map;
}

static Node *convert_table(Conversion *conversion, int table, const Trail *trail) {
  lua_State *L = conversion->L;
  if (++conversion->depth > LIMIT_DEPTH)
    fail_at(conversion->heap, NO_ORIGIN,
            "this table contains itself, or nests deeper than the limit of %d levels", LIMIT_DEPTH);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    count++;
  bool has_first = lua_rawgeti(L, table, 1) != LUA_TNIL;
  lua_pop(L, 1);
  bool is_marked = count == 0 && luaL_getmetafield(L, table, "__list") != LUA_TNIL;
  lua_pop(L, is_marked);
  Node *node = has_first || is_marked ? convert_list(conversion, table, count, trail)
                                      : convert_map(conversion, table, count, trail);
  conversion->depth--;
  return node;
}

static Node *convert_number(Conversion *conversion, int index, const Trail *trail) {
  lua_State *L = conversion->L;
  if (lua_isinteger(L, index))
    return integer_new(conversion->heap, conversion->origin, lua_tointeger(L, index));
  double value = lua_tonumber(L, index);
  if (!isfinite(value))
    fail_in(conversion, trail, "NaN and infinity cannot be stored, because JSON has neither");
  return number_new(conversion->heap, conversion->origin, value);
}

/* NULL for a value of any other type. */
static Node *convert_scalar(Conversion *conversion, int index, int type, const Trail *trail) {
  lua_State *L = conversion->L;
  Heap *heap = conversion->heap;
  if (type == LUA_TSTRING) return string_new(heap, conversion->origin, check_text(L, index));
  if (type == LUA_TNUMBER) return convert_number(conversion, index, trail);
  if (type == LUA_TBOOLEAN) return boolean_new(heap, conversion->origin, lua_toboolean(L, index));
  return NULL;
}

static Node *convert(Conversion *conversion, int index, const Trail *trail) {
  lua_State *L = conversion->L;
  Heap *heap = conversion->heap;
  int type = lua_type(L, index);
  Node *scalar = convert_scalar(conversion, index, type, trail);
  if (scalar) return heap->keeps_history ? reads_credit(runtime_of(L), scalar) : scalar;
  if (is_null(L, index)) return null_new(heap, conversion->origin);

  const Node *tree = to_tree(L, index);
  if (tree) return tree_copy(heap, tree);
  if (type == LUA_TTABLE) return convert_table(conversion, lua_absindex(L, index), trail);
  if (lua_isnoneornil(L, index))
    fail_in(conversion, trail, "a value is missing (nil); YAML's null is written null");
  fail_in(
      conversion, trail,
      text_format(heap, "a %s is not data, and cannot be put in a tree", luaL_typename(L, index))
          .bytes);
}

Node *to_owned_node(lua_State *L, int index) {
  // A tree has its own origins, which spares the search for the recipe's line.
  const Node *tree = to_tree(L, index);
  if (tree) return tree_copy(&runtime_of(L)->heap, tree);
  return convert(&(Conversion){L, &runtime_of(L)->heap, recipe_origin(L), 0}, index, NULL);
}
