/* The input is the text of a --set flag, a NUL and any other text. */
#include "core/set_flag.h"
#include "t/fuzz/fuzz.h"

typedef struct Flag {
  Text text;
  bool as_strings;
  Node *values;
} Flag;

static void apply_flag(Heap *heap, void *context) {
  const Flag *flag = context;
  set_flag_apply(heap, flag->values, flag->text, flag->as_strings, NO_ORIGIN);
}

static bool is_typed(const Node *node) {
  return is_number(node) || is_type(node, TYPE_BOOLEAN);
}

static void add_escaped(Buffer *out, Text text) {
  for (size_t i = 0; i < text.length; i++) {
    if (is_one_of(text.bytes[i], "\\,.=[{")) buffer_add_byte(out, '\\');
    buffer_add_byte(out, text.bytes[i]);
  }
}

static void check_escapes(Heap *heap, Text key, Text value) {
  Buffer text = buffer_new(heap);
  add_escaped(&text, key);
  buffer_add_byte(&text, '=');
  add_escaped(&text, value);
  Node *values = map_new(heap, NO_ORIGIN);
  set_flag_apply(heap, values, buffer_text(&text), true, NO_ORIGIN);
  expect(values->count == 1, "an escaped key is one key");
  expect_tree(heap, map_get(values, key), string_new(heap, NO_ORIGIN, value),
              "escaped text stays text");
}

void fuzz(Heap *heap, Text input) {
  Text text = take_part(&input);
  if (text.length) check_escapes(heap, text, input);

  Flag strings = {text, true, map_new(heap, NO_ORIGIN)};
  if (accepts(heap, apply_flag, &strings))
    expect(!has_node(strings.values, is_typed), "--set-string types nothing");

  Flag typed = {text, false, map_new(heap, NO_ORIGIN)};
  if (!accepts(heap, apply_flag, &typed)) return;
  expect_round_trip(heap, typed.values);
  // A second flag meets the maps and lists that the first one made.
  typed.text = take_part(&input);
  if (accepts(heap, apply_flag, &typed)) expect_round_trip(heap, typed.values);
}
