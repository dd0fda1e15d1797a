#include "t/fuzz/fuzz.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/json/json.h"
#include "core/layout.h"
#include "core/utf8.h"
#include "core/yaml/yaml.h"

/* Small, so that inputs which only ask for much memory do not take the fuzzer's time. */
enum { MEMORY_LIMIT = 8 << 20 };

void break_property(const char *property) {
  (void)fprintf(stderr, "this does not hold: %s\n", property);
  abort();
}

void expect_text(Text got, Text want, const char *property) {
  if (text_equal(got, want)) return;
  (void)fprintf(stderr, "==== got\n%.*s\n==== want\n%.*s\n====\n", TEXT_ARGS(got), TEXT_ARGS(want));
  break_property(property);
}

static Text describe(Heap *heap, const Node *node) {
  if (!node) return text_format(heap, "nothing: %s", heap->failure.message);
  Buffer out = buffer_new(heap);
  json_write(&out, node, (JsonStyle){0});
  return buffer_text(&out);
}

void expect_tree(Heap *heap, const Node *got, const Node *want, const char *property) {
  if (tree_equal(heap, got, want)) return;
  expect_text(describe(heap, got), describe(heap, want), property);
  break_property(property);
}

Text take_part(Text *input) {
  Text part = text_of(input->bytes);
  *input = text_from(*input, part.length + (part.length < input->length));
  return part;
}

bool accepts(Heap *heap, void (*body)(Heap *heap, void *context), void *context) {
  if (attempt(heap, body, context)) return true;
  Failure failure = heap->failure;
  if (failure.past_limit) fail_with(heap, failure);
  expect(failure.message != NULL, "a refusal has a message");
  const Source *source = failure.origin.source;
  if (!source || !source->text.bytes) return false;
  expect(failure.origin.start <= source->text.length, "a refusal points into its source");
  origin_describe(heap, failure.origin);
  return false;
}

typedef struct Reading {
  Text text;
  Node *stream;
} Reading;

static void read_yaml(Heap *heap, void *context) {
  Reading *reading = context;
  const Source *source = source_new(heap, TEXT("fuzz.yaml"), reading->text);
  reading->stream = yaml_read(heap, source, (YamlOptions){0});
}

Node *try_yaml_stream(Heap *heap, Text text) {
  Reading reading = {text, NULL};
  return accepts(heap, read_yaml, &reading) ? reading.stream : NULL;
}

Node *try_yaml(Heap *heap, Text text) {
  const Node *stream = try_yaml_stream(heap, text);
  return stream && stream->count ? tree_value(stream, 0) : NULL;
}

bool has_node(const Node *root, bool (*test)(const Node *node)) {
  if (test(root)) return true;
  if (!is_collection(root)) return false;
  for (size_t i = 0; i < root->count; i++) {
    const Entry *entry = tree_entry(root, i);
    if ((entry->key && test(entry->key)) || has_node(entry->value, test)) return true;
  }
  return false;
}

static bool is_unportable(const Node *node) {
  if (is_string(node)) return utf8_valid_length(node->string) < node->string.length;
  return is_type(node, TYPE_FLOAT) && !isfinite(node->real);
}

bool is_portable(const Node *root) {
  return !has_node(root, is_unportable);
}

static bool has_lone_block_key(const Node *node) {
  for (size_t i = 0; is_map(node) && node->layout && i < node->layout->count; i++) {
    const Slot *slot = &node->layout->slots[i];
    if (is_block_style(slot->key->style) && slot->body == slot->key_end) return true;
  }
  return is_map(node) && node->layout && node->layout->hidden &&
         has_node(node->layout->hidden, has_lone_block_key);
}

bool keeps_its_text(const Node *stream) {
  for (size_t i = 0; i < stream->count; i++) {
    if (!is_collection(tree_value(stream, i))) return false;
  }
  return !has_node(stream, has_lone_block_key);
}

void expect_round_trip(Heap *heap, const Node *value) {
  if (is_absent(value) || !is_portable(value)) return;
  Node *documents = list_new(heap, NO_ORIGIN);
  list_append(heap, documents, tree_copy(heap, value));
  Text written = yaml_write(heap, documents, (YamlTarget){0});
  const Node *read_back = try_yaml_stream(heap, written);
  if (!tree_equal(heap, read_back, documents)) (void)fprintf(stderr, "%s\n", written.bytes);
  expect_tree(heap, read_back, documents, "a value reads back from its YAML");
}

static void end_input(Heap *heap) {
  expect(heap->failure.out_of_memory || heap->failure.past_limit, heap->failure.message);
  longjmp(*(jmp_buf *)heap->host.context, 1);
}

static void check_warning(Heap *heap, Origin origin, const char *message) {
  origin_describe(heap, origin);
  expect(*message != '\0', "a warning has a message");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static Heap heap;
  jmp_buf landing;
  heap_open(&heap, (Host){end_input, check_warning, &landing}, MEMORY_LIMIT);
  if (setjmp(landing) == 0) fuzz(&heap, text_copy(&heap, (Text){(const char *)bytes, size}));
  heap_close(&heap);
  return 0;
}
