/* Errors and warnings.
 *
 * The heap owns all memory, so a failure just unwinds: to the nearest `attempt`, or else to the
 * host's `raise`. Only foreign objects, such as a library's parser, need a `defer`. */
#ifndef CORE_FAIL_H
#define CORE_FAIL_H

#include "core/source.h"

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

typedef struct Failure {
  Origin origin;
  const char *message; /* valid until the next collection */
  bool out_of_memory;
  bool past_limit; /* for code that puts up with bad input, but must not hide a runaway */
} Failure;

typedef struct Cleanup {
  struct Cleanup *outer;
  void (*release)(void *resource);
  void *resource;
} Cleanup;

/* What a failure unwinds. A host that calls out of the core saves and clears it meanwhile. */
typedef struct Unwinding {
  struct Attempt *attempt;
  Cleanup *cleanup;
} Unwinding;

/* A message says what is wrong and what to do. The host adds the file and line of `origin`. */
_Noreturn void fail_at(Heap *heap, Origin origin, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fails at a node's origin. */
#define fail(heap, node, ...) fail_at(heap, (node)->origin, __VA_ARGS__)

/* Passes on a failure that an `attempt` caught. */
_Noreturn void fail_with(Heap *heap, Failure failure);

/* The same as fail_at, for input that is past one of limits.h's limits. */
_Noreturn void fail_past_limit(Heap *heap, Origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);

_Noreturn void fail_out_of_memory(Heap *heap);

void warn_at(Heap *heap, Origin origin, const char *format, ...) PRINTF_LIKE(3, 4);

/* Runs `body`. Returns false if it failed, with the reason in `heap->failure`.
 * Running out of memory is not caught. */
bool attempt(Heap *heap, void (*body)(Heap *heap, void *context), void *context);

/* Calls `release(resource)` on a failure or at `cleanup_run`. `cleanup` is a local variable. */
void defer(Heap *heap, Cleanup *cleanup, void (*release)(void *), void *resource);

/* Runs the latest `defer` now. */
void cleanup_run(Heap *heap);

/* Fails when a recursive walk is past LIMIT_DEPTH, which also ends a walk around a cycle. */
void check_depth(Heap *heap, Origin origin, int depth);

#endif
