/* Each function that returns a bool returns false to leave the text to libyaml. */
#include "core/yaml/outline.h"

#include "core/utf8.h"

enum {
  DEEPEST = 200,
  LONGEST_KEY = 1000, /* libyaml looks no further than 1024 characters for a key's colon */
  NO_COLUMN = -1,
  CHUNK = 32,
};

typedef struct Step {
  uint8_t type;  /* yaml_event_type_t */
  uint8_t style; /* of a scalar or a collection; for a document, whether it is implicit */
  uint32_t value_length, end;
} Step;

typedef struct Scanner {
  Outline *outline;
  const char *text;
  const char *at, *line;
  int column; /* of the token at `at`; NO_COLUMN at the end of a document */
  int depth;
} Scanner;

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

static const char *past_spaces(const char *at) {
  return at + strspn(at, " ");
}

/* Whether `symbol` is at `at` with white space after it. */
static bool is_indicator(const char *at, char symbol) {
  return at[0] == symbol && (at[1] == ' ' || at[1] == '\n');
}

static bool is_marker(const char *line) {
  return (line[0] == '-' || line[0] == '.') && line[1] == line[0] &&
         is_indicator(line + 2, line[0]);
}

/* Lines */

/* Moves to the first token on or after the line that starts at `line`. */
static void seek_token(Scanner *scanner, const char *line) {
  const char *at = past_spaces(line);
  while (*at == '\n' || *at == '#') {
    line = strchr(at, '\n') + 1;
    at = past_spaces(line);
  }
  scanner->line = line;
  scanner->at = at;
  scanner->column = !*at || is_marker(line) ? NO_COLUMN : (int)(at - line);
}

/* The start of the next line, or NULL unless only spaces and a comment are left on this one. */
static const char *line_after(const char *at) {
  const char *next = past_spaces(at);
  if (*next == '\n') return next + 1;
  return *next == '#' && next > at ? strchr(next, '\n') + 1 : NULL;
}

static bool end_line(Scanner *scanner) {
  const char *line = line_after(scanner->at);
  if (line) seek_token(scanner, line);
  return line != NULL;
}

/* Steps */

static void add_step(Scanner *scanner, yaml_event_type_t type, int style, size_t value_length) {
  Step step = {(uint8_t)type, (uint8_t)style, (uint32_t)value_length,
               (uint32_t)(scanner->at - scanner->text)};
  buffer_push(&scanner->outline->steps, &step, sizeof step);
}

static void add_text(Scanner *scanner, const char *start, const char *end) {
  buffer_push(&scanner->outline->values, start, (size_t)(end - start));
}

/* Its value is the text that was added from `start` on, and it ends at `at`. */
static void add_scalar(Scanner *scanner, yaml_scalar_style_t style, size_t start) {
  Buffer *values = &scanner->outline->values;
  add_step(scanner, YAML_SCALAR_EVENT, (int)style, values->length - start);
  buffer_add_byte(values, '\0');
}

static void add_empty_scalar(Scanner *scanner) {
  add_scalar(scanner, YAML_PLAIN_SCALAR_STYLE, scanner->outline->values.length);
}

/* Scalars */

/* From a line break to the next text. `line` becomes that text's, and `blanks` counts those
 * between. */
static const char *past_breaks(const char *at, const char **line, size_t *blanks) {
  for (*blanks = 0;; ++*blanks) {
    *line = at + 1;
    at = past_spaces(*line);
    if (*at != '\n') return at;
  }
}

/* One line break reads as a space, and each further one as itself. */
static void add_fold(Scanner *scanner, size_t blanks) {
  buffer_repeat(&scanner->outline->values, blanks ? '\n' : ' ', blanks ? blanks : 1);
}

static const char *without_end_spaces(const char *start, const char *end) {
  while (end > start && end[-1] == ' ')
    end--;
  return end;
}

static bool can_start_plain(const char *at) {
  return is_letter(*at) || !(is_one_of(*at, "?:,[]{}#&*!|>'\"%@`") || is_indicator(at, '-'));
}

/* Where a line of a plain scalar stops: at the line's end, at a key's colon or at a comment. */
static const char *plain_stop(const char *at) {
  for (;; at++) {
    at += strcspn(at, "\n:#");
    if (*at == '\n' || is_indicator(at, ':') || (*at == '#' && at[-1] == ' ')) return at;
  }
}

/* The scalar goes on in the lines that are indented further than `parent`. */
static bool scan_plain(Scanner *scanner, int parent) {
  size_t start = scanner->outline->values.length;
  for (const char *from = scanner->at;;) {
    const char *stop = plain_stop(from);
    scanner->at = without_end_spaces(from, stop);
    add_text(scanner, from, scanner->at);
    if (*stop != '\n') break;
    const char *line;
    size_t blanks;
    from = past_breaks(stop, &line, &blanks);
    if (!*from || *from == '#' || from - line <= parent) break;
    if (is_indicator(from, ':')) return false;
    add_fold(scanner, blanks);
  }
  add_scalar(scanner, YAML_PLAIN_SCALAR_STYLE, start);
  return true;
}

/* `at` is at a backslash. Returns what follows the escape, or NULL for a rare one. */
static const char *scan_escape(Scanner *scanner, const char *at) {
  Buffer *values = &scanner->outline->values;
  if (at[1] == '\n') {
    const char *line;
    size_t blanks;
    const char *next = past_breaks(at + 1, &line, &blanks);
    return blanks || next == line ? NULL : next;
  }
  if (!is_one_of(at[1], "nt\"\\ ")) return NULL;
  buffer_add_byte(values, (char)(at[1] == 'n' ? '\n' : at[1] == 't' ? '\t' : at[1]));
  return at + 2;
}

static bool scan_quoted(Scanner *scanner) {
  bool is_double = *scanner->at == '"';
  size_t start = scanner->outline->values.length;
  for (const char *from = scanner->at + 1; from;) {
    const char *stop = from + strcspn(from, is_double ? "\n\"\\" : "\n'");
    add_text(scanner, from, *stop == '\n' ? without_end_spaces(from, stop) : stop);
    if (*stop == '\n') {
      const char *line;
      size_t blanks;
      from = past_breaks(stop, &line, &blanks);
      if (!*from || from == line) return false;
      add_fold(scanner, blanks);
    } else if (*stop == '\\') {
      from = scan_escape(scanner, stop);
    } else if (!is_double && stop[1] == '\'') {
      add_text(scanner, stop, stop + 1);
      from = stop + 2;
    } else {
      scanner->at = stop + 1;
      add_scalar(scanner,
                 is_double ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE,
                 start);
      return true;
    }
  }
  return false;
}

/* Only one whose first line has text, which then sets its indentation. */
static bool scan_literal(Scanner *scanner, int parent) {
  Buffer *values = &scanner->outline->values;
  char chomping = scanner->at[1];
  const char *line = line_after(scanner->at + (is_one_of(chomping, "+-") ? 2 : 1));
  if (!line) return false;
  ptrdiff_t indent = past_spaces(line) - line;
  if (indent <= parent || line[indent] == '\n' || !line[indent]) return false;

  size_t start = values->length;
  size_t text_end = start;
  for (;;) {
    const char *first = past_spaces(line);
    bool is_blank = *first == '\n' && first - line <= indent;
    if (!is_blank && (first - line < indent || !*first)) break;
    const char *next = strchr(first, '\n') + 1;
    add_text(scanner, is_blank ? first : line + indent, next);
    if (!is_blank) text_end = values->length;
    line = next;
  }
  if (chomping != '+') values->length = text_end - (chomping == '-');
  scanner->at = line;
  add_scalar(scanner, YAML_LITERAL_SCALAR_STYLE, start);
  seek_token(scanner, line);
  return true;
}

static bool scan_flow_scalar(Scanner *scanner, int parent) {
  if (*scanner->at == '"' || *scanner->at == '\'') return scan_quoted(scanner);
  return can_start_plain(scanner->at) && scan_plain(scanner, parent);
}

/* A scalar or an empty collection, and the rest of its last line. */
static bool scan_leaf(Scanner *scanner, int parent) {
  const char *at = scanner->at;
  if (*at == '|') return scan_literal(scanner, parent);
  if (at[0] == '{' && at[1] == '}') {
    add_step(scanner, YAML_MAPPING_START_EVENT, YAML_FLOW_MAPPING_STYLE, 0);
    add_step(scanner, YAML_MAPPING_END_EVENT, 0, 0);
  } else if (at[0] == '[' && at[1] == ']') {
    add_step(scanner, YAML_SEQUENCE_START_EVENT, YAML_FLOW_SEQUENCE_STYLE, 0);
    add_step(scanner, YAML_SEQUENCE_END_EVENT, 0, 0);
  } else {
    return scan_flow_scalar(scanner, parent) && end_line(scanner);
  }
  scanner->at += 2;
  return end_line(scanner);
}

/* Collections */

static bool scan_node(Scanner *scanner, int parent);

/* Whether a key starts at `at`. A quoted one with an escape in it goes unnoticed, and then fails as
 * a leaf. */
static bool is_key(const char *at) {
  if (*at != '"' && *at != '\'') return can_start_plain(at) && *plain_stop(at) == ':';
  const char *close = at + 1 + strcspn(at + 1, *at == '"' ? "\"\\\n" : "'\n");
  return *close == *at && is_indicator(close + 1, ':');
}

/* What a key or a dash at `column` has on the lines below, which may be nothing. */
static bool scan_below(Scanner *scanner, int column) {
  if (scanner->column > column) return scan_node(scanner, column);
  add_empty_scalar(scanner);
  return true;
}

static bool scan_list(Scanner *scanner) {
  int column = scanner->column;
  add_step(scanner, YAML_SEQUENCE_START_EVENT, YAML_BLOCK_SEQUENCE_STYLE, 0);
  while (scanner->column == column && is_indicator(scanner->at, '-')) {
    scanner->at++;
    if (!end_line(scanner)) {
      scanner->at = past_spaces(scanner->at);
      scanner->column = (int)(scanner->at - scanner->line);
    }
    if (!scan_below(scanner, column)) return false;
  }
  add_step(scanner, YAML_SEQUENCE_END_EVENT, 0, 0);
  return scanner->column <= column;
}

static bool scan_entry(Scanner *scanner, int column) {
  const char *key = scanner->at;
  if (!scan_flow_scalar(scanner, column) || !is_indicator(scanner->at, ':')) return false;
  size_t length = (size_t)(scanner->at - key);
  if (length > LONGEST_KEY || memchr(key, '\n', length)) return false;
  scanner->at++;
  if (!end_line(scanner)) {
    scanner->at = past_spaces(scanner->at);
    return scan_leaf(scanner, column);
  }
  bool is_unindented_list = scanner->column == column && is_indicator(scanner->at, '-');
  return is_unindented_list ? scan_list(scanner) : scan_below(scanner, column);
}

static bool scan_map(Scanner *scanner) {
  int column = scanner->column;
  add_step(scanner, YAML_MAPPING_START_EVENT, YAML_BLOCK_MAPPING_STYLE, 0);
  while (scanner->column == column) {
    if (!scan_entry(scanner, column)) return false;
  }
  add_step(scanner, YAML_MAPPING_END_EVENT, 0, 0);
  return scanner->column < column;
}

static bool scan_node(Scanner *scanner, int parent) {
  if (++scanner->depth > DEEPEST) return false;
  bool is_scanned = is_indicator(scanner->at, '-') ? scan_list(scanner)
                    : is_key(scanner->at)          ? scan_map(scanner)
                                          : parent != NO_COLUMN && scan_leaf(scanner, parent);
  scanner->depth--;
  return is_scanned;
}

/* Documents */

static bool scan_document(Scanner *scanner) {
  bool is_implicit = scanner->column != NO_COLUMN;
  if (!is_implicit && *scanner->at != '-') return false;
  if (!is_implicit) scanner->at += strlen("---");
  add_step(scanner, YAML_DOCUMENT_START_EVENT, is_implicit, 0);
  if (!is_implicit && !end_line(scanner)) return false;
  if (!scan_below(scanner, NO_COLUMN)) return false;
  add_step(scanner, YAML_DOCUMENT_END_EVENT, 0, 0);
  return scanner->column == NO_COLUMN;
}

bool outline_scan(Heap *heap, Text text, Outline *outline) {
  if (!text_ends_with(text, TEXT("\n")) || !has_ordinary_characters(text)) return false;
  *outline = (Outline){.steps = buffer_new(heap), .values = buffer_new(heap)};
  buffer_grow(&outline->steps, text.length / 2);
  buffer_grow(&outline->values, text.length / 2);

  Scanner scanner = {.outline = outline, .text = text.bytes, .at = text.bytes};
  add_step(&scanner, YAML_STREAM_START_EVENT, 0, 0);
  seek_token(&scanner, text.bytes);
  while (*scanner.at) {
    if (!scan_document(&scanner)) return false;
  }
  add_step(&scanner, YAML_STREAM_END_EVENT, 0, 0);
  return true;
}

void outline_next(Outline *outline, yaml_event_t *event) {
  const Step *step = (const Step *)buffer_items(&outline->steps) + outline->next_step++;
  event->type = step->type;
  memset(&event->data, 0, sizeof event->data);
  event->start_mark.index = event->end_mark.index = step->end;
  if (step->type == YAML_SCALAR_EVENT) {
    event->data.scalar.value = (yaml_char_t *)outline->values.bytes + outline->next_value;
    event->data.scalar.length = step->value_length;
    event->data.scalar.style = step->style;
    outline->next_value += step->value_length + 1;
  } else if (step->type == YAML_MAPPING_START_EVENT) {
    event->data.mapping_start.style = step->style;
  } else if (step->type == YAML_SEQUENCE_START_EVENT) {
    event->data.sequence_start.style = step->style;
  } else if (step->type == YAML_DOCUMENT_START_EVENT) {
    event->data.document_start.implicit = step->style;
  }
}
