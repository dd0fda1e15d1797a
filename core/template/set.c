/* Sets: the memory of parsed templates, and their definitions by name. */
#include <stdalign.h>

#include "core/near_miss.h"
#include "core/template/engine.h"
#include "core/template/syntax.h"
#include "core/unicode.h"

enum { SMALLEST_BLOCK = 512, LARGEST_BLOCK = 32 << 10 };

struct Block {
  Block *previous;
  size_t used, size;
  alignas(void *) char bytes[];
};

static void trace_block(Heap *heap, const void *object) {
  heap_mark(heap, ((const Block *)object)->previous);
}

static void trace_set(Heap *heap, const void *object) {
  const TemplateSet *set = object;
  heap_mark(heap, set->engine);
  heap_mark(heap, set->options.name);
  heap_mark(heap, set->options.delimiters);
  heap_mark(heap, set->options.host_functions);
  heap_mark(heap, set->outer);
  heap_mark(heap, set->names);
  heap_mark(heap, set->definitions.bytes);
  heap_mark(heap, set->kept.bytes);
  heap_mark(heap, set->blocks);
  const void *const *kept = buffer_items(&set->kept);
  for (size_t i = 0; i < set->kept.length / sizeof *kept; i++)
    heap_mark(heap, kept[i]);
}

static const ObjectType BLOCK_TYPE = {.trace = trace_block};
static const ObjectType SET_TYPE = {.trace = trace_set};

TemplateSet *template_set_new(TemplateEngine *engine, const TemplateOptions *options) {
  Heap *heap = engine->heap;
  TemplateSet *set = heap_new(heap, &SET_TYPE, sizeof *set);
  set->engine = engine;
  set->options = *options;
  set->options.delimiters = tree_copy(heap, options->delimiters);
  set->options.host_functions = tree_copy(heap, options->host_functions);
  set->definitions = buffer_new(heap);
  set->kept = buffer_new(heap);
  return set;
}

/* Every part holds a pointer, so its size keeps the next one aligned. */
void *set_allocate(TemplateSet *set, size_t size) {
  Block *block = set->blocks;
  if (!block || block->size - block->used < size) {
    size_t wanted = !block ? SMALLEST_BLOCK : block->size * (block->size < LARGEST_BLOCK ? 2 : 1);
    block = heap_new(set->engine->heap, &BLOCK_TYPE, sizeof *block + wanted);
    block->previous = set->blocks;
    block->size = wanted;
    set->blocks = block;
  }
  block->used += size;
  return block->bytes + block->used - size;
}

void set_keep(TemplateSet *set, const void *object) {
  buffer_push(&set->kept, (const void *)&object, sizeof object);
}

static Definition *own_definition(const TemplateSet *set, Text name) {
  const Node *position = map_get(set->names, name);
  return position ? (Definition *)buffer_items(&set->definitions) + position->integer : NULL;
}

static const Definition *visible_definition(const TemplateSet *set, Text name) {
  const Definition *definition = NULL;
  for (; set && !definition; set = set->outer)
    definition = own_definition(set, name);
  return definition;
}

static bool is_empty(const Definition *definition) {
  for (const Statement *part = definition->body; part; part = part->next) {
    if (part->kind != STATEMENT_TEXT || unicode_trim_space(origin_text(part->origin)).length)
      return false;
  }
  return true;
}

void set_define(TemplateSet *set, Text name, Origin origin, Definition definition) {
  Heap *heap = set->engine->heap;
  if (is_empty(&definition) && visible_definition(set, name)) return;
  Definition *earlier = own_definition(set, name);
  bool is_rival =
      earlier && earlier->source == definition.source && earlier->body != definition.body;
  if (is_rival && !is_empty(earlier))
    fail_at(heap, origin, "multiple definition of template \"%.*s\"; rename one", TEXT_ARGS(name));
  if (earlier) {
    *earlier = definition;
    return;
  }
  if (!set->names) set->names = map_new(heap, NO_ORIGIN);
  size_t position = set->definitions.length / sizeof definition;
  buffer_push(&set->definitions, &definition, sizeof definition);
  map_set(heap, set->names, name, integer_new(heap, NO_ORIGIN, (int64_t)position));
}

const Definition *set_find(const TemplateSet *set, Text name) {
  const Definition *definition = visible_definition(set, name);
  if (definition) return definition;
  Heap *heap = set->engine->heap;
  NearMiss miss = {.word = name};
  for (; set; set = set->outer) {
    for (size_t i = 0; set->names && i < set->names->count; i++)
      near_miss_offer(&miss, tree_entry(set->names, i)->key->string);
  }
  fail_at(heap, NO_ORIGIN, "no template \"%.*s\" is defined%s", TEXT_ARGS(name),
          near_miss_hint(heap, &miss));
}

TemplateSet *template_parse_file(TemplateEngine *engine, const Source *source,
                                 const TemplateOptions *options) {
  TemplateSet *file = template_set_new(engine, options);
  file->lone = parse_file(file, source);
  return file;
}

void template_set_link(TemplateSet *set, Text name, const TemplateSet *file) {
  Origin start = origin_at(file->lone.source, 0, 0);
  const Definition *definitions = buffer_items(&file->definitions);
  set_keep(set, file);
  for (size_t i = 0; file->names && i < file->names->count; i++)
    set_define(set, tree_entry(file->names, i)->key->string, start, definitions[i]);
  set_define(set, name, start, file->lone);
}
