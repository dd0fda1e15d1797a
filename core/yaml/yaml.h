/* Reading YAML as Kubernetes reads it, and writing it back without loss. */
#ifndef CORE_YAML_YAML_H
#define CORE_YAML_YAML_H

#include "core/buffer.h"
#include "core/tree.h"

typedef struct YamlOptions {
  bool quiet; /* do not warn of repeated keys */
} YamlOptions;

/* Returns the source's stream: a list of the documents that are not empty or null. */
Node *yaml_read(Heap *heap, const Source *source, YamlOptions options);

/* Writes a list of documents. Text that was read as JSON comes out as block YAML. */
void yaml_write(Buffer *out, const Node *documents);

/* Writes `documents` as the new content of the text that `stream` was read from. What lies between
 * its documents stays even where they are gone, and JSON stays JSON. */
void yaml_rewrite(Buffer *out, const Node *documents, const Node *stream);

#endif
