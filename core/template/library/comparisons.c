/* eq, lt and their kin, and deep equality. */
#include "core/template/library/library.h"

/* Bits, so that an operator is the set of orders that it accepts. */
typedef enum Order { UNORDERED = 0, LESS = 1, EQUAL = 2, GREATER = 4 } Order;

#define ORDER_OF(a, b) ((a) < (b) ? LESS : (a) > (b) ? GREATER : (a) == (b) ? EQUAL : UNORDERED)

static bool is_lenient(const Call *call) {
  return call->run->dialect == DIALECT_DEFAULT;
}

static bool is_basic(Kind kind) {
  return kind >= KIND_BOOLEAN && kind <= KIND_STRING;
}

/* Holds every int64, uint64 and float64 exactly, where the platform allows. */
static long double widened(const Node *number) {
  if (number->type == TYPE_FLOAT) return number->real;
  return is_unsigned(number) ? (long double)(uint64_t)number->integer
                             : (long double)number->integer;
}

static _Noreturn void refuse_types(Call *call, const Node *a, const Node *b) {
  call_fail(call, "incompatible types for comparison: %s and %s%s", value_type(a)->name,
            value_type(b)->name,
            is_number(a) && is_number(b) ? "; numbers from files are floats, so use `int`" : "");
}

/* For two basic values. */
static Order compare(Call *call, const Node *a, const Node *b) {
  if (a->type != b->type && !(is_number(a) && is_number(b) && is_lenient(call)))
    refuse_types(call, a, b);
  if (is_number(a)) return ORDER_OF(widened(a), widened(b));
  if (a->type == TYPE_BOOLEAN) return ORDER_OF(a->boolean, b->boolean);
  int order = text_compare(a->string, b->string);
  return ORDER_OF(order, 0);
}

static bool is_nil(const Node *value) {
  return value->type == TYPE_NULL || value->go_nil;
}

static bool are_equal(Call *call, const Node *a, const Node *b) {
  Kind kind = value_kind(a);
  if (is_basic(kind) && is_basic(value_kind(b))) return compare(call, a, b) == EQUAL;
  if (kind != value_kind(b) && !is_absent(a) && !is_absent(b)) refuse_types(call, a, b);
  if (is_nil(a) || is_nil(b)) return is_nil(a) == is_nil(b);
  if (kind != KIND_STRUCT)
    call_fail(call, "non-comparable type %s; use `deepEqual`", value_type(a)->name);
  return value_type(a)->name[0] == '*' ? a == b : values_equal(call, a, b);
}

static Node *function_eq(Call *call) {
  if (call->count < 2) call_fail(call, "missing argument for comparison");
  bool found = false;
  for (size_t i = 1; i < call->count && !found; i++)
    found = are_equal(call, call->arguments[0], call->arguments[i]);
  return result_boolean(call, found);
}

static Node *function_ne(Call *call) {
  return result_boolean(call, !are_equal(call, call->arguments[0], call->arguments[1]));
}

/* Go derives gt and ge by negation, so they hold for NaN. */
static Node *function_order(Call *call) {
  for (size_t i = 0; i < call->count; i++) {
    Kind kind = value_kind(call->arguments[i]);
    if (!is_basic(kind) || kind == KIND_BOOLEAN)
      call_fail(call, "invalid type for comparison: %s", value_type(call->arguments[i])->name);
  }
  Order order = compare(call, call->arguments[0], call->arguments[1]);
  return result_boolean(call, (order ? order : GREATER) & (Order)call->variant);
}

static bool have_same_type(const Call *call, const Node *a, const Node *b) {
  if (is_lenient(call)) return value_kind(a) == value_kind(b) || (is_number(a) && is_number(b));
  return a->type == b->type && a->go_nil == b->go_nil &&
         (a->go_type == b->go_type || strcmp(value_type(a)->name, value_type(b)->name) == 0);
}

static bool equal_at_depth(Call *call, const Node *a, const Node *b, int depth) {
  if (!b || !have_same_type(call, a, b)) return false;
  if (is_string(a) || is_string(b)) return a->type == b->type && text_equal(a->string, b->string);
  if (!is_collection(a)) return is_absent(a) || compare(call, a, b) == EQUAL;
  if (a == b) return true;
  if (a->count != b->count) return false;

  check_depth(call->heap, a->origin, depth);
  run_step(call->run);
  for (size_t i = 0; i < a->count; i++) {
    const Entry *entry = tree_entry(a, i);
    const Node *other = entry->key ? map_get(b, entry->key->string) : tree_value(b, i);
    if (!equal_at_depth(call, entry->value, other, depth + 1)) return false;
  }
  return true;
}

bool values_equal(Call *call, const Node *a, const Node *b) {
  return equal_at_depth(call, a, b, 1);
}

static Node *function_deep_equal(Call *call) {
  return result_boolean(call, values_equal(call, call->arguments[0], call->arguments[1]));
}

const Function COMPARISON_FUNCTIONS[] = {
    {"eq", "aa*", function_eq, 0},
    {"ne", "aa", function_ne, 0},
    {"lt", "aa", function_order, LESS},
    {"le", "aa", function_order, LESS | EQUAL},
    {"gt", "aa", function_order, GREATER},
    {"ge", "aa", function_order, GREATER | EQUAL},
    {"deepEqual", "aa", function_deep_equal, 0},
    {0},
};
