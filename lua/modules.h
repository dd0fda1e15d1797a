/* The modules that the stdlib can require and a recipe cannot. stdlib/host/ describes each. */
#ifndef LUA_MODULES_H
#define LUA_MODULES_H

#include "lua/runtime.h"

extern const luaL_Reg HOST_ARGO[];
extern const luaL_Reg HOST_CACHE[];
extern const luaL_Reg HOST_COMMIT[];
extern const luaL_Reg HOST_DIFF[];
extern const luaL_Reg HOST_ENCODING[];
extern const luaL_Reg HOST_FIELDS[];
extern const luaL_Reg HOST_FILES[];
extern const luaL_Reg HOST_HELM[];
extern const luaL_Reg HOST_HISTORY[];
extern const luaL_Reg HOST_HISTORY_FILE[];
extern const luaL_Reg HOST_INTERRUPT[];
extern const luaL_Reg HOST_MERGE[];
extern const luaL_Reg HOST_PROCESS[];
extern const luaL_Reg HOST_PROGRAMS[];
extern const luaL_Reg HOST_REPORT[];
extern const luaL_Reg HOST_SCHEMA[];
extern const luaL_Reg HOST_SECRET[];
extern const luaL_Reg HOST_SYNTAX[];
extern const luaL_Reg HOST_TEMPLATE[];
extern const luaL_Reg HOST_TERMINAL[];
extern const luaL_Reg HOST_TREE[];
extern const luaL_Reg HOST_WORKERS[];

/* Sets up the globals that the stdlib runs with, and its `require`. */
void modules_open(lua_State *L);

#endif
