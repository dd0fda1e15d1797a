#include "lua/library.h"
#include "lua/value.h"

void replace_functions(lua_State *L, const char *module, const luaL_Reg *functions) {
  lua_getglobal(L, module);
  for (; functions->name; functions++) {
    lua_getfield(L, -1, functions->name);
    lua_pushcclosure(L, functions->func, 1);
    lua_setfield(L, -2, functions->name);
  }
  lua_pop(L, 1);
}

/* The upvalues are the names of the types, in Lua's order. */
static int basic_type(lua_State *L) {
  int type = lua_type(L, 1);
  luaL_argcheck(L, type != LUA_TNONE, 1, "value expected");
  if (type == LUA_TUSERDATA && to_handle(L, 1, &TREE_HANDLE)) type = LUA_TTABLE;
  lua_pushvalue(L, lua_upvalueindex(type + 1));
  return 1;
}

static void replace_type(lua_State *L) {
  for (int type = 0; type < LUA_NUMTYPES; type++)
    lua_pushstring(L, lua_typename(L, type));
  lua_pushcclosure(L, basic_type, LUA_NUMTYPES);
  lua_setglobal(L, "type");
}

/* Replaces a value that would print as its address, which differs from run to run. */
static void hide_address(lua_State *L, int index) {
  if (!lua_topointer(L, index) || lua_type(L, index) == LUA_TSTRING) return;
  if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
    lua_pop(L, 1);
    return;
  }
  lua_pushstring(L, luaL_typename(L, index));
  lua_replace(L, index);
}

static int basic_to_string(lua_State *L) {
  hide_address(L, 1);
  return call_replaced(L);
}

static int string_format(lua_State *L) {
  Text format = check_text(L, 1);
  int argument = 1;
  for (size_t at = 0; at < format.length; at++) {
    if (format.bytes[at] != '%' || format.bytes[++at] == '%') continue;
    at += text_span(text_from(format, at), "-+ #.0123456789");
    if (format.bytes[at] == 'p') return luaL_error(L, "%%p would differ from run to run");
    if (++argument <= lua_gettop(L) && format.bytes[at] == 's') hide_address(L, argument);
  }
  return call_replaced(L);
}

/* A finalizer would run Lua in the middle of a binding, and could revive a tree that was collected.
 * Lua asks only whether the field is there now, and a recipe can reach the stdlib's metatables, so
 * this holds for any value and any caller. */
static int set_metatable(lua_State *L) {
  if (lua_istable(L, 2)) {
    lua_pushliteral(L, "__gc");
    if (lua_rawget(L, 2) != LUA_TNIL)
      fail_at(enter(L), NO_ORIGIN, "setmetatable: __gc is not available");
    lua_pop(L, 1);
  }
  return call_replaced(L);
}

void library_open_basics(lua_State *L) {
  static const luaL_Reg globals[] = {
      {"tostring", basic_to_string}, {"setmetatable", set_metatable}, {NULL, NULL}};
  static const luaL_Reg strings[] = {{"format", string_format}, {NULL, NULL}};
  replace_type(L);
  replace_functions(L, LUA_GNAME, globals);
  replace_functions(L, "string", strings);
}
