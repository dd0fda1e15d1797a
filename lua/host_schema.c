#include "lua/host_schema.h"

#include "lua/embedded.h"
#include "lua/modules.h"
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

static Node *shallow_copy(Heap *heap, const Node *map) {
  Node *copy = map_new(heap, map ? map->origin : NO_ORIGIN);
  for (size_t i = 0; is_map(map) && i < map->count; i++)
    tree_append(heap, copy, *tree_entry(map, i));
  return copy;
}

/* Schemas are only read, so they may share their parts; a CRD's can be a megabyte. */
static int host_with_properties(lua_State *L) {
  Heap *heap = enter(L);
  Node *schema = shallow_copy(heap, to_optional_node(L, 1));
  Node *properties = shallow_copy(heap, map_field(schema, "properties"));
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

const luaL_Reg HOST_SCHEMA[] = {
    {"find", host_find},
    {"with_properties", host_with_properties},
    {"has_undecided", host_has_undecided},
    {"settle", host_settle},
    {NULL, NULL},
};
