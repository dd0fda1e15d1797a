/* What all templates share. */
#ifndef CORE_TEMPLATE_ENGINE_H
#define CORE_TEMPLATE_ENGINE_H

#include "core/near_miss.h"
#include "core/regex.h"
#include "core/template/value.h"

enum { DIALECT_COUNT = DIALECT_ARGO + 1 };

struct TemplateEngine {
  Heap *heap;
  const Surroundings *surroundings;
  RegexCache *regexes;
  Node *nil, *booleans[2]; /* shared, so that conditions allocate nothing */

  /* Kept here, not in a run, because a host function can start one run inside another. */
  int nesting;

  /* Hash tables, made on first use. */
  const Function **functions[DIALECT_COUNT];
  const TemplateSet **parsed;
};

/* NULL if the dialect has no such function. */
const Function *engine_function(TemplateEngine *engine, Dialect dialect, Text name);

/* Offers the names of all the dialect's functions. */
void engine_offer_functions(TemplateEngine *engine, Dialect dialect, NearMiss *miss);

/* A set whose one file is the text of `string`, parsed now or by an earlier call. */
const TemplateSet *engine_parse(TemplateEngine *engine, const Node *string,
                                const TemplateOptions *options);

#endif
