/* What the fuzz targets share: a heap for each input, and the properties that several assert. */
#ifndef T_FUZZ_FUZZ_H
#define T_FUZZ_FUZZ_H

#include "core/buffer.h"
#include "core/tree.h"

/* Each target defines this. `input` ends with a NUL. A failure that nothing catches is a find,
 * unless it is one of memory or of a stated limit. */
void fuzz(Heap *heap, Text input);

/* A broken property ends the process, which makes libFuzzer save the input. */
_Noreturn void break_property(const char *property);

static inline void expect(bool holds, const char *property) {
  if (!holds) break_property(property);
}

void expect_text(Text got, Text want, const char *property);
void expect_tree(Heap *heap, const Node *got, const Node *want, const char *property);

/* Takes what comes before the next NUL off `input`. The part ends with a NUL. */
Text take_part(Text *input);

/* Runs `body`, which may refuse its input if it says why, and points at a place that exists. */
bool accepts(Heap *heap, void (*body)(Heap *heap, void *context), void *context);

/* These return NULL if the text is refused. */
Node *try_yaml_stream(Heap *heap, Text text);
Node *try_yaml(Heap *heap, Text text); /* its first document */

/* Whether any node of the tree passes a test. */
bool has_node(const Node *root, bool (*test)(const Node *node));

/* Whether YAML and JSON can both hold the tree: its strings are UTF-8 and its numbers finite. */
bool is_portable(const Node *root);

/* Whether a stream has neither of the things that docs/yaml.md says are spelt anew. */
bool keeps_its_text(const Node *stream);

/* Expects a portable value to read back from its YAML. */
void expect_round_trip(Heap *heap, const Node *value);

#endif
