/* Templates in surroundings that are the same on every run. */
#ifndef T_FUZZ_ENGINE_H
#define T_FUZZ_ENGINE_H

#include "core/template/template.h"

/* Renders `text` with a copy of `data`. Returns NULL if the template is refused or fails. */
Node *try_template(Heap *heap, Dialect dialect, Text text, const Node *data);

#endif
