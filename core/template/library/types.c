/* Conversions, the names of types, and choices that turn on whether a value is empty. */
#include <math.h>

#include "core/history.h"
#include "core/number.h"
#include "core/template/format.h"
#include "core/template/library/library.h"
#include "core/template/literal.h"

enum { OF_TYPE, OF_KIND, OF_TYPE_OR_POINTER };

/* Conversions */

Node *to_string(Call *call, Node *value) {
  Kind kind = value_kind(value);
  if (kind == KIND_STRING) return value;
  if (kind == KIND_BYTES) return string_new(call->heap, value->origin, value->string);
  Mark mark = run_mark(call->run);
  format_value(call->out, value);
  return run_take_string(call->run, mark, value->origin.source ? value->origin : call->origin);
}

Node *to_strings(Call *call, Node *value) {
  if (value->go_type == GO_STRINGS) return value;
  const Node *items = value_items(call->heap, value);
  size_t count = items ? items->count : 1;
  Node *strings = result_list(call, GO_STRINGS, count);
  for (size_t i = 0; i < count; i++) {
    Node *item = items ? tree_value(items, i) : value;
    if (!is_absent(item)) list_append(call->heap, strings, to_string(call, item));
  }
  return strings;
}

/* "3.00" is an integer too. */
static Text without_zero_fraction(Text text) {
  size_t end = text.length;
  while (end > 0 && text.bytes[end - 1] == '0')
    end--;
  bool has_one = end > 0 && end < text.length && text.bytes[end - 1] == '.';
  return has_one ? text_slice(text, 0, end - 1) : text;
}

int64_t to_integer(const Call *call, const Node *value) {
  int64_t parsed;
  switch (value_kind(value)) {
  case KIND_BOOLEAN:
    return value->boolean;
  case KIND_INTEGER:
    return value->go_type == GO_DURATION ? 0 : value->integer;
  case KIND_FLOAT:
    return fabs(value->real) < 0x1p63 ? (int64_t)value->real : INT64_MIN;
  case KIND_STRING:
    return literal_parse_integer(call->heap, without_zero_fraction(value->string), &parsed) ? parsed
                                                                                            : 0;
  default:
    return 0;
  }
}

double to_float(const Call *call, const Node *value) {
  double parsed;
  if (value->type == TYPE_FLOAT) return value->real;
  if (value_kind(value) != KIND_STRING) return (double)to_integer(call, value);
  return literal_parse_float(call->heap, value->string, &parsed) ? parsed : 0;
}

static Node *function_to_string(Call *call) {
  return to_string(call, call->arguments[0]);
}

static Node *function_to_strings(Call *call) {
  return to_strings(call, call->arguments[0]);
}

static Node *function_int(Call *call) {
  return result_int(call, to_integer(call, call->arguments[0]));
}

static Node *function_int64(Call *call) {
  return result_int64(call, to_integer(call, call->arguments[0]));
}

static Node *function_float64(Call *call) {
  return result_float(call, to_float(call, call->arguments[0]));
}

int64_t parse_decimal_clamped(Text text) {
  int64_t value = 0;
  Text digits = text_from(text, text_span(text, "+-") > 0);
  if (digits.length && text_span(digits, DIGITS) == digits.length)
    value = text.bytes[0] == '-' ? INT64_MIN : INT64_MAX;
  number_parse_integer(text, 10, &value);
  return value;
}

static Node *function_atoi(Call *call) {
  return result_int(call, parse_decimal_clamped(text_at(call, 0)));
}

static Node *function_to_decimal(Call *call) {
  int64_t value = 0;
  number_parse_integer(to_string(call, call->arguments[0])->string, 8, &value);
  return result_int64(call, value);
}

/* Types */

static Text name_of_last(const Call *call) {
  const GoTypeInfo *type = value_type(call->arguments[call->count - 1]);
  return text_of(call->variant == OF_KIND ? type->kind_name : type->name);
}

static Node *function_name_of(Call *call) {
  return result_text(call, name_of_last(call));
}

static Node *function_has_name(Call *call) {
  Text name = name_of_last(call);
  bool is_pointer = call->variant == OF_TYPE_OR_POINTER && name.bytes[0] == '*';
  return result_boolean(call, text_equal(text_at(call, 0), name) ||
                                  text_equal(text_at(call, 0), text_from(name, is_pointer)));
}

/* Choices */

static Node *function_default(Call *call) {
  Node *fallback = call->arguments[0];
  if (call->count == 1) return fallback;
  Node *given = call->arguments[1];
  if (value_is_true(given)) return given;
  bool is_noted = call->heap->keeps_history && given->origin.source && !is_collection(fallback);
  return is_noted ? history_outrank(call->heap, fallback, given) : fallback;
}

static Node *function_empty(Call *call) {
  return result_boolean(call, !value_is_true(call->arguments[0]));
}

static Node *find_argument(const Call *call, bool truth) {
  for (size_t i = 0; i < call->count; i++) {
    if (value_is_true(call->arguments[i]) == truth) return call->arguments[i];
  }
  return NULL;
}

static Node *function_coalesce(Call *call) {
  return find_argument(call, true);
}

static Node *function_any(Call *call) {
  return result_boolean(call, find_argument(call, true) != NULL);
}

static Node *function_all(Call *call) {
  return result_boolean(call, find_argument(call, false) == NULL);
}

static Node *function_ternary(Call *call) {
  Node *chosen = call->arguments[!call->arguments[2]->boolean];
  if (!call->heap->keeps_history || is_collection(chosen) || is_absent(chosen)) return chosen;
  Node *const inputs[] = {chosen, call->arguments[2]};
  Origin origin = history_derived(call->heap, chosen->origin, *call->run->site, inputs, 2);
  return history_move(call->heap, chosen, origin);
}

static Node *function_fail(Call *call) {
  fail_at(call->heap, NO_ORIGIN, "%s", text_at(call, 0).bytes);
}

const Function TYPE_FUNCTIONS[] = {
    {"toString", "a", function_to_string, 0},
    {"toStrings", "a", function_to_strings, 0},
    {"int", "a", function_int, 0},
    {"int64", "a", function_int64, 0},
    {"float64", "a", function_float64, 0},
    {"atoi", "s", function_atoi, 0},
    {"toDecimal", "a", function_to_decimal, 0},
    {"typeOf", "a", function_name_of, OF_TYPE},
    {"kindOf", "a", function_name_of, OF_KIND},
    {"typeIs", "sa", function_has_name, OF_TYPE},
    {"typeIsLike", "sa", function_has_name, OF_TYPE_OR_POINTER},
    {"kindIs", "sa", function_has_name, OF_KIND},
    {"default", "aa*", function_default, 0},
    {"empty", "a", function_empty, 0},
    {"coalesce", "a*", function_coalesce, 0},
    {"any", "a*", function_any, 0},
    {"all", "a*", function_all, 0},
    {"ternary", "aab", function_ternary, 0},
    {"fail", "s", function_fail, 0},
    {0},
};
