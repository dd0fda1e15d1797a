/* Text that Helm has read is read again by kustomize, to which `yes` is a string. */
#ifndef CORE_YAML_RETYPE_H
#define CORE_YAML_RETYPE_H

#include "core/tree.h"

/* A copy whose plain scalars and keys are what kustomize would have read. */
Node *retype_as_kustomize(Heap *heap, Node *node);

#endif
