#include "core/diff/lines.h"

#include "core/buffer.h"
#include "core/diff/sequence.h"

/* A line of the result. Both positions count the lines before it. */
typedef struct Row {
  char mark;
  const Node *line;
  size_t before, after;
} Row;

/* Each line keeps its line break. With `closes`, the last one gets one too. */
static Node *split_lines(Heap *heap, Text text, bool closes) {
  if (closes && text.length) text = text_join(heap, text, TEXT("\n"));
  Node *lines = list_new(heap, NO_ORIGIN);
  while (text.length) {
    const char *line_break = memchr(text.bytes, '\n', text.length);
    size_t length = line_break ? (size_t)(line_break - text.bytes) + 1 : text.length;
    list_append(heap, lines, string_new(heap, NO_ORIGIN, text_slice(text, 0, length)));
    text = text_from(text, length);
  }
  return lines;
}

static Buffer make_rows(Heap *heap, const Node *before, const Node *after) {
  ValueTable table = value_table_new(heap, (size_t)before->count + after->count);
  Sequence old_numbers = sequence_of(&table, before);
  Sequence new_numbers = sequence_of(&table, after);
  const size_t *partners = sequence_align(heap, old_numbers, new_numbers, table.count);
  Buffer rows = buffer_new(heap);
  for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
    char mark = '+';
    if (i < before->count && partners[i] == NO_VALUE) mark = '-';
    if (i < before->count && partners[i] == j) mark = ' ';
    Row row = {mark, mark == '+' ? tree_value(after, j) : tree_value(before, i), i, j};
    buffer_push(&rows, &row, sizeof row);
    i += mark != '+';
    j += mark != '-';
  }
  return rows;
}

static void add_line(Heap *heap, Node *out, Text text) {
  list_append(heap, out, string_new(heap, NO_ORIGIN, text));
}

static void add_hunk(Heap *heap, Node *out, const Row *first, const Row *last) {
  size_t old_count = last->before + (last->mark != '+') - first->before;
  size_t new_count = last->after + (last->mark != '-') - first->after;
  add_line(heap, out,
           text_format(heap, "@@ -%zu,%zu +%zu,%zu @@", first->before + (old_count > 0), old_count,
                       first->after + (new_count > 0), new_count));
  Buffer line = buffer_new(heap);
  for (const Row *row = first; row <= last; row++) {
    Text text = row->line->string;
    bool is_closed = text_ends_with(text, TEXT("\n"));
    line.length = 0;
    buffer_add_byte(&line, row->mark);
    buffer_add(&line, text_slice(text, 0, text.length - is_closed));
    add_line(heap, out, buffer_text(&line));
    if (!is_closed) add_line(heap, out, TEXT("\\ no line break at the end"));
  }
}

Node *diff_lines(Heap *heap, Text before, Text after, size_t context) {
  bool closes = !text_ends_with(before, TEXT("\n")) && !text_ends_with(after, TEXT("\n"));
  Buffer made =
      make_rows(heap, split_lines(heap, before, closes), split_lines(heap, after, closes));
  const Row *rows = buffer_items(&made);
  size_t count = made.length / sizeof(Row);
  Node *out = list_new(heap, NO_ORIGIN);
  for (size_t first = 0; first < count; first++) {
    if (rows[first].mark == ' ') continue;
    // A hunk goes on while the context of one change reaches that of the next.
    size_t last = first;
    for (size_t next = first; next < count && next <= last + 2 * context + 1; next++) {
      if (rows[next].mark != ' ') last = next;
    }
    add_hunk(heap, out, &rows[first > context ? first - context : 0],
             &rows[last + context < count ? last + context : count - 1]);
    first = last;
  }
  return out;
}
