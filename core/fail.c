#include "core/fail.h"

#include <setjmp.h>
#include <stdlib.h>

#include "core/buffer.h"
#include "core/heap.h"
#include "core/limits.h"

typedef struct Attempt {
  Unwinding outer;
  jmp_buf landing;
} Attempt;

void fail_with(Heap *heap, Failure failure) {
  heap->failure = failure;
  while (heap->unwinding.cleanup)
    cleanup_run(heap);
  if (heap->unwinding.attempt) longjmp(heap->unwinding.attempt->landing, 1);
  if (heap->host.raise) heap->host.raise(heap);
  abort();
}

void fail_at(Heap *heap, Origin origin, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Text message = text_format_list(heap, format, arguments);
  va_end(arguments);
  fail_with(heap, (Failure){.origin = origin, .message = message.bytes});
}

void fail_past_limit(Heap *heap, Origin origin, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Text message = text_format_list(heap, format, arguments);
  va_end(arguments);
  fail_with(heap, (Failure){origin, message.bytes, .past_limit = true});
}

void fail_out_of_memory(Heap *heap) {
  fail_with(heap, (Failure){.message = "not enough memory", .out_of_memory = true});
}

void warn_at(Heap *heap, Origin origin, const char *format, ...) {
  if (!heap->host.warn) return;
  va_list arguments;
  va_start(arguments, format);
  Text message = text_format_list(heap, format, arguments);
  va_end(arguments);
  heap->host.warn(heap, origin, message.bytes);
}

bool attempt(Heap *heap, void (*body)(Heap *heap, void *context), void *context) {
  Attempt frame;
  frame.outer = heap->unwinding;
  heap->unwinding = (Unwinding){.attempt = &frame};
  if (setjmp(frame.landing) == 0) {
    body(heap, context);
    heap->unwinding = frame.outer;
    return true;
  }
  heap->unwinding = frame.outer;
  if (heap->failure.out_of_memory) fail_with(heap, heap->failure);
  return false;
}

void defer(Heap *heap, Cleanup *cleanup, void (*release)(void *), void *resource) {
  *cleanup = (Cleanup){heap->unwinding.cleanup, release, resource};
  heap->unwinding.cleanup = cleanup;
}

void cleanup_run(Heap *heap) {
  Cleanup *cleanup = heap->unwinding.cleanup;
  heap->unwinding.cleanup = cleanup->outer;
  cleanup->release(cleanup->resource);
}

void check_depth(Heap *heap, Origin origin, int depth) {
  if (depth > LIMIT_DEPTH)
    fail_past_limit(heap, origin, "values nest deeper than the limit of %d levels", LIMIT_DEPTH);
}
