#include "core/fyaml.h"

static void release(void *resource) {
  Fyaml *fyaml = resource;
  if (fyaml->event) fy_parser_event_free(fyaml->parser, fyaml->event);
  // Errors hold tokens of the parser, so they go first.
  if (fyaml->diagnostics) fy_diag_set_collect_errors(fyaml->diagnostics, false);
  if (fyaml->parser) fy_parser_destroy(fyaml->parser);
  if (fyaml->diagnostics) fy_diag_destroy(fyaml->diagnostics);
}

void fyaml_open(Heap *heap, Fyaml *fyaml, Text text, enum fy_parse_cfg_flags flags) {
  *fyaml = (Fyaml){.heap = heap};
  defer(heap, &fyaml->cleanup, release, fyaml);

  fyaml->diagnostics =
      fy_diag_create(&(struct fy_diag_cfg){.level = FYET_ERROR, .module_mask = ~0U});
  if (!fyaml->diagnostics) fail_out_of_memory(heap);
  fy_diag_set_collect_errors(fyaml->diagnostics, true);
  fyaml->parser =
      fy_parser_create(&(struct fy_parse_cfg){.flags = flags, .diag = fyaml->diagnostics});
  if (!fyaml->parser || fy_parser_set_string(fyaml->parser, text.bytes, text.length) != 0)
    fail_out_of_memory(heap);
}

bool fyaml_next(Fyaml *fyaml) {
  if (fyaml->event) fy_parser_event_free(fyaml->parser, fyaml->event);
  fyaml->event = fy_parser_parse(fyaml->parser);
  return fyaml->event != NULL;
}

const struct fy_diag_error *fyaml_error(const Fyaml *fyaml) {
  void *position = NULL;
  return fy_diag_errors_iterate(fyaml->diagnostics, &position);
}
