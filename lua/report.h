/* Messages: their form, and the one way they leave the process.
 *
 *     app.yaml:12: what is wrong; what to do
 *       at recipe.lua:3 */
#ifndef LUA_REPORT_H
#define LUA_REPORT_H

#include "lua/runtime.h"

/* The heap's host functions. A warning is given once, however often its cause repeats. */
void report_raise(Heap *heap);
void report_warning(Heap *heap, Origin origin, const char *message);

/* Writes to standard error, with secrets redacted. */
void report_text(Runtime *runtime, Text text);

/* The origin that a Lua value names: nil, a tree, { tree, path } or { file = ..., line = ... }.
 * Where the path leads nowhere, it is that of the last node on the way. */
Origin to_origin(lua_State *L, int index);

#endif
