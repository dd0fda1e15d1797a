/* Reads the events of a YAML file with libyaml, and does nothing with them: a floor to compare
 * with. */
#include <stdbool.h>
#include <stdio.h>
#include <yaml.h>

static bool parse_to_end(yaml_parser_t *parser) {
  yaml_event_t event;
  while (yaml_parser_parse(parser, &event)) {
    bool is_last = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
    if (is_last) return true;
  }
  return false;
}

int main(int count, char **arguments) {
  yaml_parser_t parser;
  if (count != 2 || !yaml_parser_initialize(&parser)) return 2;
  FILE *file = fopen(arguments[1], "rb");
  if (!file) return 2;
  yaml_parser_set_input_file(&parser, file);
  bool is_parsed = parse_to_end(&parser);
  yaml_parser_delete(&parser);
  return fclose(file) == 0 && is_parsed ? 0 : 1;
}
