/* What other bindings take from host.template. */
#ifndef LUA_HOST_TEMPLATE_H
#define LUA_HOST_TEMPLATE_H

#include "lua/runtime.h"

/* The string, with its source map, behind a template's output. */
const Node *check_template_output(lua_State *L, int index);

#endif
