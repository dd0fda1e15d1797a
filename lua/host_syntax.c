/* YAML and JSON text, to and from trees. */
#include "core/history.h"
#include "core/json/json.h"
#include "core/layout.h"
#include "core/source_map.h"
#include "core/yaml/reread.h"
#include "core/yaml/yaml.h"
#include "lua/held_text.h"
#include "lua/modules.h"
#include "lua/reads.h"
#include "lua/value.h"

/* The output of a template that `holder` stands for, if that is `text`. */
static const Node *output_behind(const Node *holder, Text text) {
  if (!is_string(holder)) return NULL;
  const Event *making = history_making(holder->origin);
  const Node *output = making && making->kind == EVENT_RENDERED ? making->value : holder;
  return output->map && text_equal(output->string, text) ? output : NULL;
}

/* Takes the text, its name, and where it is held if that is a string in a tree. */
static Source *check_source(lua_State *L, Heap *heap) {
  Text text = check_text(L, 1);
  Text name = check_text(L, 2);
  // A name in parentheses is no file's, so the text may be one that the recipe has just read.
  bool is_loose = name.bytes[0] == '(' && lua_isnoneornil(L, 3);
  const Node *read = is_loose ? reads_find_text(runtime_of(L), text) : NULL;
  if (read && read->map) return source_of_output(heap, name, read, 0, text.length);
  const Node *output = output_behind(read ? read : to_named_node(L, 3), text);
  Source *source =
      output ? source_of_output(heap, name, output, 0, text.length) : source_new(heap, name, text);
  source_set_host(source, read ? read->origin : to_origin(L, 3));
  return source;
}

static int host_read_yaml(lua_State *L) {
  Heap *heap = enter(L);
  YamlOptions options = {.quiet = lua_toboolean(L, 4),
                         .as_kustomize = lua_toboolean(L, 5),
                         .keeps_spelling = lua_toboolean(L, 6)};
  push_node(L, yaml_read(heap, check_source(L, heap), options));
  return 1;
}

static int host_read_json(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, json_read(heap, check_source(L, heap)));
  return 1;
}

static int host_write(lua_State *L) {
  Heap *heap = enter(L);
  push_text(L, yaml_write(heap, to_node_list(L, 1), (YamlTarget){.json = lua_toboolean(L, 2)}));
  return 1;
}

static int host_write_held(lua_State *L) {
  Heap *heap = enter(L);
  push_held_text(L, yaml_write(heap, to_node_list(L, 1), (YamlTarget){0}));
  return 1;
}

static const Node *check_stream(lua_State *L, int index) {
  const Node *stream = check_tree(L, index);
  luaL_argcheck(L, stream->layout && stream->layout->stream, index, "stream expected");
  return stream;
}

static int host_rewrite(lua_State *L) {
  Heap *heap = enter(L);
  const Node *stream = check_stream(L, 2);
  YamlTarget target = {.stream = stream, .json = stream->layout->source->json};
  push_text(L, yaml_write(heap, to_node_list(L, 1), target));
  return 1;
}

static int host_write_json(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  JsonStyle style = {.sort_keys = lua_toboolean(L, 3),
                     .escape_html = lua_toboolean(L, 4),
                     .escape_as_go = lua_toboolean(L, 4)};
  if (!lua_isnoneornil(L, 2)) style.indent = check_text(L, 2);
  json_write(&out, to_node(L, 1), style);
  push_text(L, buffer_text(&out));
  return 1;
}

static int host_reread(lua_State *L) {
  Heap *heap = enter(L);
  reread_as_kustomize(heap, check_tree(L, 1), to_tree(L, 2));
  return 0;
}

static int host_home(lua_State *L) {
  const Node *root = to_tree(L, 1);
  const Slot *document = root && root->layout ? root->layout->document : NULL;
  if (!document) return 0;
  lua_pushstring(L, document->layout->source->name);
  lua_pushinteger(L, document - document->layout->slots + 1);
  return 2;
}

static int host_text_of(lua_State *L) {
  const Node *stream = check_stream(L, 1);
  push_text(L, stream->layout->source->text);
  return 1;
}

const luaL_Reg HOST_SYNTAX[] = {
    {"read_yaml", host_read_yaml}, {"read_json", host_read_json},
    {"write", host_write},         {"write_held", host_write_held},
    {"rewrite", host_rewrite},     {"write_json", host_write_json},
    {"home", host_home},           {"reread", host_reread},
    {"text_of", host_text_of},     {NULL, NULL},
};
