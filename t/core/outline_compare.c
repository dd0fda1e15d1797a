#include "t/core/outline_compare.h"

#include <stdio.h>

#include "core/utf8.h"
#include "core/yaml/outline.h"

static bool ends_alike(Text text, const yaml_event_t *ours, const yaml_event_t *theirs) {
  return utf8_count(text_slice(text, 0, ours->end_mark.index)) == theirs->end_mark.index;
}

static Text value_of(const yaml_event_t *event) {
  return (Text){(const char *)event->data.scalar.value, event->data.scalar.length};
}

static bool events_equal(Text text, const yaml_event_t *ours, const yaml_event_t *theirs) {
  if (ours->type != theirs->type) return false;
  switch (ours->type) {
  case YAML_SCALAR_EVENT: {
    bool is_nothing = !value_of(ours).length && ours->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return text_equal(value_of(ours), value_of(theirs)) &&
           ours->data.scalar.style == theirs->data.scalar.style && !theirs->data.scalar.anchor &&
           !theirs->data.scalar.tag && (is_nothing || ends_alike(text, ours, theirs));
  }
  case YAML_MAPPING_START_EVENT:
    return ours->data.mapping_start.style == theirs->data.mapping_start.style;
  case YAML_SEQUENCE_START_EVENT:
    return ours->data.sequence_start.style == theirs->data.sequence_start.style;
  case YAML_DOCUMENT_START_EVENT:
    return ours->data.document_start.implicit == theirs->data.document_start.implicit &&
           ends_alike(text, ours, theirs);
  default:
    return true;
  }
}

Outcome outline_compare(Heap *heap, Text text) {
  Outline outline;
  if (!outline_scan(heap, text, &outline)) return LEFT;
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.length);
  yaml_event_t ours = {0};
  bool is_same = true;
  while (is_same && ours.type != YAML_STREAM_END_EVENT) {
    yaml_event_t theirs;
    outline_next(&outline, &ours);
    is_same = yaml_parser_parse(&parser, &theirs) && events_equal(text, &ours, &theirs);
    yaml_event_delete(&theirs);
  }
  yaml_parser_delete(&parser);
  if (!is_same) (void)fprintf(stderr, "# the events differ for:\n%.2000s====\n", text.bytes);
  return is_same ? SAME : DIFFERENT;
}
