/* What the parts of the outline share. A function that returns a bool returns false to leave the
 * text to libyaml. `parent` is the column of the block around a value. */
#ifndef CORE_YAML_OUTLINE_SCANNER_H
#define CORE_YAML_OUTLINE_SCANNER_H

#include "core/yaml/outline.h"

enum {
  NO_COLUMN = -1,
  OUTLINE_DEEPEST = 200,
  OUTLINE_LONGEST_KEY = 1000, /* libyaml looks no further than 1024 characters for a key's colon */
};

typedef struct Step {
  uint8_t type;     /* yaml_event_type_t */
  uint8_t style;    /* of a scalar or a collection; for a document, whether it is implicit */
  bool is_verbatim; /* a scalar's value is the text before `end`, and not among the `values` */
  uint32_t value_length, end;
} Step;

typedef struct Scanner {
  Outline *outline;
  const char *at, *line;
  int column; /* of the token at `at`; NO_COLUMN at the end of a document */
  int depth;
  bool lacks_last_break; /* so the outline's text is a copy that has one */
} Scanner;

static inline const char *past_spaces(const char *at) {
  // Most runs are of none or one, which are not worth a call.
  if (at[0] != ' ') return at;
  return at[1] != ' ' ? at + 1 : at + strspn(at, " ");
}

/* Whether `symbol` is at `at` with white space after it. */
static inline bool is_indicator(const char *at, char symbol) {
  return at[0] == symbol && (at[1] == ' ' || at[1] == '\n');
}

static inline bool is_marker(const char *line) {
  return (line[0] == '-' || line[0] == '.') && line[1] == line[0] &&
         is_indicator(line + 2, line[0]);
}

/* Moves to the first token on or after the line that starts at `line`. */
static inline void seek_token(Scanner *scanner, const char *line) {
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
static inline const char *line_after(const char *at) {
  const char *next = past_spaces(at);
  if (*next == '\n') return next + 1;
  return *next == '#' && next > at ? strchr(next, '\n') + 1 : NULL;
}

static inline bool end_line(Scanner *scanner) {
  const char *line = line_after(scanner->at);
  if (line) seek_token(scanner, line);
  return line != NULL;
}

/* The step ends at `at`. */
static inline Step *add_step(Scanner *scanner, yaml_event_type_t type, int style) {
  Step *step = (Step *)buffer_extend(&scanner->outline->steps, sizeof *step);
  *step = (Step){.type = (uint8_t)type,
                 .style = (uint8_t)style,
                 .end = (uint32_t)(scanner->at - scanner->outline->text)};
  return step;
}

/* A plain scalar of one line, from `start` to `at`. */
static inline void add_verbatim(Scanner *scanner, const char *start) {
  Step *step = add_step(scanner, YAML_SCALAR_EVENT, YAML_PLAIN_SCALAR_STYLE);
  step->is_verbatim = true;
  step->value_length = (uint32_t)(scanner->at - start);
}

bool outline_is_at_key(const Scanner *scanner);

/* A key and its colon. */
bool outline_scan_key(Scanner *scanner);

/* A scalar or a flow collection, and the rest of its last line. No document may be a scalar. */
bool outline_scan_leaf(Scanner *scanner, int parent);

#endif
