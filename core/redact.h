/* Finds secrets in text. `secrets` is a map whose keys they are; none is empty. */
#ifndef CORE_REDACT_H
#define CORE_REDACT_H

#include "core/tree.h"

#define REDACTED "<redacted>"

bool has_secret(const Node *secrets, Text text);

/* `text` with REDACTED in place of each secret, or of each run of secrets that overlap. */
Text redact(Heap *heap, const Node *secrets, Text text);

#endif
