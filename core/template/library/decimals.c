/* Arithmetic on floats, which Sprig does exactly, on the decimals that they print as. */
#include <math.h>
#include <openssl/bn.h>
#include <stdlib.h>

#include "core/number.h"
#include "core/template/library/library.h"

enum { QUOTIENT_PLACES = 16 };

/* `digits` times ten to the `exponent`. */
typedef struct Decimal {
  BIGNUM *digits;
  long exponent;
} Decimal;

typedef struct Calculator {
  Call *call;
  BN_CTX *numbers; /* owns the others */
  Decimal total, operand;
  BIGNUM *remainder;
  char *printed;
} Calculator;

static void release_calculator(void *resource) {
  Calculator *calculator = resource;
  BN_CTX_free(calculator->numbers);
  OPENSSL_free(calculator->printed);
}

static void check(const Calculator *calculator, bool succeeded) {
  if (!succeeded) fail_out_of_memory(calculator->call->heap);
}

static void load(Calculator *calculator, Decimal *decimal, double value) {
  Heap *heap = calculator->call->heap;
  if (!isfinite(value)) call_fail(calculator->call, "NaN and infinity are not decimals");
  Buffer printed = buffer_new(heap);
  number_write_general(&printed, value, PRECISION_DOUBLE);
  Buffer digits = buffer_new(heap);
  const char *at = buffer_text(&printed).bytes;
  decimal->exponent = 0;
  for (bool is_fraction = false; *at && *at != 'e'; at++) {
    if (*at != '.') buffer_add_byte(&digits, *at);
    decimal->exponent -= is_fraction;
    is_fraction = is_fraction || *at == '.';
  }
  if (*at) decimal->exponent += strtol(at + 1, NULL, 10);
  check(calculator, BN_dec2bn(&decimal->digits, buffer_text(&digits).bytes));
}

/* Lowers the exponent to at most `exponent`, keeping the value. */
static void rescale(Calculator *calculator, Decimal *decimal, long exponent) {
  for (; decimal->exponent > exponent; decimal->exponent--)
    check(calculator, BN_mul_word(decimal->digits, 10));
}

/* Rounds half away from zero. */
static void divide(Calculator *calculator, Decimal *total, Decimal *divisor) {
  if (BN_is_zero(divisor->digits)) call_fail(calculator->call, "decimal division by 0");
  rescale(calculator, total, divisor->exponent - QUOTIENT_PLACES);
  rescale(calculator, divisor, total->exponent + QUOTIENT_PLACES);
  bool is_negative = BN_is_negative(total->digits) != BN_is_negative(divisor->digits);
  BIGNUM *remainder = calculator->remainder;
  check(calculator,
        BN_div(total->digits, remainder, total->digits, divisor->digits, calculator->numbers) &&
            BN_lshift1(remainder, remainder));
  if (BN_ucmp(remainder, divisor->digits) >= 0)
    check(calculator, (is_negative ? BN_sub_word : BN_add_word)(total->digits, 1));
  total->exponent = -QUOTIENT_PLACES;
}

static void apply(Calculator *calculator, double value) {
  Decimal *total = &calculator->total;
  Decimal *operand = &calculator->operand;
  int symbol = calculator->call->variant;
  load(calculator, operand, value);
  if (symbol == '/') {
    divide(calculator, total, operand);
  } else if (symbol == '*') {
    check(calculator, BN_mul(total->digits, total->digits, operand->digits, calculator->numbers));
    total->exponent += operand->exponent;
  } else {
    rescale(calculator, total, operand->exponent);
    rescale(calculator, operand, total->exponent);
    check(calculator,
          (symbol == '+' ? BN_add : BN_sub)(total->digits, total->digits, operand->digits));
  }
}

static Node *calculate(Call *call, Node *const *operands, size_t count) {
  Calculator calculator = {.call = call, .numbers = BN_CTX_new()};
  Cleanup cleanup;
  defer(call->heap, &cleanup, release_calculator, &calculator);
  check(&calculator, calculator.numbers);
  BN_CTX_start(calculator.numbers);
  calculator.total.digits = BN_CTX_get(calculator.numbers);
  calculator.operand.digits = BN_CTX_get(calculator.numbers);
  calculator.remainder = BN_CTX_get(calculator.numbers);
  check(&calculator, calculator.remainder);

  load(&calculator, &calculator.total, count ? to_float(call, operands[0]) : 0);
  for (size_t i = 1; i < count; i++)
    apply(&calculator, to_float(call, operands[i]));
  calculator.printed = BN_bn2dec(calculator.total.digits);
  check(&calculator, calculator.printed);
  Text total = text_format(call->heap, "%se%ld", calculator.printed, calculator.total.exponent);
  cleanup_run(call->heap);
  return result_float(call, strtod(total.bytes, NULL));
}

/* The variant is the operator. */
static Node *function_fold(Call *call) {
  return calculate(call, call->arguments, call->count);
}

static Node *function_add1f(Call *call) {
  return calculate(call, (Node *[]){call->arguments[0], result_int(call, 1)}, 2);
}

const Function DECIMAL_FUNCTIONS[] = {
    {"addf", "a*", function_fold, '+'},  {"add1f", "a", function_add1f, '+'},
    {"subf", "aa*", function_fold, '-'}, {"mulf", "aa*", function_fold, '*'},
    {"divf", "aa*", function_fold, '/'}, {0},
};
