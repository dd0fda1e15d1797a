/* The built-in schemas, and checks against any schema. */
#include "lua/host_schema.h"

#include "core/path.h"
#include "core/schema/check.h"
#include "core/schema/formats.h"
#include "core/source_map.h"
#include "lua/embedded.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "lua/value.h"

static Catalog *built_in_catalog(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  if (!runtime->catalog) {
    const EmbeddedFile *table = embedded_find("k8s/schemas.yaml");
    runtime->catalog = catalog_new(&runtime->heap, (Text){table->bytes, table->length});
  }
  return runtime->catalog;
}

Schema to_schema(lua_State *L, int index) {
  return (Schema){built_in_catalog(L), to_optional_node(L, index)};
}

static int host_find(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, catalog_find(heap, built_in_catalog(L), check_text(L, 1)));
  return 1;
}

static Node *copy_or_empty(Heap *heap, const Node *map) {
  return is_map(map) ? collection_copy(heap, map) : map_new(heap, map ? map->origin : NO_ORIGIN);
}

/* Schemas are only read, so they may share their parts; a CRD's can be a megabyte. */
static int host_with_properties(lua_State *L) {
  Heap *heap = enter(L);
  Node *schema = copy_or_empty(heap, to_optional_node(L, 1));
  Node *properties = copy_or_empty(heap, map_field(schema, "properties"));
  const Node *added = to_node(L, 2);
  luaL_argcheck(L, is_map(added), 2, "map expected");
  for (size_t i = 0; i < added->count; i++)
    map_put(heap, properties, tree_entry(added, i)->key, tree_value(added, i));
  map_set(heap, schema, TEXT("properties"), properties);
  push_node(L, schema);
  return 1;
}

static int host_has_undecided(lua_State *L) {
  Heap *heap = enter(L);
  lua_pushboolean(L, has_undecided(heap, check_tree(L, 1)));
  return 1;
}

static int host_settle(lua_State *L) {
  Heap *heap = enter(L);
  schema_settle(heap, to_schema(L, 2), check_tree(L, 1));
  return 0;
}

/* Checking */

enum { LONGEST_EXCERPT = 200 };

static const HandleType CHECKER_HANDLE = {"checker", NULL};

/* Pushes a field of the options at `index`, which may be nil. Returns where it is. */
static int push_option(lua_State *L, int index, const char *name) {
  if (lua_isnoneornil(L, index)) {
    lua_pushnil(L);
  } else {
    luaL_checktype(L, index, LUA_TTABLE);
    lua_pushstring(L, name);
    lua_rawget(L, index);
  }
  return lua_gettop(L);
}

/* The schema is at `index`, and the options follow it. */
static Checker *to_new_checker(lua_State *L, int index) {
  static const char *const dialects[] = {"json", "custom", "built-in", NULL};
  lua_settop(L, index + 1);
  CheckerOptions options = {.catalog = built_in_catalog(L)};
  options.dialect =
      (SchemaDialect)luaL_checkoption(L, push_option(L, index + 1, "dialect"), "json", dialects);
  options.document = to_optional_node(L, push_option(L, index + 1, "document"));
  options.refinements = to_optional_node(L, push_option(L, index + 1, "refinements"));
  return checker_new(&runtime_of(L)->heap, to_node(L, index), options);
}

static int host_checker(lua_State *L) {
  enter(L);
  push_handle(L, &CHECKER_HANDLE, to_new_checker(L, 1));
  return 1;
}

/* Pushes a table, or nil for an unknown origin. */
static void push_position(lua_State *L, Heap *heap, Origin origin) {
  origin = origin_of_text(origin);
  Position position = origin_position(heap, origin);
  if (!position.file) {
    lua_pushnil(L);
    return;
  }
  lua_createtable(L, 0, 4);
  set_text(L, "file", text_of(position.file));
  set_integer(L, "line", position.line);
  if (!position.column) return;
  set_integer(L, "column", position.column);
  Text line = origin_line(heap, origin);
  if (line.length <= LONGEST_EXCERPT) set_text(L, "excerpt", line);
}

/* Pushes a schema.Origin, or nil. */
static void push_origin(lua_State *L, Heap *heap, const Node *node) {
  push_position(L, heap, node->origin.source ? node->origin : recipe_origin(L));
  if (lua_isnil(L, -1)) return;
  push_position(L, heap, origin_of_printed_value(node));
  lua_setfield(L, -2, "value_from");
}

static void push_findings(lua_State *L, Heap *heap, const Verdict *verdict) {
  lua_createtable(L, (int)verdict->finding_count, 0);
  for (size_t i = 0; i < verdict->finding_count; i++) {
    const Finding *finding = &verdict->findings[i];
    lua_createtable(L, 0, 4);
    set_text(L, "rule", text_of(finding->rule));
    set_text(L, "path", finding->path);
    set_text(L, "message", finding->message);
    push_origin(L, heap, finding->node);
    lua_setfield(L, -2, "origin");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_visits(lua_State *L, const Verdict *verdict) {
  lua_createtable(L, 4 * (int)verdict->visit_count, 0);
  lua_Integer length = 0;
  for (size_t i = 0; i < verdict->visit_count; i++) {
    push_node(L, verdict->visits[i].label);
    lua_rawseti(L, -2, ++length);
    push_node(L, verdict->visits[i].value);
    lua_rawseti(L, -2, ++length);
    push_text(L, verdict->visits[i].path);
    lua_rawseti(L, -2, ++length);
    lua_pushboolean(L, verdict->visits[i].is_partial);
    lua_rawseti(L, -2, ++length);
  }
}

static int host_check(lua_State *L) {
  Heap *heap = enter(L);
  Checker *checker = to_handle(L, 2, &CHECKER_HANDLE);
  if (!checker) checker = to_new_checker(L, 2);
  bool conceal = lua_toboolean(L, push_option(L, 3, "conceal"));
  Verdict verdict = checker_run(heap, checker, to_node(L, 1), conceal);
  push_findings(L, heap, &verdict);
  push_visits(L, &verdict);
  return 2;
}

static void push_if_string(lua_State *L, const Node *node) {
  push_node(L, is_string(node) && node->string.length ? node : NULL);
}

static int host_identity(lua_State *L) {
  const Node *doc = to_tree(L, 1);
  const Node *metadata = map_field(doc, "metadata");
  push_if_string(L, map_field(doc, "apiVersion"));
  push_if_string(L, map_field(doc, "kind"));
  push_if_string(L, map_field(metadata, "name"));
  push_if_string(L, map_field(metadata, "namespace"));
  return 4;
}

static int host_origin(lua_State *L) {
  Heap *heap = enter(L);
  Path path = path_parse(heap, check_text(L, 2));
  Matches matches = path_find(heap, to_node(L, 1), &path);
  push_origin(L, heap, matches.count ? matches.items[0].value : matches.missed_at);
  return 1;
}

static int host_format_problem(lua_State *L) {
  Heap *heap = enter(L);
  const Format *format = format_find(check_text(L, 1));
  luaL_argcheck(L, format && format->problem, 1, "format of strings expected");
  const char *problem = format->problem(heap, check_text(L, 2));
  if (!problem) return 0;
  lua_pushfstring(L, "expected %s, found \"%s\"%s%s", format->phrase, lua_tostring(L, 2),
                  *problem ? ": " : "", problem);
  return 1;
}

static int host_quantity(lua_State *L) {
  Heap *heap = enter(L);
  double value = lua_tonumber(L, 1);
  if (lua_type(L, 1) != LUA_TNUMBER && !quantity_parse(heap, check_text(L, 1), &value)) return 0;
  lua_pushnumber(L, value);
  return 1;
}

const luaL_Reg HOST_SCHEMA[] = {
    {"check", host_check},
    {"checker", host_checker},
    {"format_problem", host_format_problem},
    {"identity", host_identity},
    {"origin", host_origin},
    {"quantity", host_quantity},
    {"find", host_find},
    {"with_properties", host_with_properties},
    {"has_undecided", host_has_undecided},
    {"settle", host_settle},
    {NULL, NULL},
};
