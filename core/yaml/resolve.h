/* What a scalar's text means to Kubernetes, whose reader follows YAML 1.1 in its own way. */
#ifndef CORE_YAML_RESOLVE_H
#define CORE_YAML_RESOLVE_H

#include "core/tree.h"

/* An unquoted scalar without a tag. `.inf` and `.nan` give floats, which only a key may be. */
Node *resolve_plain(Heap *heap, Origin origin, Text text);

/* The same as kustomize has it. A result that Kubernetes would not give is `misleading`. */
Node *resolve_plain_as_kustomize(Heap *heap, Origin origin, Text text);

/* A scalar's text as it was written, less any quotes; empty for a collection or NULL. */
Text scalar_spelling(Heap *heap, const Node *node);

/* A scalar with a tag, given in full. Unknown tags give strings. */
Node *resolve_tagged(Heap *heap, Origin origin, Text text, const char *tag);

/* The string that a scalar becomes as a key. Fails for null. */
Node *resolve_key(Heap *heap, Node *scalar);

/* Whether `value`, which may be NULL, would become `key` if it stood as a key. */
bool resolves_to_key(Heap *heap, const Node *value, const Node *key);

/* Whether any reader of YAML 1.1 or 1.2 could take unquoted `text` for something but a string. */
bool could_be_retyped(Heap *heap, Text text);

/* A date or time in RFC 3339's form, or NULL if `text` is none. */
Node *resolve_timestamp(Heap *heap, Origin origin, Text text);

#endif
