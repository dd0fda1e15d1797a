#include "core/template/engine.h"

#include "core/source_map.h"
#include "core/template/library/library.h"
#include "core/template/syntax.h"

enum { FUNCTION_PLACES = 1024, PARSED_PLACES = 4096 };

static const Function *const COMMON_TABLES[] = {
    BUILTIN_FUNCTIONS, COMPARISON_FUNCTIONS, ESCAPE_FUNCTIONS,   STRING_FUNCTIONS,
    WORD_FUNCTIONS,    NUMBER_FUNCTIONS,     DECIMAL_FUNCTIONS,  LIST_FUNCTIONS,
    DICT_FUNCTIONS,    TYPE_FUNCTIONS,       JSON_FUNCTIONS,     ENCODING_FUNCTIONS,
    REGEX_FUNCTIONS,   VERSION_FUNCTIONS,    PATH_FUNCTIONS,     URL_FUNCTIONS,
    DATE_FUNCTIONS,    RANDOM_FUNCTIONS,     PASSWORD_FUNCTIONS, CERTIFICATE_FUNCTIONS,
};

static void trace_engine(Heap *heap, const void *object) {
  const TemplateEngine *engine = object;
  heap_mark(heap, engine->regexes);
  heap_mark(heap, engine->nil);
  heap_mark(heap, engine->booleans[false]);
  heap_mark(heap, engine->booleans[true]);
  for (size_t i = 0; i < DIALECT_COUNT; i++)
    heap_mark(heap, (const void *)engine->functions[i]);
  heap_mark(heap, (const void *)engine->parsed);
  for (size_t i = 0; engine->parsed && i < PARSED_PLACES; i++)
    heap_mark(heap, engine->parsed[i]);
}

static const ObjectType ENGINE_TYPE = {.trace = trace_engine};

TemplateEngine *template_engine_new(Heap *heap, const Surroundings *surroundings) {
  TemplateEngine *engine = heap_new(heap, &ENGINE_TYPE, sizeof *engine);
  engine->heap = heap;
  engine->surroundings = surroundings;
  engine->regexes = regex_cache_new(heap);
  engine->nil = null_new(heap, NO_ORIGIN);
  engine->booleans[false] = boolean_new(heap, NO_ORIGIN, false);
  engine->booleans[true] = boolean_new(heap, NO_ORIGIN, true);
  return engine;
}

static const Function **function_place(const Function **places, Text name) {
  size_t at = text_hash(name) % FUNCTION_PLACES;
  while (places[at] && !text_is(name, places[at]->name))
    at = (at + 1) % FUNCTION_PLACES;
  return &places[at];
}

/* A later table replaces the functions of an earlier one. */
static void add_functions(const Function **places, const Function *table) {
  for (; table->name; table++)
    *function_place(places, text_of(table->name)) = table;
}

static const Function **functions_of(TemplateEngine *engine, Dialect dialect) {
  if (engine->functions[dialect]) return engine->functions[dialect];
  const Function **places = heap_array(engine->heap, FUNCTION_PLACES, sizeof(Function *));
  for (size_t i = 0; i < COUNT_OF(COMMON_TABLES); i++)
    add_functions(places, COMMON_TABLES[i]);
  if (dialect != DIALECT_HELM) add_functions(places, ARGO_FUNCTIONS);
  if (dialect != DIALECT_ARGO) add_functions(places, HELM_FUNCTIONS);
  return engine->functions[dialect] = places;
}

const Function *engine_function(TemplateEngine *engine, Dialect dialect, Text name) {
  return *function_place(functions_of(engine, dialect), name);
}

void engine_offer_functions(TemplateEngine *engine, Dialect dialect, NearMiss *miss) {
  const Function **places = functions_of(engine, dialect);
  for (size_t i = 0; i < FUNCTION_PLACES; i++) {
    if (places[i]) near_miss_offer(miss, text_of(places[i]->name));
  }
}

/* The origin counts, because the positions in messages come from the string that was parsed. */
static bool is_parse_of(const TemplateSet *set, const Node *string,
                        const TemplateOptions *options) {
  Heap *heap = set->engine->heap;
  const Node *parsed = set->lone.source->string;
  bool is_same_string = parsed == string || (parsed->origin.source == string->origin.source &&
                                             parsed->origin.start == string->origin.start &&
                                             text_equal(parsed->string, string->string));
  return is_same_string && set->options.dialect == options->dialect &&
         set->options.missing_key == options->missing_key &&
         tree_equal(heap, set->options.name, options->name) &&
         tree_equal(heap, set->options.delimiters, options->delimiters) &&
         tree_equal(heap, set->options.host_functions, options->host_functions);
}

/* A string that was read is told from others well enough by its place, which is quicker to hash. */
static uint64_t hash_for_parse(const Node *string) {
  return string->origin.start +
         (string->style == STYLE_NONE ? text_hash(string->string) : string->string.length * 61);
}

const TemplateSet *engine_parse(TemplateEngine *engine, const Node *string,
                                const TemplateOptions *options) {
  Heap *heap = engine->heap;
  if (!engine->parsed) engine->parsed = heap_array(heap, PARSED_PLACES, sizeof(TemplateSet *));
  const TemplateSet **place = &engine->parsed[hash_for_parse(string) % PARSED_PLACES];
  if (*place && is_parse_of(*place, string, options)) return *place;

  TemplateSet *set = template_set_new(engine, options);
  Text name = options->name ? options->name->string : TEXT("template");
  set->lone = parse_file(set, source_of_string(heap, name, string));
  return *place = set;
}
