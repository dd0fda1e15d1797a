#include "core/json/json.h"
#include "core/number.h"
#include "core/utf8.h"

enum { LONGEST_EXCERPT = 80 };

static void write_value(Buffer *out, const Node *value, const JsonStyle *style, int depth);

static bool is_ordinary(unsigned char byte, const JsonStyle *style) {
  if (byte < 0x20 || byte >= 0x80 || byte == '"' || byte == '\\') return false;
  return !style->escape_html || (byte != '<' && byte != '>' && byte != '&');
}

static void write_character(Buffer *out, uint32_t character, const JsonStyle *style) {
  static const char escaped[] = "\"\\\b\f\n\r\t";
  bool is_separator = character == 0x2028 || character == 0x2029;
  if (character < 0x80 && is_one_of((char)character, escaped)) {
    buffer_add_byte(out, '\\');
    buffer_add_byte(out, "\"\\bfnrt"[strchr(escaped, (char)character) - escaped]);
  } else if (character < 0x80 || (is_separator && style->escape_as_go)) {
    buffer_format(out, "\\u%04x", character);
  } else {
    buffer_add_character(out, character);
  }
}

static void write_string(Buffer *out, const Node *string, const JsonStyle *style) {
  Text text = string->string;
  bool is_valid = true;
  buffer_add_byte(out, '"');
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    while (at < text.length && is_ordinary((unsigned char)text.bytes[at], style))
      at++;
    buffer_add(out, text_slice(text, start, at));
    if (at == text.length) break;
    start = at;
    uint32_t character = utf8_next(text, &at);
    bool is_mended = character == UTF8_REPLACEMENT && at == start + 1;
    is_valid = is_valid && !is_mended;
    if (is_mended && style->escape_as_go) {
      buffer_add_string(out, "\\ufffd");
    } else {
      write_character(out, character, style);
    }
  }
  buffer_add_byte(out, '"');
  if (!is_valid && !style->quiet)
    warn_at(out->heap, string->origin,
            "bytes that are not UTF-8 were written as U+FFFD; encode binary data as base64");
}

static void write_line_break(Buffer *out, const JsonStyle *style, int depth) {
  if (!style->indent.length) return;
  buffer_add(out, style->margin.length ? style->margin : TEXT("\n"));
  for (int i = 0; i < depth; i++)
    buffer_add(out, style->indent);
}

static void write_collection(Buffer *out, const Node *node, const JsonStyle *style, int depth) {
  check_depth(out->heap, node->origin, depth + 1);
  bool sorts = style->sort_keys && is_map(node) && node->count > 1;
  const Entry *entries = sorts ? map_sorted_entries(out->heap, node) : tree_entry(node, 0);
  bool is_indented = style->indent.length > 0;
  buffer_add_byte(out, is_map(node) ? '{' : '[');
  for (size_t i = 0; i < node->count; i++) {
    if (i > 0) buffer_add(out, style->spaced && !is_indented ? TEXT(", ") : TEXT(","));
    write_line_break(out, style, depth + 1);
    if (entries[i].key) {
      write_string(out, entries[i].key, style);
      buffer_add(out, style->spaced || is_indented ? TEXT(": ") : TEXT(":"));
    }
    write_value(out, entries[i].value, style, depth + 1);
  }
  if (node->count) write_line_break(out, style, depth);
  buffer_add_byte(out, is_map(node) ? '}' : ']');
}

static void write_value(Buffer *out, const Node *value, const JsonStyle *style, int depth) {
  if (is_collection(value)) {
    write_collection(out, value, style, depth);
  } else if (is_string(value)) {
    write_string(out, value, style);
  } else if (is_number(value)) {
    number_write(out, value);
  } else {
    buffer_add_string(out, is_absent(value) ? "null" : value->boolean ? "true" : "false");
  }
}

void json_write(Buffer *out, const Node *value, JsonStyle style) {
  write_value(out, value, &style, 0);
}

const char *json_excerpt(Heap *heap, const Node *value) {
  Buffer out = buffer_new(heap);
  json_write(&out, value, (JsonStyle){.spaced = true, .quiet = true});
  if (out.length <= LONGEST_EXCERPT) return buffer_text(&out).bytes;
  // Part of a string could be part of a secret, which redaction would not recognise.
  return is_string(value) ? "a long string" : is_map(value) ? "{...}" : "[...]";
}
