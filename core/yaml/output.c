#include "core/utf8.h"
#include "core/yaml/writer.h"

static bool is_at_line_start(const Writer *writer) {
  return is_line_start((Text){writer->out.bytes, writer->out.length}, writer->out.length);
}

/* Adding a line break would add to the scalar's value, so its header must now strip it. */
static void strip_unfinished_block(Writer *writer) {
  size_t at = writer->block.unfinished;
  writer->block.unfinished = 0;
  writer->block.keeps = false;
  at += is_digit(writer->out.bytes[at]);
  if (!is_one_of(writer->out.bytes[at], "+-")) {
    buffer_extend(&writer->out, 1);
    memmove(writer->out.bytes + at + 1, writer->out.bytes + at, writer->out.length - 1 - at);
  }
  writer->out.bytes[at] = '-';
}

void finish_line(Writer *writer) {
  if (is_at_line_start(writer)) return;
  Text text = buffer_text(&writer->out);
  size_t content_end = skip_blanks_backward(text, text.length);
  if (writer->block.unfinished) {
    strip_unfinished_block(writer);
  } else if (is_line_start(text, content_end)) {
    writer->out.length = content_end;
    return;
  }
  write_newline(writer);
}

void start_line(Writer *writer, int32_t indent) {
  if (!writer->compact) {
    finish_line(writer);
    write_spaces(writer, indent);
  }
  writer->compact = false;
  writer->block.open = false;
}

/* Writes the line break at `at` as the output has them, and returns what follows it. */
static size_t convert_break(Writer *writer, Text text, size_t at) {
  size_t length = break_length(text, at);
  // Inside a scalar, U+2028 and U+2029 are content; every other break reads as a line feed.
  write_text(writer,
             length == 1 || length == 2 ? writer->newline : text_slice(text, at, at + length));
  return at + length;
}

/* Copies the break that ends a line outside any scalar, if there is one. */
static void copy_break(Writer *writer, const Source *source, size_t at) {
  if (source == writer->home) {
    write_text(writer, text_slice(source->text, at, at + break_length(source->text, at)));
  } else {
    convert_break(writer, source->text, at);
  }
}

static bool starts_with_marker(Text text) {
  return text_starts_with(text, TEXT("---")) || text_starts_with(text, TEXT("..."));
}

/* Whether the text at `at` could mean something else at the very start of a line. */
static bool could_be_marker(Text text, size_t at) {
  Text rest = text_from(text, at);
  return starts_with_marker(rest) || text_starts_with(rest, TEXT("%")) ||
         text_starts_with(rest, TEXT(UTF8_BOM));
}

bool would_become_marker(const Writer *writer, Text text, size_t at) {
  return is_at_line_start(writer) && could_be_marker(text, at) && !is_line_start(text, at);
}

void indent_marker_before(Writer *writer, size_t end) {
  enum { MARKER = 3 };
  Text text = buffer_text(&writer->out);
  if (end < MARKER || !is_line_start(text, end - MARKER) ||
      !starts_with_marker(text_from(text, end - MARKER)))
    return;
  if (!is_blank(text.bytes[end]) && !break_length(text, end)) return;
  buffer_extend(&writer->out, 1);
  char *marker = writer->out.bytes + end - MARKER;
  memmove(marker + 1, marker, text.length - (end - MARKER));
  *marker = ' ';
}

/* Writes spaces for the indentation from `line` to `content`. */
static void write_indentation(Writer *writer, Text text, size_t line, size_t content,
                              int32_t shift) {
  if (content == line && is_line_end(text, content)) return;
  int32_t indent = (int32_t)(content - line) + shift;
  write_spaces(writer, indent < 1 && content > line && could_be_marker(text, content) ? 1 : indent);
}

/* In JSON, the breaks that are not ASCII are ordinary characters of a string. */
static bool is_break(const Source *source, size_t at) {
  return break_length(source->text, at) &&
         (!source->json || is_one_of(source->text.bytes[at], "\r\n"));
}

static size_t copy_to_line_end(Writer *writer, const Source *source, size_t start, size_t end) {
  size_t at = start;
  while (at < end && !is_break(source, at))
    at++;
  write_text(writer, text_slice(source->text, start, at));
  return at;
}

void move_inline(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift) {
  Text text = source->text;
  while ((start = copy_to_line_end(writer, source, start, end)) < end) {
    size_t line = convert_break(writer, text, start);
    start = writer->json ? skip_spaces(text, line) : skip_blanks(text, line);
    if (start > end) start = end;
    write_indentation(writer, text, line, start, shift);
  }
}

void copy_inline(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift) {
  if (is_in_place(writer, source, shift)) {
    write_text(writer, text_slice(source->text, start, end));
  } else {
    move_inline(writer, source, start, end, shift);
  }
}

void copy_block_lines(Writer *writer, const Source *source, size_t start, size_t end,
                      int32_t shift) {
  Text text = source->text;
  if (is_in_place(writer, source, shift)) {
    write_text(writer, text_slice(text, start, end));
    return;
  }
  while ((start = copy_to_line_end(writer, source, start, end)) < end) {
    size_t line = convert_break(writer, text, start);
    start = skip_spaces(text, line);
    if (start > end) start = end;
    if (line < end) write_indentation(writer, text, line, start, shift);
  }
}

/* Tabs may lead a line only after some values, so they become spaces. */
static void copy_trivia_line(Writer *writer, const Source *source, size_t line, int32_t shift) {
  Text text = source->text;
  size_t content = skip_blanks(text, line);
  size_t end = line_end(text, content);
  OpenBlock *block = &writer->block;
  if (!writer->compact) finish_line(writer);

  int32_t indent = (int32_t)(content - line);
  if (content < end) {
    indent += shift;
    start_line(writer, block->open && indent >= block->indent ? block->parent : indent);
    write_text(writer, text_slice(text, content, end));
  } else if (writer->compact || (block->open && block->keeps)) {
    return;
  } else if (!block->open) {
    write_spaces(writer, indent);
  }
  copy_break(writer, source, end);
}

void copy_trivia(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift) {
  if (start == end) return;
  if (resumes_at(writer, source->text, start) && shift == 0) {
    write_text(writer, text_slice(source->text, start, end));
    resume_at(writer, source->text, end);
    if (skip_trivia(source->text, start) < end ||
        memchr(source->text.bytes + start, '#', end - start))
      writer->block.open = false;
    return;
  }
  // A byte order mark is valid only where it stood, so it is left out.
  Text text = source->text;
  for (size_t line = start; (line = skip_byte_order_mark(text, line)) < end;
       line = next_line(text, line))
    copy_trivia_line(writer, source, line, shift);
}

void copy_line_rest(Writer *writer, const Source *source, size_t start, size_t end) {
  bool resumes = resumes_at(writer, source->text, start);
  // A comment may touch a quote or a bracket, but not a plain scalar.
  if (!resumes && source->text.bytes[start] == '#') write_spaces(writer, 1);
  size_t at = copy_to_line_end(writer, source, start, end);
  if (at < end) copy_break(writer, source, at);
  if (resumes) resume_at(writer, source->text, end);
}
