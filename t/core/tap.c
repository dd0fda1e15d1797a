#include "t/core/tap.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/json/json.h"
#include "core/yaml/yaml.h"

static int count;
static int failures;

bool ok(bool passed, const char *format, ...) {
  failures += !passed;
  printf("%s %d - ", passed ? "ok" : "not ok", ++count);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
  return passed;
}

static void report_difference(Text got, const char *want) {
  (void)fprintf(stderr, "#  got: %.*s\n# want: %s\n", TEXT_ARGS(got), want);
}

bool is_text(Text got, const char *want, const char *name) {
  bool passed = ok(text_is(got, want), "%s", name);
  if (!passed) report_difference(got, want);
  return passed;
}

static Text describe_failure(Heap *heap) {
  return text_format(heap, "%s: %s", origin_describe(heap, heap->failure.origin),
                     heap->failure.message);
}

bool fails_with(Heap *heap, void (*body)(Heap *, void *), void *context, const char *want) {
  Text got = attempt(heap, body, context) ? TEXT("") : describe_failure(heap);
  bool passed =
      ok(text_contains(got, text_of(want)), "fails with: %.*s", (int)strcspn(want, "\n"), want);
  if (!passed) report_difference(got, want);
  return passed;
}

Node *parse(Heap *heap, const char *yaml) {
  Node *stream =
      yaml_read(heap, source_new(heap, TEXT("test.yaml"), text_of(yaml)), (YamlOptions){0});
  return stream->count ? tree_value(stream, 0) : null_new(heap, NO_ORIGIN);
}

Text to_json(Heap *heap, const Node *node) {
  Buffer out = buffer_new(heap);
  json_write(&out, node, (JsonStyle){0});
  return buffer_text(&out);
}

static void bail_out(Heap *heap) {
  printf("Bail out! %s\n", heap->failure.message);
  exit(EXIT_FAILURE);
}

int main(void) {
  Heap heap;
  heap_open(&heap, (Host){.raise = bail_out}, (size_t)1 << 30);
  run_tests(&heap);
  heap_close(&heap);
  printf("1..%d\n", count);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
