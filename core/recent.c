#include "core/recent.h"

#include "core/source_map.h"
#include "core/yaml/yaml.h"

static bool is_string_of(const Node *node, Origin origin, Text text) {
  return is_string(node) && origins_equal(node->origin, origin) && text_equal(node->string, text);
}

Node *recent_string(Heap *heap, Origin origin, Text text) {
  void **place = heap_recent(heap, text_hash(text) + origin.start);
  if (!is_string_of(*place, origin, text)) *place = string_new(heap, origin, text);
  return *place;
}

static bool was_read_from(const Node *stream, Text name, const Node *output) {
  if (!is_list(stream)) return false;
  const Source *source = stream->origin.source;
  return text_is(name, source->name) && outputs_are_alike(source->string, output);
}

const Node *recent_documents(Heap *heap, Text name, const Node *output) {
  void **place = heap_recent(heap, output_hash(output));
  // A history also has the values of conditions, in which like outputs can differ.
  if (heap->keeps_history || !was_read_from(*place, name, output)) {
    const Source *source = source_of_output(heap, name, output, 0, output->string.length);
    *place = yaml_read(heap, source, (YamlOptions){0});
  }
  return *place;
}
