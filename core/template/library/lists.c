/* Lists. No function here changes one. */
#include <inttypes.h>

#include "core/template/library/library.h"

enum { AT_START, AT_END };

static Node *list_at(Call *call, size_t position) {
  Node *value = call->arguments[position];
  Node *items = value_items(call->heap, value);
  if (items) return items;
  fail(call->heap, value, "expected a list, got %s%s",
       is_absent(value) ? "nil" : value_type(value)->name,
       is_absent(value) ? "; set the value, or use `default list`" : "");
}

static Node *append_part(Call *call, Node *result, const Node *list, size_t start, size_t end) {
  for (size_t i = start; i < end; i++)
    list_append(call->heap, result, tree_value(list, i));
  return result;
}

static Node *part_of(Call *call, const Node *list, size_t start, size_t end) {
  return append_part(call, result_list(call, GO_PLAIN, end - start), list, start, end);
}

/* Go's nil slice, which JSON and YAML write as null. */
static Node *nil_if_empty(const Call *call, Node *list) {
  list->go_nil = list->count == 0 && call->run->dialect != DIALECT_DEFAULT;
  return list;
}

/* Building */

static Node *function_list(Call *call) {
  Node *list = result_list(call, GO_PLAIN, call->count);
  for (size_t i = 0; i < call->count; i++)
    list_append(call->heap, list, call->arguments[i]);
  return list;
}

/* Charts build lists an item at a time, and nothing is collected during a run, so a copy for each
 * item would take quadratic memory. */
static Node *function_append(Call *call) {
  Node *list = list_at(call, 0);
  check_item_count(call->heap, list->count + 1);
  // sortAlpha changes a []string, so only other lists can share their items.
  Node *result = list->go_type == GO_PLAIN ? list_borrow(call->heap, call->origin, list) : NULL;
  if (!result) result = part_of(call, list, 0, list->count);
  list_append(call->heap, result, call->arguments[1]);
  return result;
}

static Node *function_prepend(Call *call) {
  const Node *list = list_at(call, 0);
  Node *result = result_list(call, GO_PLAIN, list->count + 1);
  list_append(call->heap, result, call->arguments[1]);
  return append_part(call, result, list, 0, list->count);
}

static Node *function_concat(Call *call) {
  size_t count = 0;
  for (size_t i = 0; i < call->count; i++)
    count += list_at(call, i)->count;
  Node *result = result_list(call, GO_PLAIN, count);
  for (size_t i = 0; i < call->count; i++) {
    const Node *list = list_at(call, i);
    append_part(call, result, list, 0, list->count);
  }
  return nil_if_empty(call, result);
}

static Node *function_reverse(Call *call) {
  const Node *list = list_at(call, 0);
  Node *result = result_list(call, GO_PLAIN, list->count);
  for (size_t i = list->count; i-- > 0;)
    list_append(call->heap, result, tree_value(list, i));
  return result;
}

/* Parts */

static Node *function_end_item(Call *call) {
  const Node *list = list_at(call, 0);
  return list->count ? tree_value(list, call->variant == AT_START ? 0 : list->count - 1) : NULL;
}

static Node *function_without_end_item(Call *call) {
  const Node *list = list_at(call, 0);
  if (!list->count) return nil_if_empty(call, result_list(call, GO_PLAIN, 0));
  size_t start = call->variant == AT_START;
  return part_of(call, list, start, start + list->count - 1);
}

static Node *function_slice(Call *call) {
  const Node *list = list_at(call, 0);
  if (!list->count) return NULL;
  int64_t start = call->count > 1 ? to_integer(call, call->arguments[1]) : 0;
  int64_t end = call->count > 2 ? to_integer(call, call->arguments[2]) : list->count;
  if (start < 0 || end < start || end > list->count)
    call_fail(call, "slice bounds out of range [%" PRId64 ":%" PRId64 "] with length %u", start,
              end, list->count);
  return with_go_type(part_of(call, list, (size_t)start, (size_t)end), list->go_type);
}

static Node *function_chunk(Call *call) {
  if (integer_at(call, 0) < 1) call_fail(call, "the size must be at least 1");
  size_t size = (size_t)integer_at(call, 0);
  const Node *list = list_at(call, 1);
  Node *chunks = result_list(call, GO_LISTS, 0);
  for (size_t start = 0; start < list->count; start += size) {
    size_t end = list->count - start > size ? start + size : list->count;
    list_append(call->heap, chunks, part_of(call, list, start, end));
  }
  return chunks;
}

/* Filters */

static bool list_has(Call *call, const Node *list, const Node *value) {
  for (size_t i = 0; i < list->count; i++) {
    if (values_equal(call, value, tree_value(list, i))) return true;
  }
  return false;
}

static Node *function_has(Call *call) {
  bool found =
      !is_absent(call->arguments[1]) && list_has(call, list_at(call, 1), call->arguments[0]);
  return result_boolean(call, found);
}

static Node *function_compact(Call *call) {
  const Node *list = list_at(call, 0);
  Node *result = result_list(call, GO_PLAIN, list->count);
  for (size_t i = 0; i < list->count; i++) {
    if (value_is_true(tree_value(list, i))) list_append(call->heap, result, tree_value(list, i));
  }
  return result;
}

/* Scalars are looked up by how they print, so that a long list does not take quadratic time. */
static Node *function_uniq(Call *call) {
  const Node *list = list_at(call, 0);
  Node *result = result_list(call, GO_PLAIN, list->count);
  Node *groups = result_map(call, GO_PLAIN, 0);
  for (size_t i = 0; i < list->count; i++) {
    Node *item = tree_value(list, i);
    Node *key = is_collection(item) ? result_text(call, TEXT(""))
                : is_number(item) ? to_string(call, result_float(call, to_float(call, item) + 0.0))
                                  : to_string(call, item);
    Node *alike = map_get(groups, key->string);
    if (!alike) map_put(call->heap, groups, key, alike = result_list(call, GO_PLAIN, 1));
    if (list_has(call, alike, item)) continue;
    list_append(call->heap, alike, item);
    list_append(call->heap, result, item);
  }
  return result;
}

static Node *function_without(Call *call) {
  const Node *list = list_at(call, 0);
  Node *result = result_list(call, GO_PLAIN, list->count);
  for (size_t i = 0; i < list->count; i++) {
    size_t unwanted = 1;
    while (unwanted < call->count &&
           !values_equal(call, tree_value(list, i), call->arguments[unwanted]))
      unwanted++;
    if (unwanted == call->count) list_append(call->heap, result, tree_value(list, i));
  }
  return result;
}

const Function LIST_FUNCTIONS[] = {
    {"list", "a*", function_list, 0},
    {"tuple", "a*", function_list, 0},
    {"append", "aa", function_append, 0},
    {"mustAppend", "aa", function_append, 0},
    {"push", "aa", function_append, 0},
    {"mustPush", "aa", function_append, 0},
    {"prepend", "aa", function_prepend, 0},
    {"mustPrepend", "aa", function_prepend, 0},
    {"concat", "a*", function_concat, 0},
    {"reverse", "a", function_reverse, 0},
    {"mustReverse", "a", function_reverse, 0},
    {"first", "a", function_end_item, AT_START},
    {"mustFirst", "a", function_end_item, AT_START},
    {"last", "a", function_end_item, AT_END},
    {"mustLast", "a", function_end_item, AT_END},
    {"rest", "a", function_without_end_item, AT_START},
    {"mustRest", "a", function_without_end_item, AT_START},
    {"initial", "a", function_without_end_item, AT_END},
    {"mustInitial", "a", function_without_end_item, AT_END},
    {"slice", "aa*", function_slice, 0},
    {"mustSlice", "aa*", function_slice, 0},
    {"chunk", "ia", function_chunk, 0},
    {"mustChunk", "ia", function_chunk, 0},
    {"has", "aa", function_has, 0},
    {"mustHas", "aa", function_has, 0},
    {"compact", "a", function_compact, 0},
    {"mustCompact", "a", function_compact, 0},
    {"uniq", "a", function_uniq, 0},
    {"mustUniq", "a", function_uniq, 0},
    {"without", "aa*", function_without, 0},
    {"mustWithout", "aa*", function_without, 0},
    {0},
};
