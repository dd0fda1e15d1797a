#include <setjmp.h>

#include "core/buffer.h"
#include "core/recent.h"
#include "core/yaml/yaml.h"
#include "t/core/tap.h"

static void test_collection(Heap *heap) {
  heap_sweep(heap);
  ok(heap->used == 0, "a sweep without roots frees everything");

  const Node *kept = map_field(parse(heap, "kept: {a: [1, two]}\nlost: [3, 4]\n"), "kept");
  size_t before = heap->used;
  heap_mark(heap, kept);
  heap_sweep(heap);
  ok(heap->used < before, "a sweep frees what no root reaches");
  is_text(to_json(heap, kept), "{\"a\":[1,\"two\"]}", "and keeps what one does");
  is_text(text_of(origin_describe(heap, kept->origin)), "test.yaml:1", "with its source");

  Node *cycle = list_new(heap, NO_ORIGIN);
  list_append(heap, cycle, cycle);
  heap_mark(heap, cycle);
  heap_sweep(heap);
  heap_sweep(heap);
  ok(heap->used == 0, "a cycle is traced once, and freed");
}

static void test_reuse(Heap *heap) {
  const Node *list = parse(heap, "[a, b]");
  Origin first = tree_value(list, 0)->origin;
  const Node *string = recent_string(heap, first, TEXT("same"));
  ok(recent_string(heap, first, TEXT("same")) == string, "a recent string is shared");
  Origin longer = origin_at(first.source, first.start, first.end + 1);
  ok(recent_string(heap, longer, TEXT("same")) != string, "but not with another origin");

  Buffer buffer = buffer_borrow(heap);
  buffer_add(&buffer, TEXT("old"));
  const char *bytes = buffer.bytes;
  buffer_give_back(&buffer);
  buffer = buffer_borrow(heap);
  ok(buffer.bytes == bytes && buffer_text(&buffer).bytes[0] == '\0', "a spare buffer is empty");
  ok(buffer_borrow(heap).bytes != bytes, "and is lent to one at a time");
  buffer_give_back(&buffer);

  heap_sweep(heap);
  ok(heap->used == 0, "neither keeps anything alive");
  ok(!buffer_borrow(heap).bytes && !heap->recent, "or points at what a sweep has freed");
}

static void count_release(void *releases) {
  ++*(int *)releases;
}

static void fail_with_cleanup(Heap *heap, void *releases) {
  Cleanup cleanup;
  defer(heap, &cleanup, count_release, releases);
  fail(heap, map_field(parse(heap, "a: 1\nb: 2\n"), "b"), "no %s", "good");
}

static void copy_cycle(Heap *heap, void *unused) {
  (void)unused;
  Node *cycle = list_new(heap, NO_ORIGIN);
  list_append(heap, cycle, cycle);
  tree_copy(heap, cycle);
}

static void test_failures(Heap *heap) {
  int releases = 0;
  fails_with(heap, fail_with_cleanup, &releases, "test.yaml:2: no good");
  ok(releases == 1, "a failure runs each cleanup once");
  fails_with(heap, copy_cycle, NULL, "nest deeper than the limit");
}

static void exhaust(Heap *heap, void *unused) {
  (void)unused;
  heap_bytes(heap, heap->limit);
}

static jmp_buf escape;

static void leave(Heap *heap) {
  (void)heap;
  longjmp(escape, 1);
}

static bool reaches_host(Heap *heap) {
  if (setjmp(escape) != 0) return true;
  (void)attempt(heap, exhaust, NULL);
  return false;
}

static void test_exhaustion(void) {
  Heap small;
  heap_open(&small, (Host){.raise = leave}, 1 << 20);
  ok(reaches_host(&small) && small.failure.out_of_memory, "an attempt passes a lack of memory on");
  heap_close(&small);
}

void run_tests(Heap *heap) {
  test_collection(heap);
  test_reuse(heap);
  test_failures(heap);
  test_exhaustion();
}
