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

/* A warning that is given only at the first place that has cause for it. */
void report_first_warning(Heap *heap, Origin origin, const char *message);

/* A message in that form. `label` comes before it, as "warning: " does. */
Text report_format(Runtime *runtime, Origin origin, const char *label, const char *message);

/* Writes to standard error, with secrets redacted. */
void report_text(Runtime *runtime, Text text);

/* The same, unless it has written a text with this key before. */
void report_once(Runtime *runtime, Text text, Text key);

#endif
