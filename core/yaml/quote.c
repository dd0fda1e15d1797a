#include "core/yaml/quote.h"

#include "core/utf8.h"

/* What YAML can hold unescaped, less the line breaks that a reader would fold or change. */
static bool is_printable(uint32_t character) {
  if (character < 0xA0) return character == '\t' || (character >= ' ' && character < 0x7F);
  return character != 0x2028 && character != 0x2029 && character != 0xFEFF && character != 0xFFFE &&
         character != 0xFFFF;
}

Content examine_content(Text text) {
  Content content = {0};
  for (size_t at = 0; at < text.length;) {
    uint32_t character = (unsigned char)text.bytes[at];
    size_t length = character < 0x80 ? 1 : utf8_decode(text, at, &character);
    if (length == 0) return (Content){.binary = true, .escaped = true};
    if (character == '\n') {
      content.multiline = true;
    } else if (!is_printable(character)) {
      content.escaped = true;
    }
    at += length;
  }
  return content;
}

static bool starts_plain(Text text, bool in_flow) {
  char first = text.bytes[0];
  if (is_letter(first) || is_digit(first)) return true;
  if (is_one_of(first, " ,[]{}#&*!|>'\"%@`") || (in_flow && first == ':')) return false;
  if (text_starts_with(text, TEXT(UTF8_BOM))) return false;
  if (text_starts_with(text, TEXT("---")) || text_starts_with(text, TEXT("..."))) return false;
  return !is_one_of(first, "-?:") || (text.length > 1 && text.bytes[1] != ' ');
}

bool fits_plain(Text text, bool in_flow) {
  if (text.length == 0 || !starts_plain(text, in_flow)) return false;
  char last = text.bytes[text.length - 1];
  if (last == ' ' || last == ':') return false;
  for (size_t i = 0; i < text.length; i++) {
    char byte = text.bytes[i];
    if (byte == '\t' || (in_flow && is_one_of(byte, ",?[]{}"))) return false;
    if (byte == ' ' && (text.bytes[i - 1] == ':' || text.bytes[i + 1] == '#')) return false;
  }
  return true;
}

void write_single_quoted(Buffer *out, Text text) {
  buffer_add_byte(out, '\'');
  for (size_t i = 0; i < text.length; i++)
    buffer_repeat(out, text.bytes[i], text.bytes[i] == '\'' ? 2 : 1);
  buffer_add_byte(out, '\'');
}

void write_double_quoted(Buffer *out, Text text) {
  static const char escaped[] = "\"\\\n\r\t";
  buffer_add_byte(out, '"');
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    uint32_t character = utf8_next(text, &at);
    if (is_one_of(text.bytes[start], escaped)) {
      buffer_add_byte(out, '\\');
      buffer_add_byte(out, "\"\\nrt"[strchr(escaped, text.bytes[start]) - escaped]);
    } else if (is_printable(character)) {
      buffer_add(out, text_slice(text, start, at));
    } else {
      buffer_format(out, "\\u%04X", character);
    }
  }
  buffer_add_byte(out, '"');
}
