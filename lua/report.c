#include "lua/report.h"

#include <stdio.h>

#include "core/buffer.h"
#include "core/redact.h"
#include "core/source_map.h"

Text report_format(Runtime *runtime, Origin origin, const char *label, const char *message) {
  Heap *heap = &runtime->heap;
  const char *recipe = origin_describe(heap, recipe_origin(runtime->thread));
  const char *place = origin.source ? origin_describe(heap, origin) : recipe;
  Buffer out = buffer_new(heap);
  buffer_format(&out, "%s: %s%s", *place ? place : "gitops-lua", label, message);
  const char *value = origin_describe(heap, origin_of_printed_byte(origin));
  if (*value && strcmp(place, value) != 0)
    buffer_format(&out, "\n  the value comes from %s", value);
  if (*recipe && strcmp(place, recipe) != 0) buffer_format(&out, "\n  at %s", recipe);
  return buffer_text(&out);
}

void report_raise(Heap *heap) {
  Runtime *runtime = heap->host.context;
  Failure failure = heap->failure;
  if (failure.out_of_memory) {
    runtime->next_collection = 1;
    // Lua takes this for its own memory error.
    lua_pushliteral(runtime->thread, "not enough memory");
  } else {
    Text text = report_format(runtime, failure.origin, "", failure.message);
    lua_pushlstring(runtime->thread, text.bytes, text.length);
  }
  lua_error(runtime->thread);
}

static void write_or_hold(Runtime *runtime, Text text, Text key) {
  text = redact(&runtime->heap, runtime->secrets, text);
  if (!runtime->held) {
    (void)fwrite(text.bytes, 1, text.length, stderr);
    return;
  }
  Heap *heap = &runtime->heap;
  Node *message = map_new(heap, NO_ORIGIN);
  map_set(heap, message, TEXT("text"), string_new(heap, NO_ORIGIN, text));
  if (key.bytes) map_set(heap, message, TEXT("key"), string_new(heap, NO_ORIGIN, key));
  list_append(heap, runtime->held, message);
}

void report_text(Runtime *runtime, Text text) {
  write_or_hold(runtime, text, (Text){0});
}

void report_once(Runtime *runtime, Text text, Text key) {
  Heap *heap = &runtime->heap;
  if (!runtime->warnings) runtime->warnings = map_new(heap, NO_ORIGIN);
  if (map_entry(runtime->warnings, key)) return;
  map_set(heap, runtime->warnings, key, null_new(heap, NO_ORIGIN));
  write_or_hold(runtime, text, key);
}

static void warn(Runtime *runtime, Origin origin, const char *message, bool at_each_place) {
  if (runtime->drops_warnings) return;
  Text text = report_format(runtime, origin, "warning: ", message);
  text = text_format(&runtime->heap, "%s\n", text.bytes);
  report_once(runtime, text, at_each_place ? text : text_of(message));
}

void report_warning(Heap *heap, Origin origin, const char *message) {
  warn(heap->host.context, origin, message, true);
}

void report_first_warning(Heap *heap, Origin origin, const char *message) {
  warn(heap->host.context, origin, message, false);
}
