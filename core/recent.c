#include "core/recent.h"

#include "core/source_map.h"
#include "core/yaml/yaml.h"

Node *recent_string(Heap *heap, Node *rendered) {
  void **place = heap_recent(heap, output_hash(rendered));
  if (!outputs_are_alike(*place, rendered)) *place = rendered;
  return *place;
}

static bool was_read_from(const Node *stream, Text name, const Node *output) {
  if (!is_list(stream)) return false;
  const Source *source = stream->origin.source;
  return text_is(name, source->name) && outputs_are_alike(source->string, output);
}

Node *recent_documents(Heap *heap, Text name, const Node *output) {
  void **place = heap_recent(heap, output_hash(output));
  // A history also has the values of conditions, in which like outputs can differ.
  if (heap->keeps_history || !was_read_from(*place, name, output)) {
    const Source *source = source_of_output(heap, name, output, 0, output->string.length);
    *place = yaml_read(heap, source, (YamlOptions){0});
  }
  return tree_copy(heap, *place);
}
