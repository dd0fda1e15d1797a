#include "core/scan.h"

#include "core/utf8.h"

size_t skip_blanks_backward(Text text, size_t at) {
  while (at > 0 && is_blank(text.bytes[at - 1]))
    at--;
  return at;
}

bool follows_wide_break(Text text, size_t at) {
  Text before = text_slice(text, 0, at);
  if (text_ends_with(before, TEXT(UTF8_BOM))) return at == 3 || text.bytes[at - 4] == '\n';
  return text_ends_with(before, TEXT("\xC2\x85")) || text_ends_with(before, TEXT("\xE2\x80\xA8")) ||
         text_ends_with(before, TEXT("\xE2\x80\xA9"));
}

size_t line_start(Text text, size_t at) {
  while (!is_line_start(text, at))
    at--;
  return at;
}

size_t line_end(Text text, size_t at) {
  while (!is_line_end(text, at))
    at += 1 + strcspn(text.bytes + at + 1, "\n\r\xC2\xE2");
  return at;
}

size_t skip_byte_order_mark(Text text, size_t at) {
  return text_starts_with(text_from(text, at), TEXT(UTF8_BOM)) ? at + 3 : at;
}

size_t skip_any_trivia(Text text, size_t at) {
  for (;;) {
    at = skip_blanks(text, at);
    if (text.bytes[at] == '#') at = line_end(text, at);
    size_t length = break_length(text, at);
    if (!length) return at;
    at += length;
  }
}

int32_t flow_column(Text text, size_t at, int32_t inherited) {
  size_t line = skip_blanks_backward(text, at);
  return is_line_start(text, line) ? (int32_t)(at - line) : inherited;
}

Text anchor_name(Text text, size_t at) {
  size_t end = at + 1;
  while (is_letter(text.bytes[end]) || is_digit(text.bytes[end]) ||
         is_one_of(text.bytes[end], "_-"))
    end++;
  return text_slice(text, at + 1, end);
}

Text tag_text(Text text, size_t at, bool in_flow) {
  bool verbatim = text.bytes[at + 1] == '<';
  size_t end = at;
  while (!is_line_end(text, end) && !is_blank(text.bytes[end])) {
    if (in_flow && !verbatim && text.bytes[end] == ',') break;
    if (text.bytes[end++] == '>') break;
  }
  return text_slice(text, at, end);
}

static int first_content_indent(Text text, size_t line, size_t end) {
  for (; line < end; line = next_line(text, line)) {
    size_t content = skip_spaces(text, line);
    if (!is_line_end(text, content)) return (int)(content - line);
  }
  return 0;
}

BlockScalar block_scalar_at(Text text, size_t start, size_t end, int parent_column) {
  BlockScalar block = {0};
  size_t at = start + 1;
  for (; is_one_of(text.bytes[at], "+-123456789"); at++) {
    if (text.bytes[at] == '+') block.keeps = true;
    if (!is_digit(text.bytes[at])) continue;
    block.has_digit = true;
    block.indent = parent_column + (text.bytes[at] - '0');
  }
  block.indicators_end = at;
  block.body = next_line(text, at);
  if (!block.has_digit) block.indent = first_content_indent(text, block.body, end);
  return block;
}
