#include "core/schema/shape.h"

#include "core/limits.h"

/* Memory that lives as long as its checker. */
typedef struct Block {
  const struct Block *next;
  max_align_t bytes[];
} Block;

struct Checker {
  CheckerOptions options;
  Link root;
  bool reference_stands_alone; /* before 2019-09, the keywords beside a $ref do not count */
  Node *target_numbers;        /* by $ref: its position in `targets` */
  Buffer targets;              /* of Link */
  RegexCache *patterns;
  const Block *blocks;
};

static void trace_block(Heap *heap, const void *object) {
  heap_mark(heap, ((const Block *)object)->next);
}

static void trace_checker(Heap *heap, const void *object) {
  const Checker *checker = object;
  heap_mark(heap, checker->options.catalog);
  heap_mark(heap, checker->options.document);
  heap_mark(heap, checker->options.refinements);
  heap_mark(heap, checker->root.schema);
  heap_mark(heap, checker->target_numbers);
  heap_mark(heap, checker->targets.bytes);
  heap_mark(heap, checker->patterns);
  heap_mark(heap, checker->blocks);
}

static const ObjectType BLOCK_TYPE = {.trace = trace_block};
static const ObjectType CHECKER_TYPE = {.trace = trace_checker};

Checker *checker_new(Heap *heap, const Node *schema, CheckerOptions options) {
  Checker *checker = heap_new(heap, &CHECKER_TYPE, sizeof *checker);
  if (!options.document) options.document = schema;
  const Node *draft = map_field(schema, "$schema");
  checker->options = options;
  checker->root.schema = schema;
  checker->reference_stands_alone =
      is_string(draft) && text_contains(draft->string, TEXT("draft-0"));
  checker->target_numbers = map_new(heap, NO_ORIGIN);
  checker->targets = buffer_new(heap);
  return checker;
}

static void *allocate(Heap *heap, Checker *checker, size_t size) {
  Block *block = heap_new(heap, &BLOCK_TYPE, sizeof *block + size);
  block->next = checker->blocks;
  checker->blocks = block;
  return block->bytes;
}

static Links links_new(Heap *heap, Checker *checker, const Node *schemas) {
  Links links = {schemas, allocate(heap, checker, schemas->count * sizeof(Link)), schemas->count};
  for (size_t i = 0; i < links.count; i++)
    links.items[i].schema = tree_value(schemas, i);
  return links;
}

/* Keywords */

typedef enum Storage { AS_NODE, AS_LINK, AS_LINKS } Storage;

enum {
  BOOLEAN = TYPE_BIT(TYPE_BOOLEAN),
  NUMBER = TYPE_BIT(TYPE_INTEGER) | TYPE_BIT(TYPE_FLOAT),
  STRING = TYPE_BIT(TYPE_STRING),
  LIST = TYPE_BIT(TYPE_LIST),
  MAP = TYPE_BIT(TYPE_MAP),
  SCHEMA = MAP | BOOLEAN,
  ANY = TYPE_BIT(TYPE_NULL) | BOOLEAN | NUMBER | STRING | LIST | MAP,
};

typedef struct Keyword {
  Text name;
  unsigned types;
  Storage storage;
  size_t offset;
} Keyword;

#define KEYWORD(name, types, storage, field) \
  { {name, sizeof(name) - 1}, types, storage, offsetof(Shape, field) }

static const Keyword KEYWORDS[] = {
    KEYWORD("$ref", STRING, AS_NODE, reference),
    KEYWORD("additionalItems", SCHEMA, AS_LINK, additional_items),
    KEYWORD("additionalProperties", SCHEMA, AS_LINK, additional_properties),
    KEYWORD("allOf", LIST, AS_LINKS, all_of),
    KEYWORD("anyOf", LIST, AS_LINKS, any_of),
    KEYWORD("const", ANY, AS_NODE, constant),
    KEYWORD("contains", SCHEMA, AS_LINK, contains),
    KEYWORD("default", ANY, AS_NODE, default_value),
    KEYWORD("dependencies", MAP, AS_LINKS, dependencies),
    KEYWORD("dependentRequired", MAP, AS_LINKS, dependent_required),
    KEYWORD("dependentSchemas", MAP, AS_LINKS, dependent_schemas),
    KEYWORD("else", SCHEMA, AS_LINK, alternative),
    KEYWORD("enum", LIST, AS_NODE, choices),
    KEYWORD("exclusiveMaximum", NUMBER | BOOLEAN, AS_NODE, exclusive_maximum),
    KEYWORD("exclusiveMinimum", NUMBER | BOOLEAN, AS_NODE, exclusive_minimum),
    KEYWORD("if", SCHEMA, AS_LINK, condition),
    KEYWORD("items", SCHEMA, AS_LINK, items),
    KEYWORD("items", LIST, AS_LINKS, prefix_items),
    KEYWORD("maxContains", NUMBER, AS_NODE, max_contains),
    KEYWORD("maxItems", NUMBER, AS_NODE, max_items),
    KEYWORD("maxLength", NUMBER, AS_NODE, max_length),
    KEYWORD("maxProperties", NUMBER, AS_NODE, max_properties),
    KEYWORD("maximum", NUMBER, AS_NODE, maximum),
    KEYWORD("minContains", NUMBER, AS_NODE, min_contains),
    KEYWORD("minItems", NUMBER, AS_NODE, min_items),
    KEYWORD("minLength", NUMBER, AS_NODE, min_length),
    KEYWORD("minProperties", NUMBER, AS_NODE, min_properties),
    KEYWORD("minimum", NUMBER, AS_NODE, minimum),
    KEYWORD("multipleOf", NUMBER, AS_NODE, multiple_of),
    KEYWORD("not", SCHEMA, AS_LINK, negation),
    KEYWORD("nullable", BOOLEAN, AS_NODE, nullable),
    KEYWORD("oneOf", LIST, AS_LINKS, one_of),
    KEYWORD("pattern", STRING, AS_NODE, pattern),
    KEYWORD("patternProperties", MAP, AS_LINKS, pattern_properties),
    KEYWORD("prefixItems", LIST, AS_LINKS, prefix_items),
    KEYWORD("properties", MAP, AS_LINKS, properties),
    KEYWORD("propertyNames", SCHEMA, AS_LINK, property_names),
    KEYWORD("required", LIST, AS_NODE, required),
    KEYWORD("then", SCHEMA, AS_LINK, consequence),
    KEYWORD("unevaluatedItems", SCHEMA, AS_LINK, unevaluated_items),
    KEYWORD("unevaluatedProperties", SCHEMA, AS_LINK, unevaluated_properties),
    KEYWORD("uniqueItems", BOOLEAN, AS_NODE, unique_items),
    KEYWORD("x-at-least-one", LIST, AS_NODE, at_least_one),
    KEYWORD("x-at-most-one", LIST, AS_NODE, at_most_one),
    KEYWORD("x-gated", BOOLEAN, AS_NODE, gated),
    KEYWORD("x-hint", STRING, AS_NODE, hint),
    KEYWORD("x-kubernetes-embedded-resource", BOOLEAN, AS_NODE, embedded),
    KEYWORD("x-kubernetes-list-map-keys", LIST, AS_NODE, list_keys),
    KEYWORD("x-kubernetes-list-type", STRING, AS_NODE, list_type),
    KEYWORD("x-rule", STRING, AS_NODE, rule),
    KEYWORD("x-visit", NUMBER | STRING, AS_NODE, visit),
    KEYWORD("x-when", LIST, AS_NODE, when),
};

static void read_keyword(Heap *heap, Checker *checker, Shape *shape, const Entry *entry) {
  Text name = entry->key->string;
  if (shape->dialect == SCHEMA_JSON && text_starts_with(name, TEXT("x-"))) return;
  for (const Keyword *keyword = KEYWORDS; keyword < KEYWORDS + COUNT_OF(KEYWORDS); keyword++) {
    if (!text_equal(name, keyword->name) || !(keyword->types & TYPE_BIT(entry->value->type)))
      continue;
    void *field = (char *)shape + keyword->offset;
    if (keyword->storage == AS_NODE) *(const Node **)field = entry->value;
    if (keyword->storage == AS_LINK) ((Link *)field)->schema = entry->value;
    if (keyword->storage == AS_LINKS) *(Links *)field = links_new(heap, checker, entry->value);
  }
}

static unsigned types_named(const Node *name) {
  return string_is(name, "object")    ? MAP
         : string_is(name, "array")   ? LIST
         : string_is(name, "string")  ? STRING
         : string_is(name, "integer") ? TYPE_BIT(TYPE_INTEGER)
         : string_is(name, "number")  ? NUMBER
         : string_is(name, "boolean") ? BOOLEAN
         : string_is(name, "null")    ? TYPE_BIT(TYPE_NULL)
                                      : 0;
}

static void read_kubernetes_keywords(Shape *shape) {
  const Node *schema = shape->schema;
  const Node *format = map_field(schema, "format");
  bool is_built_in = shape->dialect == SCHEMA_BUILT_IN;
  if (is_string(format)) shape->format = format_find(format->string);
  if (shape->format && !is_built_in && !shape->format->in_custom_resources) shape->format = NULL;
  if (is_true(map_field(schema, "x-kubernetes-int-or-string")) ||
      string_is(format, "int-or-string"))
    shape->types = TYPE_BIT(TYPE_INTEGER) | STRING;
  shape->closed = shape->types == MAP && !shape->additional_properties.schema &&
                  !is_true(map_field(schema, "x-kubernetes-preserve-unknown-fields")) &&
                  (shape->properties.count || !is_built_in);
  // On a built-in kind, the type of a list guides merges and is not enforced.
  if (is_built_in && shape->types) shape->list_type = NULL;
}

static void read_keywords(Heap *heap, Checker *checker, Shape *shape) {
  const Node *schema = shape->schema;
  const Entry *reference = map_entry(schema, TEXT("$ref"));
  if (reference && checker->reference_stands_alone) {
    read_keyword(heap, checker, shape, reference);
    return;
  }
  for (size_t i = 0; i < schema->count; i++)
    read_keyword(heap, checker, shape, tree_entry(schema, i));
  const Node *type = map_field(schema, "type");
  shape->types = types_named(type);
  for (size_t i = 0; is_list(type) && i < type->count; i++)
    shape->types |= types_named(tree_value(type, i));
  if (shape->dialect != SCHEMA_JSON) read_kubernetes_keywords(shape);
}

Shape *shape_new(Heap *heap, Checker *checker, const Shape *outer, const Node *schema) {
  Shape *shape = allocate(heap, checker, sizeof *shape);
  shape->schema = schema;
  shape->dialect = outer ? outer->dialect : checker->options.dialect;
  shape->rule = outer ? outer->rule : NULL;
  if (shape->dialect == SCHEMA_CUSTOM && is_true(map_field(schema, "x-built-in")))
    shape->dialect = SCHEMA_BUILT_IN;
  if (is_map(schema)) read_keywords(heap, checker, shape);
  shape->combines = shape->reference || shape->all_of.count || shape->any_of.count ||
                    shape->one_of.count || shape->negation.schema || shape->condition.schema;
  shape->has_dependencies = shape->dependencies.count || shape->dependent_required.count ||
                            shape->dependent_schemas.count;
  return shape;
}

Shape *shape_root(Heap *heap, Checker *checker) {
  return shape_at(heap, checker, NULL, &checker->root);
}

/* References */

static const Node *find_target(Heap *heap, const Checker *checker, const Node *reference) {
  Text name = reference->string;
  const Node *target = NULL;
  if (checker->options.dialect != SCHEMA_JSON)
    target = catalog_find(heap, checker->options.catalog, name);
  if (!target) target = reference_find(heap, checker->options.document, name);
  if (target) return target;
  if (text_starts_with(name, TEXT("#")))
    fail(heap, reference, "the schema's $ref '%s' leads nowhere", name.bytes);
  warn_at(heap, reference->origin, "the $ref '%s' is outside this schema, so it is not checked",
          name.bytes);
  return NULL;
}

Shape *shape_target(Heap *heap, Checker *checker, Shape *shape) {
  if (shape->target) return shape->target;
  Text name = shape->reference->string;
  const Node *number = map_get(checker->target_numbers, name);
  if (number)
    return shape->target = ((Link *)buffer_items(&checker->targets))[number->integer].shape;

  Link link = {find_target(heap, checker, shape->reference), NULL};
  Shape *target = shape_at(heap, checker, shape, &link);
  const Node *refinements = map_get(checker->options.refinements, name);
  if (is_list(refinements)) target->refinements = links_new(heap, checker, refinements);
  int64_t position = (int64_t)(checker->targets.length / sizeof link);
  buffer_push(&checker->targets, &link, sizeof link);
  map_set(heap, checker->target_numbers, name, integer_new(heap, NO_ORIGIN, position));
  return shape->target = target;
}

Shape *shape_typed(Heap *heap, Checker *checker, Shape *shape) {
  for (int hops = 0; !shape->types && hops < LIMIT_DEPTH; hops++) {
    if (shape->reference) {
      shape = shape_target(heap, checker, shape);
    } else if (shape->all_of.count == 1) {
      shape = shape_at(heap, checker, shape, shape->all_of.items);
    } else {
      break;
    }
  }
  return shape;
}

bool shape_pattern_matches(Heap *heap, Checker *checker, const Node *pattern, const Node *string) {
  if (!checker->patterns) checker->patterns = regex_cache_new(heap);
  const char *problem = NULL;
  const Regex *regex = regex_compile(heap, checker->patterns, pattern->string, &problem);
  if (regex) return regex_matches(heap, regex, string->string, string->origin);
  if (checker->options.dialect == SCHEMA_JSON)
    fail(heap, pattern, "the schema's pattern is not valid: %s", problem);
  warn_at(heap, pattern->origin, "this pattern is not valid, so it is not checked: %s", problem);
  return true;
}
