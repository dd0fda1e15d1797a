#include "core/template/library/library.h"

#include "core/utf8.h"

Node *method_string(Call *call) {
  value_type(call->receiver)->describe(call->out, call->receiver);
  return result_written(call);
}

Node *result_slice(const Call *call, Node *string, Text slice) {
  if (slice.length == string->string.length) return string;
  Node *result = string_new(call->heap, string->origin, slice);
  if (!call->run->is_mapped || !has_line_origins(string)) return result;
  Piece piece = {.skipped = (uint32_t)(slice.bytes - string->string.bytes), .value = string};
  source_map_attach(call->heap, result, &piece, 1, 0);
  return result;
}

Node *result_list(const Call *call, GoType type, size_t capacity) {
  check_item_count(call->heap, capacity);
  return with_go_type(collection_new(call->heap, call->origin, TYPE_LIST, capacity), type);
}

Node *result_map(const Call *call, GoType type, size_t capacity) {
  return with_go_type(collection_new(call->heap, call->origin, TYPE_MAP, capacity), type);
}

/* An empty separator comes after each character but the last. */
static size_t find_separator(Text text, Text separator) {
  if (separator.length) return text_find(text, separator, 0);
  size_t end = 0;
  utf8_next(text, &end);
  return end < text.length ? end : TEXT_NOT_FOUND;
}

Node *result_split(const Call *call, Text text, Text separator, int64_t most) {
  Node *parts = result_list(call, GO_STRINGS, 0);
  if (most == 0 || (!text.length && !separator.length)) return parts;
  while ((int64_t)parts->count + 1 != most) {
    size_t end = find_separator(text, separator);
    if (end == TEXT_NOT_FOUND) break;
    list_append(call->heap, parts, result_text(call, text_slice(text, 0, end)));
    check_item_count(call->heap, parts->count);
    text = text_from(text, end + separator.length);
  }
  list_append(call->heap, parts, result_text(call, text));
  return parts;
}

static void warn_once(Call *call, const char *remedy) {
  if (*call->has_warned) return;
  *call->has_warned = true;
  warn_at(call->heap, *call->run->site, "%s gives a different result on every run; %s",
          call->run->function, remedy);
}

void call_warn_of_chance(Call *call) {
  if (!call->run->engine->surroundings->fixed_random)
    warn_once(call, "supply the value to keep the output the same");
}

void call_fill_random(Call *call, void *bytes, size_t count) {
  const Surroundings *surroundings = call->run->engine->surroundings;
  call_warn_of_chance(call);
  surroundings->fill_random(surroundings->context, bytes, count);
}

Instant call_now(Call *call) {
  const Surroundings *surroundings = call->run->engine->surroundings;
  if (!surroundings->fixed_clock) warn_once(call, "set SOURCE_DATE_EPOCH to fix the time");
  return surroundings->now(surroundings->context);
}
