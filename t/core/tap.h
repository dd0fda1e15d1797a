/* What the C tests share: a heap, TAP output, and ways to read trees and catch failures. */
#ifndef T_CORE_TAP_H
#define T_CORE_TAP_H

#include "core/buffer.h"
#include "core/tree.h"

/* Each test program defines this. A failure that nothing catches ends the program. */
void run_tests(Heap *heap);

bool ok(bool passed, const char *format, ...) PRINTF_LIKE(2, 3);
bool is_text(Text got, const char *want, const char *name);

/* Passes if `body` fails with a message that, after its "file:line: ", holds `want`. */
bool fails_with(Heap *heap, void (*body)(Heap *, void *), void *context, const char *want);

/* The first document of `yaml`, read from "test.yaml". */
Node *parse(Heap *heap, const char *yaml);

Text to_json(Heap *heap, const Node *node);

#endif
