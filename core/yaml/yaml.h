/* Reading YAML as Kubernetes reads it, and writing it back without loss. */
#ifndef CORE_YAML_YAML_H
#define CORE_YAML_YAML_H

#include "core/buffer.h"
#include "core/tree.h"

typedef struct YamlOptions {
  bool quiet; /* do not warn of repeated keys */
  /* Read as kustomize reads resources: `yes` and `off` are strings, a date gains a time, and a
   * map's own keys win over those of a `<<` wherever it stands. */
  bool as_kustomize;
  bool keeps_spelling; /* with that: the text is not for Kubernetes, so `yes` needs no quotes */
  bool first_only; /* stop after the first document, even an empty one, as Go's Unmarshal does */
} YamlOptions;

/* Returns the source's stream: a list of the documents that are not empty or null. */
Node *yaml_read(Heap *heap, const Source *source, YamlOptions options);

typedef struct YamlTarget {
  /* The stream whose text is being replaced, or NULL. What lies between its documents stays, even
   * where they are gone. */
  const Node *stream;
  /* Write JSON, keeping the layout of what was read as JSON. Otherwise that becomes block YAML. */
  bool json;
} YamlTarget;

/* Writes a list of documents. Text that was read and has not changed comes back byte for byte. */
Text yaml_write(Heap *heap, const Node *documents, YamlTarget target);

/* Whether the last scalar in `value` was written with `|` or `>`. */
bool ends_in_block_scalar(const Node *value);

#endif
