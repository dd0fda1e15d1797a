/* Arithmetic on integers, which wraps as Go's does; rounding; and sequences. */
#include <math.h>

#include "core/number.h"
#include "core/template/library/library.h"

enum { DOWN, UP };

static int64_t apply(Call *call, int64_t a, int64_t b) {
  switch (call->variant) {
  case '+':
    return (int64_t)((uint64_t)a + (uint64_t)b);
  case '-':
    return (int64_t)((uint64_t)a - (uint64_t)b);
  case '*':
    return (int64_t)((uint64_t)a * (uint64_t)b);
  case '>':
    return a > b ? a : b;
  case '<':
    return a < b ? a : b;
  default:
    if (b == 0) call_fail(call, "integer divide by zero");
    if (b == -1) return call->variant == '/' ? (int64_t)(0 - (uint64_t)a) : 0;
    return call->variant == '/' ? a / b : a % b;
  }
}

/* The variant is the operator. */
static Node *function_fold(Call *call) {
  int64_t result = call->count ? to_integer(call, call->arguments[0]) : 0;
  for (size_t i = 1; i < call->count; i++)
    result = apply(call, result, to_integer(call, call->arguments[i]));
  return result_int64(call, result);
}

static Node *function_add1(Call *call) {
  return result_int64(call, apply(call, to_integer(call, call->arguments[0]), 1));
}

static Node *function_extreme_float(Call *call) {
  double result = to_float(call, call->arguments[0]);
  for (size_t i = 1; i < call->count; i++) {
    double next = to_float(call, call->arguments[i]);
    if (isnan(next) || (call->variant == UP ? next > result : next < result)) result = next;
  }
  return result_float(call, result);
}

static Node *function_floor_or_ceil(Call *call) {
  double value = to_float(call, call->arguments[0]);
  return result_float(call, call->variant == UP ? ceil(value) : floor(value));
}

static Node *function_round(Call *call) {
  double threshold = call->count > 2 ? call->arguments[2]->real : 0.5;
  double scale = pow(10, (double)integer_at(call, 1));
  double scaled = scale * to_float(call, call->arguments[0]);
  bool rounds_up = scaled - trunc(scaled) >= threshold;
  return result_float(call, (rounds_up ? ceil(scaled) : floor(scaled)) / scale);
}

/* Sequences */

/* Empty if the step leads away from `stop`, which is left out. */
static Node *sequence(Call *call, int64_t start, int64_t stop, int64_t step) {
  bool ascends = stop > start;
  uint64_t distance = ascends ? (uint64_t)stop - (uint64_t)start : (uint64_t)start - (uint64_t)stop;
  uint64_t stride = ascends ? (uint64_t)step : 0 - (uint64_t)step;
  bool arrives = distance > 0 && (ascends ? step > 0 : step < 0);
  size_t count = arrives ? (distance - 1) / stride + 1 : 0;
  Node *list = result_list(call, GO_INTS, count);
  for (size_t i = 0; i < count; i++)
    list_append(call->heap, list,
                result_int(call, (int64_t)((uint64_t)start + i * (uint64_t)step)));
  return list;
}

static Node *function_until(Call *call) {
  return sequence(call, 0, integer_at(call, 0), integer_at(call, 0) < 0 ? -1 : 1);
}

static Node *function_until_step(Call *call) {
  return sequence(call, integer_at(call, 0), integer_at(call, 1), integer_at(call, 2));
}

/* Takes the last number, the first and the last, or the first, a step and the last. */
static Node *function_seq(Call *call) {
  if (call->count < 1 || call->count > 3) return result_written(call);
  int64_t first = call->count > 1 ? integer_at(call, 0) : 1;
  int64_t last = integer_at(call, call->count - 1);
  int64_t direction = last < first ? -1 : 1;
  const Node *numbers = sequence(call, first, (int64_t)((uint64_t)last + (uint64_t)direction),
                                 call->count == 3 ? integer_at(call, 1) : direction);
  for (size_t i = 0; i < numbers->count; i++) {
    if (i > 0) buffer_add_byte(call->out, ' ');
    number_write_integer(call->out, tree_value(numbers, i)->integer);
  }
  return result_written(call);
}

const Function NUMBER_FUNCTIONS[] = {
    {"add", "a*", function_fold, '+'},
    {"add1", "a", function_add1, '+'},
    {"sub", "aa", function_fold, '-'},
    {"mul", "aa*", function_fold, '*'},
    {"div", "aa", function_fold, '/'},
    {"mod", "aa", function_fold, '%'},
    {"max", "aa*", function_fold, '>'},
    {"biggest", "aa*", function_fold, '>'},
    {"min", "aa*", function_fold, '<'},
    {"maxf", "aa*", function_extreme_float, UP},
    {"minf", "aa*", function_extreme_float, DOWN},
    {"ceil", "a", function_floor_or_ceil, UP},
    {"floor", "a", function_floor_or_ceil, DOWN},
    {"round", "aif*", function_round, 0},
    {"until", "i", function_until, 0},
    {"untilStep", "iii", function_until_step, 0},
    {"seq", "i*", function_seq, 0},
    {0},
};
