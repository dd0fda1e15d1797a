#include "core/schema/schema.h"
#include "core/yaml/yaml.h"

struct Catalog {
  Text table;
  Node *parsed;
};

static void trace_catalog(Heap *heap, const void *object) {
  heap_mark(heap, ((const Catalog *)object)->parsed);
}

static const ObjectType CATALOG_TYPE = {.trace = trace_catalog};

Catalog *catalog_new(Heap *heap, Text table) {
  Catalog *catalog = heap_new(heap, &CATALOG_TYPE, sizeof *catalog);
  catalog->table = table;
  catalog->parsed = map_new(heap, NO_ORIGIN);
  return catalog;
}

static Text line_around(Text table, size_t at) {
  size_t end = text_find(table, TEXT("\n"), at);
  while (at > 0 && table.bytes[at - 1] != '\n')
    at--;
  return text_slice(table, at, end == TEXT_NOT_FOUND ? table.length : end);
}

/* Bisects the lines, which are sorted by name. Comments sort first. */
static Text find_definition(Text table, Text name) {
  while (table.length) {
    Text line = line_around(table, table.length / 2);
    size_t colon = text_find(line, TEXT(": "), 0);
    int order = line.bytes[0] == '#' || colon == TEXT_NOT_FOUND
                    ? 1
                    : text_compare(name, text_slice(line, 0, colon));
    if (order == 0) return text_from(line, colon + 2);
    size_t start = (size_t)(line.bytes - table.bytes);
    size_t next = start + line.length + (start + line.length < table.length);
    table = order < 0 ? text_slice(table, 0, start) : text_from(table, next);
  }
  return table;
}

Node *catalog_find(Heap *heap, Catalog *catalog, Text name) {
  Node *definition = map_get(catalog->parsed, name);
  if (definition) return definition;
  Text text = find_definition(catalog->table, name);
  if (text.length == 0) return NULL;
  definition = tree_value(yaml_read(heap, source_new(heap, name, text), (YamlOptions){0}), 0);
  map_set(heap, catalog->parsed, name, definition);
  return definition;
}
