/* Templates, their library, and what Helm and Argo CD need around them. */
#include "lua/host_template.h"

#include "core/recent.h"
#include "lua/callback.h"
#include "lua/modules.h"
#include "lua/reads.h"
#include "lua/value.h"

static const HandleType SET_HANDLE = {"template set", NULL};
static const HandleType OUTPUT_HANDLE = {"template output", NULL};

static TemplateEngine *engine_of(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  if (!runtime->templates) {
    world_open(&runtime->world, &runtime->heap);
    runtime->templates = template_engine_new(&runtime->heap, &runtime->world.surroundings);
  }
  return runtime->templates;
}

/* Lua functions in templates */

typedef struct Functions {
  HostCaller caller;
  lua_State *L;
  int table; /* its index on the stack */
} Functions;

typedef struct Invocation {
  const Node *name, *arguments;
  Node *result;
} Invocation;

static int invoke(lua_State *L) {
  Invocation *invocation = lua_touserdata(L, 2);
  const Node *arguments = invocation->arguments;
  luaL_checkstack(L, (int)arguments->count + LUA_MINSTACK, NULL);
  push_text(L, invocation->name->string);
  lua_rawget(L, 1);
  for (size_t i = 0; i < arguments->count; i++)
    push_node(L, tree_value(arguments, i));
  lua_call(L, (int)arguments->count, 1);
  enter(L);
  invocation->result = to_optional_node(L, -1);
  return 0;
}

static Node *call_function(void *context, const Node *name, Node *arguments) {
  const Functions *functions = context;
  Invocation invocation = {name, arguments, NULL};
  call_back(functions->L, invoke, functions->table, &invocation);
  return invocation.result;
}

/* Options. Each is left on the stack. */

/* Pushes an option, and returns whether it is set. */
static bool push_option(lua_State *L, int options, const char *name) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (!lua_istable(L, options)) {
    lua_pushnil(L);
    return false;
  }
  lua_pushstring(L, name);
  lua_rawget(L, options);
  return lua_toboolean(L, -1);
}

static Dialect check_dialect(lua_State *L, int index) {
  static const char *const dialects[] = {"default", "helm", "argo", NULL};
  return (Dialect)luaL_checkoption(L, index, "default", dialects);
}

static const Node *to_delimiters(lua_State *L, int index) {
  const Node *pair = to_node(L, index);
  bool is_valid = is_list(pair) && pair->count == 2;
  for (size_t i = 0; is_valid && i < pair->count; i++)
    is_valid = is_string(tree_value(pair, i)) && tree_value(pair, i)->string.bytes[0];
  if (!is_valid)
    fail_at(&runtime_of(L)->heap, NO_ORIGIN, "delims must be two strings, such as { '[[', ']]' }");
  return pair;
}

static Node *to_function_names(lua_State *L, int table) {
  Heap *heap = &runtime_of(L)->heap;
  luaL_checktype(L, table, LUA_TTABLE);
  Node *names = map_new(heap, NO_ORIGIN);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1))
      fail_at(heap, NO_ORIGIN, "funcs must map names to functions");
    map_set(heap, names, check_text(L, -2), null_new(heap, NO_ORIGIN));
  }
  return names;
}

static TemplateOptions to_template_options(lua_State *L, int index) {
  static const char *const missing_keys[] = {"", "error", "zero", "invalid", "default", NULL};
  TemplateOptions options = {0};
  if (push_option(L, index, "dialect")) options.dialect = check_dialect(L, -1);
  if (push_option(L, index, "missingkey")) {
    int choice = luaL_checkoption(L, -1, NULL, missing_keys);
    options.missing_key = choice > MISSING_KEY_INVALID ? MISSING_KEY_INVALID : (MissingKey)choice;
  }
  if (push_option(L, index, "name"))
    options.name = string_new(&runtime_of(L)->heap, NO_ORIGIN, check_text(L, -1));
  if (push_option(L, index, "delims")) options.delimiters = to_delimiters(L, -1);
  return options;
}

static Expansion to_expansion(lua_State *L, int index, Functions *functions) {
  Expansion expansion = {.options = to_template_options(L, index)};
  expansion.imported = push_option(L, index, "imported");
  expansion.typed = push_option(L, index, "typed");
  if (push_option(L, index, "skip")) expansion.skip = to_node_list(L, lua_gettop(L));
  if (push_option(L, index, "funcs")) {
    *functions = (Functions){{call_function, functions}, L, lua_gettop(L)};
    expansion.options.host_functions = to_function_names(L, functions->table);
    expansion.host = &functions->caller;
  }
  return expansion;
}

/* Templates in strings */

/* Pushes the text and a handle that keeps its source map. */
static int push_output(lua_State *L, const Node *output) {
  push_text(L, output->string);
  push_handle(L, &OUTPUT_HANDLE, output);
  return 2;
}

static int host_expand(lua_State *L) {
  enter(L);
  lua_settop(L, 3);
  Functions functions;
  Expansion expansion = to_expansion(L, 3, &functions);
  push_node(L, template_expand(engine_of(L), to_node(L, 1), to_optional_node(L, 2), &expansion));
  return 1;
}

/* A string from Lua has no origin, so messages count the template's own lines. */
static int host_render(lua_State *L) {
  Heap *heap = enter(L);
  lua_settop(L, 3);
  Functions functions;
  Expansion expansion = to_expansion(L, 3, &functions);
  const Node *text = string_new(heap, NO_ORIGIN, check_text(L, 1));
  const Node *output = template_render(engine_of(L), text, to_optional_node(L, 2), &expansion);
  if (heap->keeps_history) reads_add(L, output);
  push_node(L, output);
  return 1;
}

static int host_render_field(lua_State *L) {
  enter(L);
  lua_settop(L, 4);
  Functions functions;
  Expansion expansion = to_expansion(L, 4, &functions);
  const Node *text = map_get(check_tree(L, 1), check_text(L, 2));
  luaL_argcheck(L, is_string(text), 2, "the field holds no string");
  return push_output(L, template_render(engine_of(L), text, to_optional_node(L, 3), &expansion));
}

static int host_substitute(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, template_substitute(heap, to_node(L, 1), to_node(L, 2)));
  return 1;
}

/* Sets */

static int host_new_set(lua_State *L) {
  enter(L);
  lua_settop(L, 1);
  TemplateOptions options = to_template_options(L, 1);
  push_handle(L, &SET_HANDLE, template_set_new(engine_of(L), &options));
  return 1;
}

static int host_parse(lua_State *L) {
  Heap *heap = enter(L);
  lua_settop(L, 3);
  TemplateOptions options = to_template_options(L, 3);
  const Source *source = source_new(heap, check_text(L, 2), check_text(L, 1));
  push_handle(L, &SET_HANDLE, template_parse_file(engine_of(L), source, &options));
  return 1;
}

static int host_link(lua_State *L) {
  enter(L);
  template_set_link(check_handle(L, 1, &SET_HANDLE), check_text(L, 2),
                    check_handle(L, 3, &SET_HANDLE));
  return 0;
}

static int host_run(lua_State *L) {
  enter(L);
  const TemplateSet *set = check_handle(L, 1, &SET_HANDLE);
  push_handle(L, &OUTPUT_HANDLE, template_set_run(set, check_text(L, 2), to_node(L, 3), NULL));
  return 1;
}

/* Output */

const Node *check_template_output(lua_State *L, int index) {
  return check_handle(L, index, &OUTPUT_HANDLE);
}

static int host_read_yaml(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, recent_documents(heap, check_text(L, 2), check_template_output(L, 1)));
  return 1;
}

/* Data */

static int host_import(lua_State *L) {
  Heap *heap = enter(L);
  push_node(L, template_import(heap, check_dialect(L, 2), to_node(L, 1)));
  return 1;
}

static int host_share(lua_State *L) {
  Heap *heap = enter(L);
  map_set(heap, check_map(L, 1), check_text(L, 2), check_tree(L, 3));
  return 0;
}

static int host_retype(lua_State *L) {
  // In the order of GoType.
  static const char *const types[] = {
      "plain", "int64",        "string_map",   "values",      "subchart_values",
      "files", "capabilities", "kube_version", "version_set", "build_info",
      NULL};
  Heap *heap = enter(L);
  Node *tree = to_node(L, 1);
  template_retype(heap, tree, (GoType)luaL_checkoption(L, 2, NULL, types));
  push_node(L, tree);
  return 1;
}

/* The library */

static int host_check_function(lua_State *L) {
  enter(L);
  template_check_function(engine_of(L), check_text(L, 1));
  return 0;
}

static int host_call(lua_State *L) {
  Heap *heap = enter(L);
  Text name = check_text(L, 1);
  int top = lua_gettop(L);
  Node *arguments = collection_new(heap, NO_ORIGIN, TYPE_LIST, (size_t)top - 1);
  for (int i = 2; i <= top; i++)
    list_append(heap, arguments, lua_isnil(L, i) ? null_new(heap, NO_ORIGIN) : to_node(L, i));
  push_node(L, template_call(engine_of(L), name, arguments, recipe_origin(L)));
  return 1;
}

static int host_fix(lua_State *L) {
  enter(L);
  engine_of(L);
  world_fix(&runtime_of(L)->world, lua_toboolean(L, 1));
  return 0;
}

const luaL_Reg HOST_TEMPLATE[] = {
    {"expand", host_expand},
    {"render", host_render},
    {"render_field", host_render_field},
    {"substitute", host_substitute},
    {"new_set", host_new_set},
    {"parse", host_parse},
    {"link", host_link},
    {"run", host_run},
    {"read_yaml", host_read_yaml},
    {"import", host_import},
    {"share", host_share},
    {"retype", host_retype},
    {"check_function", host_check_function},
    {"call", host_call},
    {"fix", host_fix},
    {NULL, NULL},
};
