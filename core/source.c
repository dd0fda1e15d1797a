#include "core/source.h"

#include "core/buffer.h"
#include "core/heap.h"
#include "core/limits.h"
#include "core/source_map.h"
#include "core/utf8.h"

static void trace_source(Heap *heap, const void *object) {
  const Source *source = object;
  heap_mark(heap, source->name);
  heap_mark(heap, source->text.bytes);
  heap_mark(heap, source->host.source);
  heap_mark(heap, source->string);
  heap_mark(heap, source->history);
  heap_mark(heap, source->plain);
  heap_mark(heap, source->line_starts);
}

static const ObjectType SOURCE_TYPE = {.trace = trace_source};

Source *source_new_without_text(Heap *heap, Text name) {
  Source *source = heap_new(heap, &SOURCE_TYPE, sizeof *source);
  source->name = text_copy(heap, name).bytes;
  return source;
}

Source *source_new(Heap *heap, Text name, Text text) {
  if (text.length > LIMIT_INPUT_SIZE)
    fail_at(heap, NO_ORIGIN, "%.*s is larger than the limit of %d MiB; split it", TEXT_ARGS(name),
            LIMIT_INPUT_SIZE >> 20);
  Source *source = source_new_without_text(heap, name);
  source->text = text_copy(heap, text);
  return source;
}

void source_set_host(Source *source, Origin host) {
  source->host = host;
  if (host.source && host.source->text.bytes)
    source->host_has_same_lines = text_starts_with(origin_text(host), TEXT("|"));
}

const Source *source_with_history(Heap *heap, const Source *source, const Event *history) {
  Source *twin = heap_new(heap, &SOURCE_TYPE, sizeof *twin);
  if (source) *twin = *source;
  twin->history = history;
  twin->plain = source_plain(source);
  return twin;
}

static void index_lines(Heap *heap, Source *source) {
  const char *bytes = source->text.bytes;
  Buffer starts = buffer_new(heap);
  uint32_t start = text_starts_with(source->text, TEXT(UTF8_BOM)) ? 3 : 0;
  buffer_push(&starts, &start, sizeof start);
  for (uint32_t at = 0; at < source->text.length; at++) {
    if (bytes[at] != '\n' && (bytes[at] != '\r' || bytes[at + 1] == '\n')) continue;
    start = at + 1;
    buffer_push(&starts, &start, sizeof start);
  }
  source->line_starts = buffer_items(&starts);
  source->line_count = (uint32_t)(starts.length / sizeof start);
}

/* The line that holds `offset`, from 0. */
static uint32_t find_line(Heap *heap, const Source *source, uint32_t offset) {
  // The index is a cache: building it changes nothing that a caller can see.
  if (!source->line_starts) index_lines(heap, (Source *)source);
  uint32_t low = 0;
  uint32_t high = source->line_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    if (source->line_starts[middle] <= offset) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

Origin origin_in_block(Origin origin) {
  Origin host = origin.source->host;
  Text block = origin_text(host);
  Text value = origin.source->text;
  size_t block_line = text_find(block, TEXT("\n"), 0) + 1;
  size_t value_line = 0;
  for (;;) {
    size_t value_end = value_line + strcspn(value.bytes + value_line, "\n");
    size_t block_end = text_find(block, TEXT("\n"), block_line);
    if (block_end == TEXT_NOT_FOUND) block_end = block.length;
    if (value_end >= origin.start || block_end == block.length) {
      // The two lines differ only in their indentation, so they are aligned at their ends.
      if (value_end < origin.start || value_end - value_line > block_end - block_line) return host;
      size_t start = host.start + block_end - (value_end - origin.start);
      size_t end = origin.end > value_end ? host.end : start + origin.end - origin.start;
      return origin_at(source_plain(host.source), start, end);
    }
    value_line = value_end + 1;
    block_line = block_end + 1;
  }
}

static Position position_in_host(Heap *heap, Origin origin, uint32_t line) {
  const Source *source = origin.source;
  if (!source->host_has_same_lines) return origin_position(heap, source->host);
  // A block that is in no file, as when a template wrote it, has its lines from many places.
  bool is_in_file = source_is_file(source->host.source);
  Position position = origin_position(heap, is_in_file ? source->host : origin_in_block(origin));
  return (Position){position.file, is_in_file ? position.line + 1 + line : position.line, 0};
}

/* Counts from the last answer if that is nearer, since one line of JSON can be megabytes long. */
static uint32_t find_column(Source *source, uint32_t line_start, uint32_t offset) {
  if (offset <= line_start) return 1;
  uint32_t from = source->last.offset;
  uint32_t column = source->last.column;
  if (source->last.line_start != line_start || !column ||
      (from > offset && from - offset > offset - line_start)) {
    from = line_start;
    column = 1;
  }
  if (from <= offset) column += (uint32_t)utf8_count(text_slice(source->text, from, offset));
  if (from > offset) column -= (uint32_t)utf8_count(text_slice(source->text, offset, from));
  source->last.line_start = line_start;
  source->last.offset = offset;
  return source->last.column = column;
}

Position origin_position(Heap *heap, Origin origin) {
  origin = origin_of_text(origin);
  const Source *source = source_plain(origin.source);
  if (!source) return (Position){0};
  if (!source->text.bytes) return (Position){source->name, origin.start, 0};

  uint32_t line = find_line(heap, source, origin.start);
  if (source->host.source) return position_in_host(heap, origin, line);
  return (Position){source->name, line + 1,
                    find_column((Source *)source, source->line_starts[line], origin.start)};
}

const char *origin_describe(Heap *heap, Origin origin) {
  Position position = origin_position(heap, origin);
  if (!position.file) return "";
  if (!position.line) return position.file;
  return text_format(heap, "%s:%u", position.file, position.line).bytes;
}

Text origin_line(Heap *heap, Origin origin) {
  const Source *source = source_plain(origin.source);
  if (!source || !source->text.bytes) return TEXT("");
  uint32_t line = find_line(heap, source, origin.start);
  size_t start = source->line_starts[line];
  size_t end = line + 1 < source->line_count ? source->line_starts[line + 1] : source->text.length;
  while (end > start && is_one_of(source->text.bytes[end - 1], "\r\n"))
    end--;
  return text_slice(source->text, start, end);
}
