/* Why an entry is missing. trace.c follows those that are there. */
#include "core/history.h"
#include "core/limits.h"
#include "core/source_map.h"
#include "core/trace.h"

/* A string that prints another twice, which does the same, has more parts than can be visited. */
enum { MOST_PARTS = 1000000 };

typedef struct Search Search;

/* Goes through all that a template printed, or passed over, where it wrote a collection. */
struct Search {
  Heap *heap;
  const Node *holder;
  Text opening;
  void (*visit)(Search *search, const Part *part, size_t indent);
  Buffer gaps;
  size_t parts; /* visited so far */
};

static void search_span(Search *search, const Node *string, size_t start, size_t end, size_t indent,
                        int depth) {
  if (!is_string(string) || !string->map || depth > LIMIT_DEPTH) return;
  if (search->parts > MOST_PARTS) return;
  Parts parts = source_map_parts(search->heap, string, start, end);
  search->parts += parts.count;
  indent += parts.indent;
  for (const Part *part = parts.items; part < parts.items + parts.count; part++) {
    search->visit(search, part, indent);
    search_span(search, part->value, part->start, part->end, indent, depth + 1);
  }
}

/* Where a template wrote a value, which may be part of YAML in a literal block. */
static Origin place_in_output(Origin origin) {
  if (!origin.source || !origin.source->host_has_same_lines) return origin;
  Text text = origin_text(origin);
  while (text.length > 1 && is_one_of(text.bytes[text.length - 1], " \r\n"))
    text.length--;
  size_t last = origin.start + text.length - (text.length > 0);
  Origin start = origin_in_block(origin_at(origin.source, origin.start, origin.start));
  Origin end = origin_in_block(origin_at(origin.source, last, last + 1));
  return origin_at(start.source, start.start, end.end);
}

/* What was left out first or last is in the white space around the collection. */
static void search_output(Search *search) {
  Origin origin = place_in_output(search->holder->origin);
  if (!origin.source || !origin.source->string) return;
  const Node *output = origin.source->string;
  size_t start = origin.source->string_start + origin.start;
  size_t end = origin.source->string_start + origin.end;
  if (end > output->string.length) end = output->string.length;
  while (start > 0 && is_one_of(output->string.bytes[start - 1], " \r\n"))
    start--;
  search_span(search, output, start, end + text_span(text_from(output->string, end), " \r\n"), 0,
              1);
}

/* Removals */

static void add_removals(Search *search, const Node *holder) {
  for (const Event *event = history_of(holder->origin); event; event = event->earlier) {
    if (event->kind != EVENT_REMOVED) continue;
    Gap gap = {.key = event->key, .link = trace_value(search->heap, event->value)};
    buffer_push(&search->gaps, &gap, sizeof gap);
  }
}

/* The holder may have entries besides, from the template's own text. */
static bool was_printed_as(const Node *value, const Node *holder) {
  if (value->type != holder->type) return false;
  if (is_list(value) || !value->count) return value->count == holder->count;
  for (size_t i = 0; i < value->count; i++) {
    if (!map_entry(holder, tree_entry(value, i)->key->string)) return false;
  }
  return true;
}

static void visit_printed(Search *search, const Part *part, size_t indent) {
  (void)indent;
  if (!part->is_skip && is_collection(part->value) && was_printed_as(part->value, search->holder))
    add_removals(search, part->value);
}

Buffer trace_removals(Heap *heap, const Node *holder) {
  Search search = {heap, holder, .visit = visit_printed, .gaps = buffer_new(heap)};
  add_removals(&search, holder);
  search_output(&search);
  return search.gaps;
}

/* Skips */

/* The bytes before `offset` in its line. */
static size_t column_at(Text text, size_t offset) {
  size_t start = offset;
  while (start > 0 && text.bytes[start - 1] != '\n')
    start--;
  return offset - start;
}

/* Whether the key at `column` would be one of the holder's own, or of its items'. */
static bool lines_up(const Node *holder, size_t column) {
  if (!is_collection(holder) || holder->style != STYLE_BLOCK) return true;
  Origin origin = place_in_output(holder->origin);
  Text text = origin.source->text;
  size_t dash = is_list(holder) ? text_span(text_from(text, origin.start), " -") : 0;
  return column == column_at(text, origin.start) + dash;
}

/* The next `opening` in a block, from `at` on, that only indentation and dashes come before. */
static size_t find_line(Origin block, Text opening, size_t at) {
  Text text = text_slice(block.source->text, 0, block.end);
  for (; (at = text_find(text, opening, at)) != TEXT_NOT_FOUND; at++) {
    size_t column = column_at(text, at);
    if (text_span(text_from(text, at - column), " -") == column) break;
  }
  return at;
}

static void add_skip(Search *search, const Part *part, const Node *key, Text rest) {
  Gap gap = {key, trace_site(search->heap, part->maker, tree_value(part->value, 0)), rest};
  buffer_push(&search->gaps, &gap, sizeof gap);
}

static void visit_skipped(Search *search, const Part *part, size_t indent) {
  if (!part->is_skip) return;
  Origin block = part->value->origin;
  for (size_t at = block.start; (at = find_line(block, search->opening, at)) != TEXT_NOT_FOUND;
       at++) {
    if (!lines_up(search->holder, indent + column_at(block.source->text, at))) continue;
    add_skip(search, part, NULL, TEXT(""));
    return;
  }
}

Buffer trace_skips(Heap *heap, const Node *holder, Text opening) {
  Search search = {heap, holder, opening, visit_skipped, .gaps = buffer_new(heap)};
  search_output(&search);
  return search.gaps;
}

static void visit_skipped_lines(Search *search, const Part *part, size_t indent) {
  (void)indent;
  if (!part->is_skip) return;
  Origin block = part->value->origin;
  Text text = block.source->text;
  for (size_t at = block.start; (at = find_line(block, search->opening, at)) != TEXT_NOT_FOUND;
       at++) {
    size_t end = at + strcspn(text.bytes + at, "\r\n");
    add_skip(search, part, string_new(search->heap, NO_ORIGIN, text_slice(text, 0, end)),
             end < block.end ? text_slice(text, end, block.end) : TEXT(""));
  }
}

Buffer trace_skipped_lines(Heap *heap, const Node *output, Text opening) {
  Search search = {heap, NULL, opening, visit_skipped_lines, .gaps = buffer_new(heap)};
  search_span(&search, output, 0, output->string.length, 0, 1);
  return search.gaps;
}
