/* The outline's keys, scalars and flow collections. */
#include "core/yaml/outline_scanner.h"

static void add_text(Scanner *scanner, const char *start, const char *end) {
  buffer_push(&scanner->outline->values, start, (size_t)(end - start));
}

/* Its value is the text that was added from `start` on, and it ends at `at`. */
static void add_scalar(Scanner *scanner, yaml_scalar_style_t style, size_t start) {
  Step *step = add_step(scanner, YAML_SCALAR_EVENT, (int)style);
  step->value_length = (uint32_t)(scanner->outline->values.length - start);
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

static inline bool can_start_plain(const char *at) {
  return is_letter(*at) || !(is_one_of(*at, "?:,[]{}#&*!|>'\"%@`") || is_indicator(at, '-'));
}

/* Where a line of a plain scalar stops: at the line's end, at a key's colon or at a comment. */
static inline const char *plain_stop(const char *at) {
  for (;; at++) {
    at += strcspn(at, "\n:#");
    if (*at == '\n' || is_indicator(at, ':') || (*at == '#' && at[-1] == ' ')) return at;
  }
}

/* The scalar goes on in the lines that are indented further than `parent`. */
static bool scan_plain(Scanner *scanner, int parent) {
  const char *first = scanner->at;
  const char *from = first;
  size_t start = scanner->outline->values.length;
  for (;;) {
    const char *stop = plain_stop(from);
    scanner->at = without_end_spaces(from, stop);
    if (*stop != '\n') break;
    const char *line;
    size_t blanks;
    const char *next = past_breaks(stop, &line, &blanks);
    if (!*next || *next == '#' || next - line <= parent) break;
    if (is_indicator(next, ':')) return false;
    add_text(scanner, from, scanner->at);
    add_fold(scanner, blanks);
    from = next;
  }
  if (from == first) {
    add_verbatim(scanner, first);
  } else {
    add_text(scanner, from, scanner->at);
    add_scalar(scanner, YAML_PLAIN_SCALAR_STYLE, start);
  }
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

/* The deepest of the first line with text and the blank lines before it. */
static ptrdiff_t literal_indent(const char *line, int parent) {
  for (ptrdiff_t indent = parent + 1;;) {
    const char *first = past_spaces(line);
    if (first - line > indent) indent = first - line;
    if (*first != '\n') return indent;
    line = first + 1;
  }
}

static bool scan_literal(Scanner *scanner, int parent) {
  Buffer *values = &scanner->outline->values;
  char chomping = scanner->at[1];
  const char *line = line_after(scanner->at + (is_one_of(chomping, "+-") ? 2 : 1));
  if (!line) return false;
  ptrdiff_t indent = literal_indent(line, parent);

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
  if (!*line && scanner->lacks_last_break) return false;
  if (chomping != '+') values->length = text_end - (chomping == '-' && text_end > start);
  scanner->at = line;
  add_scalar(scanner, YAML_LITERAL_SCALAR_STYLE, start);
  seek_token(scanner, line);
  return true;
}

static bool is_quote(char byte) {
  return byte == '"' || byte == '\'';
}

/* Keys */

/* A quoted key with an escape in it goes unnoticed, and then fails as a leaf. */
bool outline_is_at_key(const Scanner *scanner) {
  const char *at = scanner->at;
  if (!is_quote(*at)) return can_start_plain(at) && *plain_stop(at) == ':';
  const char *close = at + 1 + strcspn(at + 1, *at == '"' ? "\"\\\n" : "'\n");
  return *close == *at && is_indicator(close + 1, ':');
}

static bool end_key(Scanner *scanner, const char *key) {
  size_t length = (size_t)(scanner->at - key);
  if (is_quote(*key) && memchr(key, '\n', length)) return false;
  return length <= OUTLINE_LONGEST_KEY && is_indicator(scanner->at++, ':');
}

bool outline_scan_key(Scanner *scanner) {
  const char *key = scanner->at;
  if (is_quote(*key)) return scan_quoted(scanner) && end_key(scanner, key);
  if (!can_start_plain(key)) return false;
  scanner->at = without_end_spaces(key, plain_stop(key));
  add_verbatim(scanner, key);
  return end_key(scanner, key);
}

/* Flow collections, of one line */

static bool scan_scalar_in_flow(Scanner *scanner) {
  const char *from = scanner->at;
  if (is_quote(*from)) return scan_quoted(scanner);
  if (*from == '\n' || !can_start_plain(from)) return false;
  scanner->at = without_end_spaces(from, from + strcspn(from, "\n,[]{}:#?"));
  add_verbatim(scanner, from);
  return true;
}

static bool scan_flow(Scanner *scanner, int depth);

static bool scan_flow_entry(Scanner *scanner, bool has_key, int depth) {
  const char *key = scanner->at;
  if (has_key && !(scan_scalar_in_flow(scanner) && end_key(scanner, key))) return false;
  scanner->at = past_spaces(scanner->at);
  bool is_nested = *scanner->at == '{' || *scanner->at == '[';
  return is_nested ? scan_flow(scanner, depth + 1) : scan_scalar_in_flow(scanner);
}

static bool scan_flow(Scanner *scanner, int depth) {
  if (depth > OUTLINE_DEEPEST) return false;
  bool is_map = *scanner->at == '{';
  char close = is_map ? '}' : ']';
  add_step(scanner, is_map ? YAML_MAPPING_START_EVENT : YAML_SEQUENCE_START_EVENT,
           is_map ? (int)YAML_FLOW_MAPPING_STYLE : (int)YAML_FLOW_SEQUENCE_STYLE);
  scanner->at = past_spaces(scanner->at + 1);
  while (*scanner->at != close) {
    if (!scan_flow_entry(scanner, is_map, depth)) return false;
    scanner->at = past_spaces(scanner->at);
    if (*scanner->at == close) break;
    if (*scanner->at != ',') return false;
    scanner->at = past_spaces(scanner->at + 1);
  }
  scanner->at++;
  add_step(scanner, is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT, 0);
  return true;
}

bool outline_scan_leaf(Scanner *scanner, int parent) {
  char first = *scanner->at;
  if (first == '{' || first == '[') return scan_flow(scanner, 1) && end_line(scanner);
  if (parent == NO_COLUMN) return false;
  if (first == '|') return scan_literal(scanner, parent);
  if (is_quote(first)) return scan_quoted(scanner) && end_line(scanner);
  return can_start_plain(scanner->at) && scan_plain(scanner, parent) && end_line(scanner);
}
