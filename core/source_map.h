/* Source maps: which template line, and which value, made each part of a template's output.
 *
 * A string's map lists the pieces it was joined from. A piece that is a printed string points to
 * that string, and so to its map, which makes `include` and `nindent` cost one piece however much
 * they pass on. The work of following the pieces falls on whoever asks for a position. */
#ifndef CORE_SOURCE_MAP_H
#define CORE_SOURCE_MAP_H

#include "core/tree.h"

/* In `skipped`: the piece spells its value in some other way than as a copy of its bytes. */
#define PIECE_RESPELT UINT32_MAX

/* In `skipped`, while history is kept: the piece is empty, and stands for a block that a condition
 * passed over. Its value is a list of the condition's value, whose origin is the block. */
#define PIECE_PASSED_OVER (UINT32_MAX - 1)

typedef struct Piece {
  uint32_t start;    /* in the string; a piece ends where the next one starts */
  uint32_t skipped;  /* the bytes of `value` before the part that was copied */
  Origin maker;      /* the template text that was copied, or the action that printed; or none */
  const Node *value; /* what was printed; NULL for template text */
} Piece;

/* Gives a string that was just made its map. With `indent`, there is one piece, and that many
 * spaces were put before each of its lines. */
void source_map_attach(Heap *heap, Node *string, const Piece *pieces, size_t count, size_t indent);

/* Whether the lines of `string` have origins of their own, which a derived string should keep. */
static inline bool has_line_origins(const Node *string) {
  return string->map || string->style == STYLE_LITERAL;
}

/* A source for bytes `start` to `end` of a template's output. origin_position gives what is read
 * from it the file and line of the template that wrote it. */
Source *source_of_output(Heap *heap, Text name, const Node *output, size_t start, size_t end);

/* A source for the text of a string. Positions are given in the file that holds the string. */
Source *source_of_string(Heap *heap, Text name, const Node *string);

/* Follows an origin in either kind of source back to a file's. Returns any other as it is. */
Origin origin_of_text(Origin origin);

/* For a node read from a template's output: the origin of the value that was printed there, such as
 * a line of a values file. NO_ORIGIN if the node is the template's own text, or no such node. */
Origin origin_of_printed_value(const Node *node);

/* The same for the first byte of a span. */
Origin origin_of_printed_byte(Origin origin);

/* The origin of the line that holds a byte of a string, if its lines have their own. */
Origin origin_within(const Node *value, size_t offset);

/* The share that a piece has in a span of a string. */
typedef struct Part {
  Origin maker;      /* of template text, from the first byte that is not blank; none if all are */
  const Node *value; /* NULL for template text */
  size_t start, end; /* the bytes of `value` that were used, if it is a string */
  bool is_skip;      /* PIECE_PASSED_OVER */
} Part;

typedef struct Parts {
  const Part *items;
  size_t count;
  size_t indent; /* the spaces that were put before each line */
} Parts;

/* For a string with a map. An empty piece counts even at either end of the span. */
Parts source_map_parts(Heap *heap, const Node *string, size_t start, size_t end);

/* Whether two outputs have the same text and origins, so that what was read from one can stand for
 * the other. */
bool outputs_are_alike(const Node *a, const Node *b);

/* The same for outputs that are alike. */
uint64_t output_hash(const Node *output);

#endif
