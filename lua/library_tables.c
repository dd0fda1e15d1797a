/* Lua's table functions shift items by assignment, which would copy a tree's items, detach the
 * proxies that a recipe holds and leave comments behind. These move the entries themselves. */
#include "core/history.h"
#include "lua/library.h"
#include "lua/value.h"

static Node *check_list(lua_State *L, Heap *heap, int index) {
  Node *list = check_tree(L, index);
  if (!is_list(list) && !list->undecided)
    fail(heap, list, "this is a map, but the table function needs a list");
  return list;
}

static size_t check_position(lua_State *L, int index, size_t last) {
  lua_Integer position = luaL_checkinteger(L, index);
  luaL_argcheck(L, position >= 1 && (lua_Unsigned)position <= last, index,
                "position out of bounds");
  return (size_t)position - 1;
}

/* Inserting what was just removed is a move, so the item keeps its comments and spelling. */
static Entry entry_for(Runtime *runtime, Node *value) {
  const Entry *removed = runtime->removed ? tree_entry(runtime->removed, 0) : NULL;
  if (!removed || !tree_equal(&runtime->heap, removed->value, value))
    return (Entry){.value = value};
  runtime->removed = NULL;
  return (Entry){.value = is_collection(value) ? value : removed->value, .slot = removed->slot};
}

static int table_insert(lua_State *L) {
  if (!to_tree(L, 1)) return call_replaced(L);
  Heap *heap = enter(L);
  Node *list = check_list(L, heap, 1);
  int last = lua_gettop(L);
  if (last != 2 && last != 3) return luaL_error(L, "wrong number of arguments to 'insert'");
  size_t position = last == 3 ? check_position(L, 2, list->count + 1) : list->count;
  Entry entry = entry_for(runtime_of(L), to_stored_node(L, last));
  settle_as_list(list);
  list_insert(heap, list, position, entry);
  return 0;
}

static int table_remove(lua_State *L) {
  if (!to_tree(L, 1)) return call_replaced(L);
  Heap *heap = enter(L);
  Node *list = check_list(L, heap, 1);
  lua_Integer wanted = luaL_optinteger(L, 2, list->count);
  size_t position =
      wanted == list->count ? (size_t)wanted - 1 : check_position(L, 2, list->count + 1);
  if (position >= list->count) {
    lua_pushnil(L);
    return 1;
  }
  Node *removed = collection_new(heap, NO_ORIGIN, TYPE_LIST, 1);
  note_item_removal(heap, list, position, recipe_cause(L));
  tree_append(heap, removed, list_remove(list, position));
  runtime_of(L)->removed = removed;
  push_node(L, tree_value(removed, 0));
  return 1;
}

static int table_move(lua_State *L) {
  int target_index = lua_isnoneornil(L, 5) ? 1 : 5;
  if (!to_tree(L, 1) || !to_tree(L, target_index) ||
      luaL_checkinteger(L, 3) < luaL_checkinteger(L, 2))
    return call_replaced(L);
  Heap *heap = enter(L);
  const Node *source = check_list(L, heap, 1);
  Node *target = check_list(L, heap, target_index);
  size_t first = check_position(L, 2, source->count);
  size_t count = check_position(L, 3, source->count) + 1 - first;
  size_t to = check_position(L, 4, target->count + 1);

  Entry *moved = heap_array(heap, count, sizeof *moved);
  for (size_t i = 0; i < count; i++) {
    const Entry *entry = tree_entry(source, first + i);
    bool is_overwritten = source == target && first + i >= to && first + i < to + count;
    moved[i] = is_overwritten ? *entry : entry_copy(heap, entry);
  }
  settle_as_list(target);
  for (size_t i = 0; i < count; i++) {
    if (to + i < target->count) {
      *tree_entry(target, to + i) = moved[i];
    } else {
      tree_append(heap, target, moved[i]);
    }
  }
  lua_pushvalue(L, target_index);
  return 1;
}

/* While sorting, the stack holds the list, the comparison or nil, and a copy of the items. */
enum { LIST = 1, COMPARISON, ITEMS };

static bool comes_before(lua_State *L, uint32_t a, uint32_t b) {
  bool has_comparison = !lua_isnil(L, COMPARISON);
  if (has_comparison) lua_pushvalue(L, COMPARISON);
  lua_rawgeti(L, ITEMS, a + 1);
  lua_rawgeti(L, ITEMS, b + 1);
  if (has_comparison) lua_call(L, 2, 1);
  bool result = has_comparison ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
  lua_pop(L, has_comparison ? 1 : 2);
  return result;
}

static void merge_sort(lua_State *L, uint32_t *order, uint32_t *spare, size_t count) {
  if (count < 2) return;
  size_t middle = count / 2;
  merge_sort(L, order, spare, middle);
  merge_sort(L, order + middle, spare, count - middle);
  memcpy(spare, order, middle * sizeof *order);
  for (size_t left = 0, right = middle, out = 0; left < middle; out++) {
    bool takes_right = right < count && comes_before(L, order[right], spare[left]);
    order[out] = takes_right ? order[right++] : spare[left++];
  }
}

static void reorder_tree(lua_State *L, const uint32_t *order, size_t count) {
  Heap *heap = enter(L);
  Node *list = check_list(L, heap, LIST);
  if (list->count != count) fail(heap, list, "this list changed while it was being sorted");
  Entry *before = heap_array(heap, count, sizeof *before);
  memcpy(before, tree_entry(list, 0), count * sizeof *before);
  for (size_t i = 0; i < count; i++)
    *tree_entry(list, i) = before[order[i]];
}

/* Lua's own sort is unstable, and takes its pivots from the clock. */
static int table_sort(lua_State *L) {
  bool is_tree = to_tree(L, LIST) != NULL;
  if (!is_tree) luaL_checktype(L, LIST, LUA_TTABLE);
  if (!lua_isnoneornil(L, COMPARISON)) luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
  lua_settop(L, COMPARISON);
  lua_Integer count = is_tree ? to_tree(L, LIST)->count : luaL_len(L, LIST);
  luaL_argcheck(L, count >= 0 && count < INT32_MAX, LIST, "array too big");

  lua_createtable(L, (int)count, 0);
  uint32_t *order = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *order, 0);
  if (is_tree) check_list(L, enter(L), LIST);
  for (lua_Integer i = 0; i < count; i++) {
    order[i] = (uint32_t)i;
    lua_geti(L, LIST, i + 1);
    lua_rawseti(L, ITEMS, i + 1);
  }
  merge_sort(L, order, order + count, (size_t)count);

  if (is_tree) reorder_tree(L, order, (size_t)count);
  for (lua_Integer i = 0; !is_tree && i < count; i++) {
    lua_rawgeti(L, ITEMS, order[i] + 1);
    lua_seti(L, LIST, i + 1);
  }
  return 0;
}

void library_open_tables(lua_State *L) {
  static const luaL_Reg functions[] = {{"insert", table_insert},
                                       {"remove", table_remove},
                                       {"move", table_move},
                                       {"sort", table_sort},
                                       {NULL, NULL}};
  replace_functions(L, "table", functions);
}
