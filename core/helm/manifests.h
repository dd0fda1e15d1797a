/* The documents in a chart template's output, split as Helm 4.2.0 splits them. */
#ifndef CORE_HELM_MANIFESTS_H
#define CORE_HELM_MANIFESTS_H

#include "core/tree.h"

typedef struct Manifests {
  /* A list with an item for each part that is not blank: null where there are only comments. */
  Node *documents;
  /* The last of them as it reads at the very end of Helm's output, where white space is trimmed.
   * NULL if that makes no difference. */
  Node *trimmed_last;
} Manifests;

/* `output` is from template_set_run, so origins and syntax errors are at lines of the template. */
Manifests manifests_read(Heap *heap, const Node *output);

typedef struct ManifestHead {
  const Node *kind, *hooks; /* scalars, or NULL */
} ManifestHead;

/* Checks the fields that Helm reads of a document, which may be null. */
ManifestHead manifest_head(Heap *heap, const Node *document);

#endif
