/* The input is a template, a NUL and its data as YAML. */
#include "core/source_map.h"
#include "t/fuzz/engine.h"
#include "t/fuzz/fuzz.h"

enum { PLACES_TRIED = 16 };

/* These are slow by design, and their work is libcrypt's and libcrypto's. */
static bool hashes_passwords(Text text) {
  return text_contains(text, TEXT("bcrypt")) || text_contains(text, TEXT("htpasswd")) ||
         text_contains(text, TEXT("derivePassword"));
}

static void check_source_map(Heap *heap, const Node *output) {
  size_t length = output->string.length;
  const Source *source = source_of_output(heap, TEXT("output"), output, 0, length);
  for (size_t at = 0; at < length; at += 1 + length / PLACES_TRIED) {
    Position position = origin_position(heap, origin_at(source, at, at));
    expect(position.file && position.line > 0, "each byte of the output has a file and line");
    origin_describe(heap, origin_of_printed_byte(origin_at(source, at, at)));
  }
}

void fuzz(Heap *heap, Text input) {
  if (hashes_passwords(input)) return;
  Text text = take_part(&input);
  const Node *data = try_yaml(heap, input);
  if (!data || !is_portable(data)) data = map_new(heap, NO_ORIGIN);
  const Node *before = tree_copy(heap, data);

  for (Dialect dialect = DIALECT_DEFAULT; dialect <= DIALECT_ARGO; dialect++) {
    const Node *output = try_template(heap, dialect, text, data);
    expect_tree(heap, data, before, "a template does not change the caller's data");
    if (!text_contains(text, TEXT("{{")) && dialect == DIALECT_DEFAULT)
      expect_tree(heap, output, string_new(heap, NO_ORIGIN, text), "plain text is copied");
    if (!output) continue;
    check_source_map(heap, output);
    if (dialect == DIALECT_HELM && !text_contains(text, TEXT("gen")))
      expect_tree(heap, try_template(heap, dialect, text, data), output, "a second run agrees");
  }
}
