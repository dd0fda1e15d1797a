/* Random strings and numbers. */
#include "core/base64.h"
#include "core/template/library/library.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

enum { ALPHANUMERIC, ALPHABETIC, NUMERIC, PRINTABLE };

/* Asks for entropy in batches, since each request may be a system call. */
typedef struct Dice {
  Call *call;
  uint64_t numbers[32];
  size_t left;
} Dice;

/* A number below `bound`, which is not 0. Each is as likely as any other. */
static uint64_t roll(Dice *dice, uint64_t bound) {
  for (;;) {
    if (!dice->left) {
      call_fill_random(dice->call, dice->numbers, sizeof dice->numbers);
      dice->left = COUNT_OF(dice->numbers);
    }
    uint64_t number = dice->numbers[--dice->left];
    if (number >= (0 - bound) % bound) return number % bound;
  }
}

static Node *function_random_text(Call *call) {
  static const char *const alphabets[] = {LETTERS DIGITS, LETTERS, DIGITS,
                                          LETTERS DIGITS " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"};
  Text alphabet = text_of(alphabets[call->variant]);
  size_t count = integer_at(call, 0) < 0 ? 0 : (size_t)integer_at(call, 0);
  check_text_size(call->out, count);
  Dice dice = {.call = call};
  for (size_t i = 0; i < count; i++)
    buffer_add_byte(call->out, alphabet.bytes[roll(&dice, alphabet.length)]);
  return result_written(call);
}

static Node *function_rand_int(Call *call) {
  uint64_t least = (uint64_t)integer_at(call, 0);
  if (integer_at(call, 1) <= integer_at(call, 0))
    call_fail(call, "the second number must be larger than the first");
  Dice dice = {.call = call};
  return result_int(call, (int64_t)(least + roll(&dice, (uint64_t)integer_at(call, 1) - least)));
}

static Node *function_rand_bytes(Call *call) {
  if (integer_at(call, 0) < 0) call_fail(call, "the count is negative");
  size_t count = (size_t)integer_at(call, 0);
  check_text_size(call->out, count);
  char *bytes = heap_bytes(call->heap, count);
  call_fill_random(call, bytes, count);
  base64_encode(call->out, (Text){bytes, count});
  return result_written(call);
}

static Node *function_shuffle(Call *call) {
  Node *characters = result_split(call, text_at(call, 0), TEXT(""), -1);
  Dice dice = {.call = call};
  for (size_t left = characters->count; left > 0; left--) {
    Entry *drawn = tree_entry(characters, roll(&dice, left));
    buffer_add(call->out, drawn->value->string);
    drawn->value = tree_value(characters, left - 1);
  }
  return result_written(call);
}

static Node *function_uuidv4(Call *call) {
  unsigned char bytes[16];
  call_fill_random(call, bytes, sizeof bytes);
  bytes[6] = (bytes[6] & 0x0F) | 0x40; // The version.
  bytes[8] = (bytes[8] & 0x3F) | 0x80; // The variant.
  for (size_t i = 0; i < sizeof bytes; i++)
    buffer_format(call->out, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
  return result_written(call);
}

const Function RANDOM_FUNCTIONS[] = {
    {"randAlphaNum", "i", function_random_text, ALPHANUMERIC},
    {"randAlpha", "i", function_random_text, ALPHABETIC},
    {"randNumeric", "i", function_random_text, NUMERIC},
    {"randAscii", "i", function_random_text, PRINTABLE},
    {"randInt", "ii", function_rand_int, 0},
    {"randBytes", "i", function_rand_bytes, 0},
    {"shuffle", "s", function_shuffle, 0},
    {"uuidv4", "", function_uuidv4, 0},
    {0},
};
