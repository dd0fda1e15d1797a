#include "t/fuzz/engine.h"

#include "t/core/yaml_random.h"
#include "t/fuzz/fuzz.h"

typedef struct Rendering {
  Surroundings surroundings;
  Dialect dialect;
  Text text;
  const Node *data;
  Node *output;
} Rendering;

static void fill_random(void *random, unsigned char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    bytes[i] = (unsigned char)random_below(random, UINT8_MAX + 1);
}

static Instant stopped_clock(void *context) {
  (void)context;
  return (Instant){1700000000, 0};
}

static bool find_zone(void *context, Text name, int64_t seconds, Zone *zone) {
  (void)context;
  *zone = seconds % 2 ? (Zone){3600, "CET"} : (Zone){7200, "CEST"};
  return text_is(name, "Europe/Paris");
}

static void render(Heap *heap, void *context) {
  Rendering *rendering = context;
  TemplateEngine *engine = template_engine_new(heap, &rendering->surroundings);
  TemplateOptions options = {.dialect = rendering->dialect};
  TemplateSet *set = template_set_new(engine, &options);
  const Source *source = source_new(heap, TEXT("fuzz.tpl"), rendering->text);
  template_set_link(set, TEXT("fuzz.tpl"), template_parse_file(engine, source, &options));
  Node *data = template_import(heap, rendering->dialect, rendering->data);
  rendering->output = template_set_run(set, TEXT("fuzz.tpl"), data, NULL);
}

Node *try_template(Heap *heap, Dialect dialect, Text text, const Node *data) {
  Random random = {heap, 1};
  Rendering rendering = {
      {fill_random, stopped_clock, find_zone, &random, true, true}, dialect, text, data, NULL};
  accepts(heap, render, &rendering);
  return rendering.output;
}
