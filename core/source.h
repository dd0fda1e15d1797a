/* Where data came from: a named text and a span of it. */
#ifndef CORE_SOURCE_H
#define CORE_SOURCE_H

#include "core/text.h"

typedef struct Event Event;
typedef struct Heap Heap;
typedef struct Node Node;
typedef struct Source Source;

typedef struct Origin {
  const Source *source; /* NULL when unknown */
  uint32_t start, end;  /* byte offsets; in a source without text, `start` is a line number */
} Origin;

#define NO_ORIGIN ((Origin){0})

typedef struct Position {
  const char *file;      /* NULL when unknown */
  uint32_t line, column; /* from 1; the column counts characters and is 0 when unknown */
} Position;

struct Source {
  const char *name;
  Text text; /* ends with a NUL; `bytes` is NULL for a recipe, whose text is not kept */
  bool json; /* set by the JSON reader */

  /* For text held in a string of another source: that string. Positions are given in its file. */
  Origin host;
  bool host_has_same_lines; /* the host is a literal block, so lines correspond one to one */

  /* For text that is all or part of a string: positions are those of source_map.h, even if it
   * has a host too. */
  const Node *string;
  uint32_t string_start;
  bool is_output; /* the string is a template's output, not a value that someone supplied */

  /* In a twin that carries the history of one value (history.h). */
  const Event *history;
  const Source *plain; /* NULL if the value has no origin besides */

  const uint32_t *line_starts; /* built on first use */
  uint32_t line_count;
  struct {
    uint32_t line_start, offset, column;
  } last; /* the column that was last asked for */
};

/* Copies the name and the text. Fails past LIMIT_INPUT_SIZE. */
Source *source_new(Heap *heap, Text name, Text text);

/* A source that is known by its line numbers alone. */
Source *source_new_without_text(Heap *heap, Text name);

/* Says that the text is held in the string at `host`. */
void source_set_host(Source *source, Origin host);

/* A twin of `source`, which may be NULL. */
const Source *source_with_history(Heap *heap, const Source *source, const Event *history);

/* What to compare, to tell whether two origins are in one source. */
static inline const Source *source_plain(const Source *source) {
  return source && source->history ? source->plain : source;
}

/* Otherwise its text is held in a string, or was made by a template. */
static inline bool source_is_file(const Source *source) {
  return !source->string && !source->host.source;
}

static inline Origin origin_at(const Source *source, size_t start, size_t end) {
  return (Origin){source, (uint32_t)start, (uint32_t)end};
}

static inline bool origins_equal(Origin a, Origin b) {
  return a.source == b.source && a.start == b.start && a.end == b.end;
}

static inline Text origin_text(Origin origin) {
  return text_slice(origin.source->text, origin.start, origin.end);
}

/* For an origin in text that a literal block holds: the same place in the block. */
Origin origin_in_block(Origin origin);

Position origin_position(Heap *heap, Origin origin);

/* "file:line", or "" when the origin is unknown. */
const char *origin_describe(Heap *heap, Origin origin);

/* The line of its own source on which `origin` starts, without the line end. */
Text origin_line(Heap *heap, Origin origin);

#endif
