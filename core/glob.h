/* Patterns with wildcards, for names. */
#ifndef CORE_GLOB_H
#define CORE_GLOB_H

#include "core/text.h"

/* Whether `text` matches a pattern of `*`, `?`, `[a-z]`, `[!a-z]` and `\` escapes. */
bool text_matches_glob(Text text, Text pattern);

#endif
