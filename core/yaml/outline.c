/* The outline's documents and block collections. */
#include "core/yaml/outline.h"

#include "core/utf8.h"
#include "core/yaml/outline_scanner.h"

enum { CHUNK = 32 };

/* Characters */

static bool is_ordinary(unsigned char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\n';
}

/* Has no branch, so that the compiler checks many bytes at once. */
static bool is_ordinary_chunk(const char *bytes) {
  unsigned char others = 0;
  for (size_t i = 0; i < CHUNK; i++)
    others |= ((unsigned char)(bytes[i] - ' ') > '~' - ' ') & (bytes[i] != '\n');
  return !others;
}

/* Whether all is printable, and \n is the only line break. Bad UTF-8 reads as U+FFFD. */
static bool has_ordinary_characters(Text text) {
  for (size_t at = 0; at < text.length;) {
    while (text.length - at > CHUNK && is_ordinary_chunk(text.bytes + at))
      at += CHUNK;
    for (size_t end = at + CHUNK; at < end && at < text.length;) {
      if (is_ordinary((unsigned char)text.bytes[at])) {
        at++;
        continue;
      }
      uint32_t character = utf8_next(text, &at);
      if (character < 0xA0 || character == 0x2028 || character == 0x2029 || character == 0xFEFF ||
          (character >= 0xFFFD && character <= 0xFFFF))
        return false;
    }
  }
  return true;
}

/* Collections */

static bool scan_node(Scanner *scanner, int parent);

/* What a key or a dash at `column` has on the lines below, which may be nothing. */
static bool scan_below(Scanner *scanner, int column) {
  if (scanner->column > column) return scan_node(scanner, column);
  add_verbatim(scanner, scanner->at);
  return true;
}

static bool scan_list(Scanner *scanner) {
  int column = scanner->column;
  add_step(scanner, YAML_SEQUENCE_START_EVENT, YAML_BLOCK_SEQUENCE_STYLE);
  while (scanner->column == column && is_indicator(scanner->at, '-')) {
    scanner->at++;
    if (!end_line(scanner)) {
      scanner->at = past_spaces(scanner->at);
      scanner->column = (int)(scanner->at - scanner->line);
    }
    if (!scan_below(scanner, column)) return false;
  }
  add_step(scanner, YAML_SEQUENCE_END_EVENT, 0);
  return scanner->column <= column;
}

static bool scan_entry(Scanner *scanner, int column) {
  if (!outline_scan_key(scanner)) return false;
  if (!end_line(scanner)) {
    scanner->at = past_spaces(scanner->at);
    return outline_scan_leaf(scanner, column);
  }
  bool is_unindented_list = scanner->column == column && is_indicator(scanner->at, '-');
  return is_unindented_list ? scan_list(scanner) : scan_below(scanner, column);
}

static bool scan_map(Scanner *scanner) {
  int column = scanner->column;
  add_step(scanner, YAML_MAPPING_START_EVENT, YAML_BLOCK_MAPPING_STYLE);
  while (scanner->column == column) {
    if (!scan_entry(scanner, column)) return false;
  }
  add_step(scanner, YAML_MAPPING_END_EVENT, 0);
  return scanner->column < column;
}

static bool scan_node(Scanner *scanner, int parent) {
  bool is_list = is_indicator(scanner->at, '-');
  if (!is_list && !outline_is_at_key(scanner)) return outline_scan_leaf(scanner, parent);
  if (++scanner->depth > OUTLINE_DEEPEST) return false;
  bool is_scanned = is_list ? scan_list(scanner) : scan_map(scanner);
  scanner->depth--;
  return is_scanned;
}

/* Documents */

static bool scan_document(Scanner *scanner) {
  bool is_implicit = scanner->column != NO_COLUMN;
  if (!is_implicit && *scanner->at != '-') return false;
  if (!is_implicit) scanner->at += strlen("---");
  add_step(scanner, YAML_DOCUMENT_START_EVENT, is_implicit);
  if (!is_implicit && !end_line(scanner)) return false;
  if (!scan_below(scanner, NO_COLUMN)) return false;
  add_step(scanner, YAML_DOCUMENT_END_EVENT, 0);
  return scanner->column == NO_COLUMN;
}

bool outline_scan(Heap *heap, Text text, Outline *outline) {
  if (!has_ordinary_characters(text)) return false;
  bool lacks_last_break = !text_ends_with(text, TEXT("\n"));
  if (lacks_last_break) text = text_join(heap, text, TEXT("\n"));
  *outline =
      (Outline){.text = text.bytes, .steps = buffer_borrow(heap), .values = buffer_new(heap)};
  if (outline->steps.capacity < text.length / 2) buffer_grow(&outline->steps, text.length / 2);

  Scanner scanner = {.outline = outline, .at = text.bytes, .lacks_last_break = lacks_last_break};
  add_step(&scanner, YAML_STREAM_START_EVENT, 0);
  seek_token(&scanner, text.bytes);
  while (*scanner.at) {
    if (!scan_document(&scanner)) return false;
  }
  add_step(&scanner, YAML_STREAM_END_EVENT, 0);
  return true;
}

static const char *take_value(Outline *outline, const Step *step) {
  if (step->is_verbatim || !step->value_length)
    return outline->text + step->end - step->value_length;
  outline->next_value += step->value_length;
  return outline->values.bytes + outline->next_value - step->value_length;
}

void outline_next(Outline *outline, yaml_event_t *event) {
  const Step *step = (const Step *)buffer_items(&outline->steps) + outline->next_step++;
  event->type = step->type;
  event->start_mark.index = event->end_mark.index = step->end;
  if (step->type == YAML_SCALAR_EVENT) {
    event->data.scalar.value = (yaml_char_t *)take_value(outline, step);
    event->data.scalar.length = step->value_length;
    event->data.scalar.style = step->style;
  } else if (step->type == YAML_MAPPING_START_EVENT) {
    event->data.mapping_start.style = step->style;
  } else if (step->type == YAML_SEQUENCE_START_EVENT) {
    event->data.sequence_start.style = step->style;
  } else if (step->type == YAML_DOCUMENT_START_EVENT) {
    event->data.document_start.implicit = step->style;
  }
}
