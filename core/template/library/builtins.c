/* The functions of text/template itself, but for comparisons and escapes. */
#include <inttypes.h>

#include "core/template/format.h"
#include "core/template/library/library.h"

static Node *function_not(Call *call) {
  return result_boolean(call, !value_is_true(call->arguments[0]));
}

static Node *function_len(Call *call) {
  const Node *value = call->arguments[0];
  Kind kind = value_kind(value);
  if (kind == KIND_STRING || kind == KIND_BYTES)
    return result_int(call, (int64_t)value->string.length);
  if (kind == KIND_LIST || kind == KIND_MAP) return result_int(call, value->count);
  if (kind == KIND_NIL) call_fail(call, "len of nil pointer; set the value, or use `default`");
  call_fail(call, "len of type %s", value_type(value)->name);
}

static Node *index_map(Call *call, const Node *map, const Node *key) {
  if (value_kind(key) != KIND_STRING)
    call_fail(call, "value has type %s; should be string", value_type(key)->name);
  Node *value = map_get(map, key->string);
  if (!value && map->go_type != GO_STRING_MAP && map->go_type != GO_FILES) return NULL;
  return value_in_map(call->heap, map, value ? value : result_text(call, TEXT("")));
}

static size_t checked_position(Call *call, const Node *position, size_t length) {
  if (position->type != TYPE_INTEGER)
    call_fail(call, "cannot index slice/array with type %s", value_type(position)->name);
  if (position->integer < 0 || (uint64_t)position->integer >= length)
    call_fail(call, "index out of range: %" PRId64 ", with a length of %zu", position->integer,
              length);
  return (size_t)position->integer;
}

static Node *index_once(Call *call, const Node *item, const Node *key) {
  Kind kind = value_kind(item);
  if (kind == KIND_MAP) return index_map(call, item, key);
  if (kind == KIND_LIST) return tree_value(item, checked_position(call, key, item->count));
  if (kind == KIND_NIL) call_fail(call, "index of nil pointer; set the value, or use `dig`");
  if (kind != KIND_STRING && kind != KIND_BYTES)
    call_fail(call, "can't index item of type %s", value_type(item)->name);
  char byte = item->string.bytes[checked_position(call, key, item->string.length)];
  return with_go_type(result_int(call, (unsigned char)byte), GO_UINT8);
}

static Node *function_index(Call *call) {
  Node *item = call->arguments[0];
  if (is_absent(item)) call_fail(call, "index of untyped nil; set the value, or use `default`");
  for (size_t i = 1; i < call->count; i++)
    item = index_once(call, item, call->arguments[i]);
  return item;
}

static Node *function_call(Call *call) {
  call_fail(call, "non-function of type %s; data cannot hold functions",
            value_type(call->arguments[0])->name);
}

static Node *function_print(Call *call) {
  if (call->count == 1 && value_kind(call->arguments[0]) == KIND_STRING) return call->arguments[0];
  format_print(call->out, call->arguments, call->count);
  return result_written(call);
}

static Node *function_println(Call *call) {
  for (size_t i = 0; i < call->count; i++) {
    if (i > 0) buffer_add_byte(call->out, ' ');
    format_value(call->out, call->arguments[i]);
  }
  buffer_add_byte(call->out, '\n');
  return result_written(call);
}

static Node *function_printf(Call *call) {
  format_printf(call->out, text_at(call, 0), call->arguments + 1, call->count - 1);
  return result_written(call);
}

const Function BUILTIN_FUNCTIONS[] = {
    {"and", "aa*", NULL, IS_LAZY | false}, {"or", "aa*", NULL, IS_LAZY | true},
    {"not", "a", function_not, 0},         {"len", "a", function_len, 0},
    {"index", "aa*", function_index, 0},   {"call", "aa*", function_call, NEEDS_TEMPLATE},
    {"print", "a*", function_print, 0},    {"println", "a*", function_println, 0},
    {"printf", "sa*", function_printf, 0}, {0},
};
