#include "core/yaml/events.h"

#include "core/buffer.h"
#include "core/scan.h"
#include "core/utf8.h"

static void release(void *resource) {
  Events *events = resource;
  if (events->outline.text) buffer_give_back(&events->outline.steps);
  if (events->is_outlined) return;
  yaml_event_delete(&events->event);
  yaml_parser_delete(&events->parser);
}

static bool follows_marker(Text text, size_t line) {
  if (text.bytes[line - 1] != '\n') return false;
  size_t previous = line_start(text, line - (line > 1 && text.bytes[line - 2] == '\r' ? 2 : 1));
  size_t rest = previous + 3;
  return text_starts_with(text_from(text, previous), TEXT("---")) &&
         (is_blank(text.bytes[rest]) || is_line_end(text, rest)) && skip_trivia(text, rest) == line;
}

/* Kubernetes reads each document alone, so one may start with a byte order mark, as when files
 * were joined. libyaml would count it as indentation; blanks before the line break hide it. */
static Text hide_inner_marks(Heap *heap, const Source *source) {
  Text text = source->text;
  char *copy = NULL;
  // Searching for the mark's first byte alone is many times faster.
  for (size_t at = 0; (at = text_find(text, (Text){UTF8_BOM, 1}, at + 1)) != TEXT_NOT_FOUND;) {
    if (skip_byte_order_mark(text, at) == at || !is_line_start(text, at)) continue;
    if (!follows_marker(text, at))
      fail_at(heap, origin_at(source, at, at),
              "this line starts with an invisible byte order mark, as when files are joined; "
              "remove it");
    if (!copy) copy = (char *)text_copy(heap, text).bytes;
    memset(copy + at - 1, ' ', 3);
    copy[at + 2] = '\n';
  }
  return copy ? (Text){copy, text.length} : text;
}

void events_open(Heap *heap, Events *events, const Source *source) {
  *events = (Events){.heap = heap, .source = source, .text = hide_inner_marks(heap, source)};
  events->start = events->document = events->offset = skip_byte_order_mark(events->text, 0);
  events->is_outlined = outline_scan(heap, events->text, &events->outline);
  if (!events->is_outlined && !yaml_parser_initialize(&events->parser)) fail_out_of_memory(heap);
  defer(heap, &events->cleanup, release, events);
  if (events->is_outlined) return;
  Text input = text_from(events->text, events->start);
  yaml_parser_set_encoding(&events->parser, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&events->parser, (const unsigned char *)input.bytes, input.length);
}

/* A mark counts characters. */
size_t events_offset(Events *events, yaml_mark_t mark) {
  if (events->is_outlined) return mark.index;
  Text text = events->text;
  for (; events->character > mark.index; events->character--) {
    while (utf8_is_continuation(text.bytes[--events->offset]))
      events->ascii_end = 0;
  }
  while (events->character < mark.index && events->offset < text.length) {
    if (events->ascii_end <= events->offset)
      events->ascii_end = events->offset + utf8_ascii_length(text_from(text, events->offset));
    size_t count = events->ascii_end - events->offset;
    if (count > mark.index - events->character) count = mark.index - events->character;
    events->character += count ? count : 1;
    events->offset += count;
    if (!count) utf8_next(text, &events->offset);
  }
  return events->offset;
}

void events_check_for_template(const Events *events, size_t offset) {
  Origin origin = origin_at(events->source, offset, offset);
  Text line = origin_line(events->heap, origin);
  size_t open = text_find(line, TEXT("{{"), 0);
  if (open == TEXT_NOT_FOUND) return;
  size_t before = skip_blanks_backward(line, open);
  if (before > 0 && !is_one_of(line.bytes[before - 1], ":-[,")) return;
  fail_at(events->heap, origin,
          "YAML reads an unquoted {{ as the start of a map; quote the value, as in \"{{ x }}\"");
}

static _Noreturn void fail_on_encoding(const Events *events) {
  size_t offset = events->start + events->parser.problem_offset;
  Origin origin = origin_at(events->source, offset, offset);
  if (!strstr(events->parser.problem, "control characters"))
    fail_at(events->heap, origin, "this line is not valid UTF-8; save the file as UTF-8");
  if (events->parser.problem_value == 0)
    fail_at(events->heap, origin,
            "YAML does not allow the control character U+0000; if the file is UTF-16 or UTF-32, "
            "save it as UTF-8");
  fail_at(events->heap, origin,
          "YAML does not allow the control character U+%04X; remove it, or write it as an escape "
          "in double quotes",
          (unsigned)events->parser.problem_value);
}

/* Text that is pasted from a web page has them. A key that lacks its space fails a line later. */
static bool is_near_no_break_space(Text text, size_t offset) {
  size_t start = line_start(text, offset);
  if (start > 1) start = line_start(text, start - 2);
  return text_contains(text_slice(text, start, line_end(text, offset)), TEXT("\xC2\xA0"));
}

static const char *advice_for(const Events *events, size_t offset) {
  const char *problem = events->parser.problem;
  char found = events->text.bytes[offset];
  if (found == '\t') return "; indent with spaces, not tabs";
  if (text_starts_with(text_from(events->text, offset), TEXT("```")))
    return "; remove the Markdown fence";
  if (found == '%' && offset > 0 && events->text.bytes[offset - 1] == '{')
    return "; {% starts a Jinja tag, so render the file first, or quote the value";
  if (is_near_no_break_space(events->text, offset))
    return "; this line or the one above has a no-break space (U+00A0), which is no space to YAML";
  if (strstr(problem, "mapping values are not allowed"))
    return "; check the indentation, and quote a value that holds ': '";
  if (strstr(problem, "escape")) return "; use single quotes, or double the backslash";
  if (strstr(problem, "cannot start any token") || strstr(problem, "alphabetic or numeric"))
    return "; quote the value";
  return "";
}

static _Noreturn void fail_on_syntax(Events *events) {
  const yaml_parser_t *parser = &events->parser;
  size_t offset = events_offset(events, parser->problem_mark);
  size_t opener = parser->context ? events_offset(events, parser->context_mark) : offset;
  // What was left open is the fault, rather than the place where that came to light.
  if (offset == events->text.length || strstr(parser->problem, "could not find expected") ||
      strstr(parser->problem, "document indicator"))
    offset = opener;
  events_check_for_template(events, offset);

  Buffer message = buffer_new(events->heap);
  buffer_add_string(&message, parser->problem);
  if (parser->context) buffer_format(&message, " %s", parser->context);
  if (line_start(events->text, opener) != line_start(events->text, offset) &&
      is_one_of(events->text.bytes[opener], "[{\"'"))
    buffer_format(&message, " (inside the %c opened at %s)", events->text.bytes[opener],
                  origin_describe(events->heap, origin_at(events->source, opener, opener)));
  fail_at(events->heap, origin_at(events->source, offset, offset), "invalid YAML: %s%s",
          buffer_text(&message).bytes, advice_for(events, offset));
}

static void parse_event(Events *events) {
  yaml_event_delete(&events->event);
  if (yaml_parser_parse(&events->parser, &events->event)) return;
  if (events->parser.error == YAML_MEMORY_ERROR) fail_out_of_memory(events->heap);
  if (events->parser.error == YAML_READER_ERROR) fail_on_encoding(events);
  fail_on_syntax(events);
}

yaml_event_type_t events_next(Events *events) {
  if (events->is_outlined) {
    outline_next(&events->outline, &events->event);
  } else {
    parse_event(events);
  }
  if (events->event.type == YAML_DOCUMENT_START_EVENT)
    events->document = line_start(events->text, events_offset(events, events->event.start_mark));
  return events->event.type;
}
