/* Paths, copies and comparisons: what the `tree` module is made of. */
#include "core/buffer.h"
#include "core/diff/positional.h"
#include "core/path.h"
#include "core/set_flag.h"
#include "core/source_map.h"
#include "lua/modules.h"
#include "lua/reads.h"
#include "lua/record.h"
#include "lua/secret_data.h"
#include "lua/value.h"

/* The path functions take a tree and a path, and raise for no match only when told to. */
typedef struct Query {
  Heap *heap;
  Node *root;
  Path path;
} Query;

static Query open_query(lua_State *L) {
  Heap *heap = enter(L);
  return (Query){heap, check_tree(L, 1), path_parse(heap, check_text(L, 2))};
}

static int finish_edit(lua_State *L, const Query *query, const Matches *matches,
                       int optional_index) {
  if (!matches->count && !lua_toboolean(L, optional_index))
    fail_unmatched(query->heap, &query->path, matches);
  lua_pushinteger(L, (lua_Integer)matches->count);
  return 1;
}

static void refuse_root(const Query *query) {
  if (query->path.count == 0)
    fail_at(query->heap, NO_ORIGIN, "the path is empty, so it names no entry");
}

static void refuse_wildcards(const Query *query) {
  for (size_t i = 0; i < query->path.count; i++) {
    if (query->path.steps[i].kind == STEP_ALL)
      fail_at(query->heap, NO_ORIGIN, "the path %.*s can match many values; use tree.select",
              TEXT_ARGS(query->path.text));
  }
}

static int host_get(lua_State *L) {
  Query query = open_query(L);
  refuse_wildcards(&query);
  Matches matches = path_find(query.heap, query.root, &query.path);
  push_node(L, matches.count && !is_absent(matches.items[0].value) ? matches.items[0].value : NULL);
  if (matches.count && query.heap->keeps_history) reads_note(L, matches.items[0].value, 2);
  if (matches.count) secret_data_note_match(L, query.root, matches.items);
  return 1;
}

static int host_select(lua_State *L) {
  Query query = open_query(L);
  Matches matches = path_find(query.heap, query.root, &query.path);
  lua_createtable(L, (int)matches.count, 0);
  for (size_t i = 0; i < matches.count; i++) {
    push_node(L, matches.items[i].value);
    secret_data_note_match(L, query.root, &matches.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_paths(lua_State *L) {
  Query query = open_query(L);
  Matches matches = path_find(query.heap, query.root, &query.path);
  finish_edit(L, &query, &matches, 3);
  lua_createtable(L, (int)matches.count, 0);
  for (size_t i = 0; i < matches.count; i++) {
    push_text(L, trail_text(query.heap, matches.items[i].trail));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_set(lua_State *L) {
  Query query = open_query(L);
  refuse_root(&query);
  // Taken first: the value may be invalid, or a part of the tree that is about to change.
  const Node *tree = to_tree(L, 3);
  Node *value = to_stored_node(L, 3);
  Matches matches = path_make(query.heap, query.root, &query.path, recipe_origin(L));
  for (size_t i = 0; i < matches.count; i++) {
    if (matches.items[i].value == tree) continue;
    assign_node(query.heap, match_entry(&matches.items[i]),
                i ? tree_copy(query.heap, value) : value);
  }
  return finish_edit(L, &query, &matches, 4);
}

static int host_delete(lua_State *L) {
  Query query = open_query(L);
  refuse_root(&query);
  Matches matches = path_find(query.heap, query.root, &query.path);
  matches_delete(query.heap, &matches, recipe_cause(L));
  return finish_edit(L, &query, &matches, 3);
}

static int host_ensure(lua_State *L) {
  Query query = open_query(L);
  refuse_wildcards(&query);
  Matches matches = path_make(query.heap, query.root, &query.path, recipe_origin(L));
  if (!matches.count) fail_unmatched(query.heap, &query.path, &matches);
  Node *value = matches.items[0].value;
  if (is_absent(value)) {
    value = match_entry(matches.items)->value = map_new(query.heap, recipe_origin(L));
    value->undecided = true;
  }
  if (!is_collection(value))
    fail(query.heap, value, "%.*s is %s, not a map or a list", TEXT_ARGS(query.path.text),
         type_phrase(value));
  push_node(L, value);
  secret_data_note_match(L, query.root, matches.items);
  return 1;
}

/* Pushes nothing, and returns false, if the origin is unknown. */
static bool push_position(lua_State *L, Heap *heap, Origin origin) {
  Position position = origin_position(heap, origin);
  if (!position.file) return false;
  lua_createtable(L, 0, 4);
  lua_pushstring(L, position.file);
  lua_setfield(L, -2, "file");
  set_integer(L, "line", position.line);
  set_integer(L, "column", position.column ? position.column : 1);
  return true;
}

static int host_origin(lua_State *L) {
  Query query = open_query(L);
  Matches matches = path_find(query.heap, query.root, &query.path);
  if (!matches.count || !push_position(L, query.heap, matches.items[0].value->origin)) return 0;
  if (push_position(L, query.heap, origin_of_printed_value(matches.items[0].value)))
    lua_setfield(L, -2, "value_from");
  return 1;
}

static int host_steps(lua_State *L) {
  static const char *const kinds[] = {"key", "index", "match", "all"};
  Heap *heap = enter(L);
  Path path = path_parse(heap, check_text(L, 1));
  lua_createtable(L, (int)path.count, 0);
  for (size_t i = 0; i < path.count; i++) {
    const Step *step = &path.steps[i];
    lua_createtable(L, 0, 4);
    lua_pushstring(L, kinds[step->kind]);
    lua_setfield(L, -2, "kind");
    set_text(L, "key", step->key);
    set_text(L, "value", step->value);
    set_text(L, "rest", text_from(path.text, step->start));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static bool has_field(const Node *node, const void *key_and_value) {
  const Text *wanted = key_and_value;
  const Node *field = map_get(node, wanted[0]);
  return is_string(field) && text_equal(field->string, wanted[1]);
}

static int host_find_maps(lua_State *L) {
  Heap *heap = enter(L);
  const Text wanted[] = {check_text(L, 2), check_text(L, 3)};
  push_node(L, paths_where(heap, check_tree(L, 1), has_field, wanted));
  return 1;
}

static int host_copy(lua_State *L) {
  enter(L);
  push_node(L, to_owned_node(L, 1));
  return 1;
}

/* Does not enter, which would make the copies that are waiting. */
static int host_copy_late(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  runtime->thread = L;
  late_copies_add(&runtime->heap, &runtime->late_copies, check_tree(L, 1));
  return 0;
}

static int host_take_late_copies(lua_State *L) {
  bool takes_originals = lua_toboolean(L, 1);
  if (!takes_originals) enter(L);
  LateCopies *copies = &runtime_of(L)->late_copies;
  push_node(L, copies->trees);
  *copies = (LateCopies){0};
  return 1;
}

static int host_list(lua_State *L) {
  Heap *heap = enter(L);
  Node *list = list_new(heap, recipe_origin(L));
  for (int i = 1; i <= lua_gettop(L); i++)
    list_append(heap, list, to_owned_node(L, i));
  push_node(L, list);
  return 1;
}

static int host_equal(lua_State *L) {
  Heap *heap = enter(L);
  lua_pushboolean(L, tree_equal(heap, to_optional_node(L, 1), to_optional_node(L, 2)));
  return 1;
}

static int host_diff(lua_State *L) {
  Heap *heap = enter(L);
  Changes changes = tree_diff(heap, to_optional_node(L, 1), to_optional_node(L, 2));
  lua_createtable(L, (int)changes.count, 0);
  for (size_t i = 0; i < changes.count; i++) {
    lua_createtable(L, 0, 3);
    set_text(L, "path", changes.items[i].path);
    set_node(L, "old", tree_copy(heap, changes.items[i].before));
    set_node(L, "new", tree_copy(heap, changes.items[i].after));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int host_owner(lua_State *L) {
  bool is_edit = !lua_isnone(L, 2);
  if (is_edit) enter(L);
  Node *tree = to_tree(L, 1);
  if (tree && is_edit) tree->owner = (uint32_t)luaL_checkinteger(L, 2);
  lua_pushinteger(L, tree ? tree->owner : 0);
  return 1;
}

static int host_kind(lua_State *L) {
  const Node *tree = to_tree(L, 1);
  lua_pushstring(L, tree ? type_name(tree) : NULL);
  return 1;
}

static int host_set_flag(lua_State *L) {
  Heap *heap = enter(L);
  Node *root = check_map(L, 1);
  Origin origin = lua_isnoneornil(L, 4) ? recipe_origin(L) : to_origin(L, 4);
  set_flag_apply(heap, root, check_text(L, 2), lua_toboolean(L, 3), origin);
  return 0;
}

const luaL_Reg HOST_TREE[] = {
    {"get", host_get},
    {"select", host_select},
    {"paths", host_paths},
    {"set", host_set},
    {"delete", host_delete},
    {"ensure", host_ensure},
    {"origin", host_origin},
    {"steps", host_steps},
    {"copy", host_copy},
    {"copy_late", host_copy_late},
    {"take_late_copies", host_take_late_copies},
    {"list", host_list},
    {"equal", host_equal},
    {"diff", host_diff},
    {"set_flag", host_set_flag},
    {"kind", host_kind},
    {"owner", host_owner},
    {"find_maps", host_find_maps},
    {NULL, NULL},
};
