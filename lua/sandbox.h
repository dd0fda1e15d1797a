/* The one place that decides what a run may touch. Every binding that takes a path or a program
 * asks here first. A path is resolved, links and all, and checked against what the command line
 * granted. Once the grants are sealed, Lua code can add nothing to them but entries of the cache.
 */
#ifndef LUA_SANDBOX_H
#define LUA_SANDBOX_H

#include "lua/runtime.h"

typedef enum Access { ACCESS_READ, ACCESS_WRITE } Access;

/* For luaL_checkoption. */
extern const char *const ACCESS_NAMES[];

/* An argument that the system can take as a path. */
const char *check_path(lua_State *L, int index);

/* These return the real path, which need not exist. */
const char *check_access(Runtime *runtime, const char *path, Access access);
const char *grant_access(Runtime *runtime, const char *path, Access access);

void check_program(Runtime *runtime, const char *name);
void grant_program(Runtime *runtime, const char *name);

/* A binding that grants what Lua names calls this first. */
void check_unsealed(Runtime *runtime);

#endif
