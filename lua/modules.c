#include "lua/modules.h"

#include <lualib.h>

#include "lua/embedded.h"
#include "lua/library.h"
#include "lua/value.h"

static const struct {
  const char *name;
  const luaL_Reg *functions;
} HOST_MODULES[] = {
    // clang-format off
    {"host.argo", HOST_ARGO},
    {"host.cache", HOST_CACHE},
    {"host.commit", HOST_COMMIT},
    {"host.diff", HOST_DIFF},
    {"host.encoding", HOST_ENCODING},
    {"host.fields", HOST_FIELDS},
    {"host.files", HOST_FILES},
    {"host.helm", HOST_HELM},
    {"host.history", HOST_HISTORY},
    {"host.history_file", HOST_HISTORY_FILE},
    {"host.interrupt", HOST_INTERRUPT},
    {"host.merge", HOST_MERGE},
    {"host.process", HOST_PROCESS},
    {"host.programs", HOST_PROGRAMS},
    {"host.report", HOST_REPORT},
    {"host.schema", HOST_SCHEMA},
    {"host.secret", HOST_SECRET},
    {"host.syntax", HOST_SYNTAX},
    {"host.template", HOST_TEMPLATE},
    {"host.terminal", HOST_TERMINAL},
    {"host.tree", HOST_TREE},
    {"host.workers", HOST_WORKERS},
    // clang-format on
};

/* io, os, debug and package are never opened, so no fault in the stdlib can hand them out. */
static const luaL_Reg LUA_LIBRARIES[] = {
    {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
    {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
    {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
};

const EmbeddedFile *embedded_find(const char *name) {
  for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
    if (strcmp(file->name, name) == 0) return file;
  }
  return NULL;
}

static void load_module(lua_State *L, const char *name) {
  for (size_t i = 0; i < COUNT_OF(HOST_MODULES); i++) {
    if (strcmp(HOST_MODULES[i].name, name) != 0) continue;
    lua_newtable(L);
    luaL_setfuncs(L, HOST_MODULES[i].functions, 0);
    return;
  }
  const EmbeddedFile *file = embedded_find(name);
  if (!file) {
    luaL_error(L, "the stdlib has no module '%s'", name);
    return;
  }
  if (luaL_loadbufferx(L, file->bytes, file->length, name, "b") != LUA_OK) lua_error(L);
  lua_call(L, 0, 1);
}

/* The upvalue is the table of loaded modules. */
static int require_module(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  if (lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL) return 1;
  load_module(L, name);
  lua_pushvalue(L, -1);
  lua_setfield(L, lua_upvalueindex(1), name);
  return 1;
}

void modules_open(lua_State *L) {
  for (size_t i = 0; i < COUNT_OF(LUA_LIBRARIES); i++) {
    luaL_requiref(L, LUA_LIBRARIES[i].name, LUA_LIBRARIES[i].func, true);
    lua_pop(L, 1);
  }
  handles_open(L);
  values_open(L);
  library_open_basics(L);
  library_open_iteration(L);
  library_open_tables(L);

  push_null(L);
  lua_setglobal(L, "null");
  lua_newtable(L);
  lua_pushcclosure(L, require_module, 1);
  lua_setglobal(L, "require");
}
