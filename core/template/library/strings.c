/* Cutting, joining and searching strings. Lengths and positions count bytes, as in Sprig. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/template/library/library.h"
#include "core/unicode.h"
#include "core/utf8.h"

enum { AT_START, AT_END, ANYWHERE };

static Node *function_hello(Call *call) {
  return result_text(call, TEXT("Hello!"));
}

/* Cutting */

static Node *function_trim(Call *call) {
  return result_slice(call, call->arguments[0], unicode_trim_space(text_at(call, 0)));
}

static bool is_in_set(uint32_t character, Text set) {
  for (size_t at = 0; at < set.length;) {
    if (utf8_next(set, &at) == character) return true;
  }
  return false;
}

static Node *function_trim_all(Call *call) {
  Text kept = unicode_trim(text_at(call, 1), is_in_set, text_at(call, 0));
  return result_slice(call, call->arguments[1], kept);
}

static Node *function_trim_affix(Call *call) {
  Text affix = text_at(call, 0);
  Text text = text_at(call, 1);
  if (call->variant == AT_START && text_starts_with(text, affix))
    text = text_from(text, affix.length);
  if (call->variant == AT_END && text_ends_with(text, affix)) text.length -= affix.length;
  return result_slice(call, call->arguments[1], text);
}

static Node *function_trunc(Call *call) {
  int64_t count = integer_at(call, 0);
  Text text = text_at(call, 1);
  int64_t length = (int64_t)text.length;
  if (count < 0 && length + count > 0) text = text_from(text, (size_t)(length + count));
  if (count >= 0 && count < length) text.length = (size_t)count;
  return result_slice(call, call->arguments[1], text);
}

static Node *function_substr(Call *call) {
  int64_t start = integer_at(call, 0);
  int64_t end = integer_at(call, 1);
  Text text = text_at(call, 2);
  int64_t length = (int64_t)text.length;
  if (start >= 0 && (end < 0 || end > length)) end = length;
  if (start < 0) start = 0;
  if (start > end || end > length)
    call_fail(call, "slice bounds out of range [%" PRId64 ":%" PRId64 "] with length %" PRId64,
              start, end, length);
  return result_slice(call, call->arguments[2], text_slice(text, (size_t)start, (size_t)end));
}

/* Searching */

static Node *function_contains(Call *call) {
  Text part = text_at(call, 0);
  Text text = text_at(call, 1);
  return result_boolean(call, call->variant == AT_START ? text_starts_with(text, part)
                              : call->variant == AT_END ? text_ends_with(text, part)
                                                        : text_contains(text, part));
}

/* An empty pattern is found before each character, and at the end. */
static Node *function_replace(Call *call) {
  Text old = text_at(call, 0);
  Node *subject = call->arguments[2];
  Text text = subject->string;
  if (!text_contains(text, old)) return subject;
  bool keeps_origins = has_line_origins(subject);
  for (size_t copied = 0, from = 0;;) {
    size_t at = text_find(text, old, from);
    if (keeps_origins) run_add_piece(call->run, NO_ORIGIN, subject, (uint32_t)copied);
    buffer_add(call->out, text_slice(text, copied, at == TEXT_NOT_FOUND ? text.length : at));
    if (at == TEXT_NOT_FOUND) return result_written(call);
    buffer_add(call->out, text_at(call, 1));
    check_text_size(call->out, 0);
    copied = from = at + old.length;
    if (!old.length && from == text.length) return result_written(call);
    if (!old.length) utf8_next(text, &from);
  }
}

/* Building */

static size_t checked_count(Call *call, size_t bytes_each) {
  int64_t count = integer_at(call, 0);
  size_t size;
  if (count < 0) call_fail(call, "the count is negative");
  if (__builtin_mul_overflow((size_t)count, bytes_each, &size)) size = SIZE_MAX;
  check_text_size(call->out, size);
  return (size_t)count;
}

static Node *function_repeat(Call *call) {
  Text text = text_at(call, 1);
  size_t count = checked_count(call, text.length);
  for (size_t i = 0; i < count && text.length; i++)
    buffer_add(call->out, text);
  return result_written(call);
}

/* The variant is the number of line breaks that come first. */
static Node *function_indent(Call *call) {
  size_t spaces = checked_count(call, 1);
  const Node *string = call->arguments[1];
  buffer_repeat(call->out, '\n', (size_t)call->variant);
  for (Text rest = string->string;;) {
    const char *end = memchr(rest.bytes, '\n', rest.length);
    size_t length = end ? (size_t)(end - rest.bytes) + 1 : rest.length;
    check_text_size(call->out, spaces);
    char *line = memset(buffer_extend(call->out, spaces + length), ' ', spaces);
    memcpy(line + spaces, rest.bytes, length);
    if (!end) break;
    rest = text_from(rest, length);
  }
  Node *result = result_written(call);
  Piece piece = {.start = (uint32_t)call->variant, .value = string};
  if (call->run->is_mapped && has_line_origins(string))
    source_map_attach(call->heap, result, &piece, 1, spaces);
  return result;
}

static Node *function_plural(Call *call) {
  return call->arguments[integer_at(call, 2) != 1];
}

/* Lists of strings */

static Node *function_split_list(Call *call) {
  return result_split(call, text_at(call, 1), text_at(call, 0), -1);
}

static Node *function_split(Call *call) {
  int64_t most = call->count == 3 ? integer_at(call, 1) : -1;
  const Node *parts = result_split(call, text_at(call, call->count - 1), text_at(call, 0), most);
  Node *map = result_map(call, GO_STRING_MAP, parts->count);
  for (size_t i = 0; i < parts->count; i++)
    map_set(call->heap, map, text_format(call->heap, "_%zu", i), tree_value(parts, i));
  return map;
}

static Node *function_join(Call *call) {
  const Node *strings = to_strings(call, call->arguments[1]);
  for (size_t i = 0; i < strings->count; i++) {
    if (i > 0) buffer_add(call->out, text_at(call, 0));
    buffer_add(call->out, tree_value(strings, i)->string);
    check_text_size(call->out, 0);
  }
  return result_written(call);
}

static int compare_strings(const void *a, const void *b) {
  return text_compare(((const Entry *)a)->value->string, ((const Entry *)b)->value->string);
}

/* As in Sprig, this sorts a []string in place. Only functions make those. */
static Node *function_sort_alpha(Call *call) {
  Node *value = call->arguments[0];
  Node *strings = to_strings(call, is_absent(value) ? to_string(call, value) : value);
  qsort(tree_entry(strings, 0), strings->count, sizeof(Entry), compare_strings);
  return strings;
}

const Function STRING_FUNCTIONS[] = {
    {"hello", "", function_hello, 0},
    {"trim", "s", function_trim, 0},
    {"trimAll", "ss", function_trim_all, 0},
    {"trimall", "ss", function_trim_all, 0},
    {"trimPrefix", "ss", function_trim_affix, AT_START},
    {"trimSuffix", "ss", function_trim_affix, AT_END},
    {"trunc", "is", function_trunc, 0},
    {"substr", "iis", function_substr, 0},
    {"contains", "ss", function_contains, ANYWHERE},
    {"hasPrefix", "ss", function_contains, AT_START},
    {"hasSuffix", "ss", function_contains, AT_END},
    {"replace", "sss", function_replace, 0},
    {"repeat", "is", function_repeat, 0},
    {"indent", "is", function_indent, 0},
    {"nindent", "is", function_indent, 1},
    {"plural", "ssi", function_plural, 0},
    {"splitList", "ss", function_split_list, 0},
    {"split", "ss", function_split, 0},
    {"splitn", "sis", function_split, 0},
    {"join", "sa", function_join, 0},
    {"sortAlpha", "a", function_sort_alpha, 0},
    {0},
};
