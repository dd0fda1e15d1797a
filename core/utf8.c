#include "core/utf8.h"

static bool is_character(uint32_t value) {
  return value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
}

size_t utf8_decode(Text text, size_t at, uint32_t *character) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t value = (unsigned char)text.bytes[at];
  *character = value;
  if (value < 0x80) return 1;

  size_t length = value >= 0xF0 ? 4 : value >= 0xE0 ? 3 : 2;
  if (value < 0xC0 || value > 0xF4 || length > text.length - at) return 0;
  value &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if (!utf8_is_continuation(text.bytes[at + i])) return 0;
    value = value << 6 | ((unsigned char)text.bytes[at + i] & 0x3FU);
  }
  *character = value;
  return value >= smallest[length] && is_character(value) ? length : 0;
}

uint32_t utf8_next(Text text, size_t *at) {
  uint32_t character;
  size_t length = utf8_decode(text, *at, &character);
  *at += length ? length : 1;
  return length ? character : UTF8_REPLACEMENT;
}

size_t utf8_encode(uint32_t character, char bytes[UTF8_LONGEST]) {
  static const unsigned lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
  if (!is_character(character)) character = UTF8_REPLACEMENT;
  size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--) {
    bytes[i] = (char)(0x80 | (character & 0x3F));
    character >>= 6;
  }
  bytes[0] = (char)(lead[length] | character);
  return length;
}

size_t utf8_ascii_length(Text text) {
  size_t at = 0;
  for (uint64_t word; at + sizeof word <= text.length; at += sizeof word) {
    memcpy(&word, text.bytes + at, sizeof word);
    if (word & 0x8080808080808080U) break;
  }
  while (at < text.length && (unsigned char)text.bytes[at] < 0x80)
    at++;
  return at;
}

size_t utf8_valid_length(Text text) {
  for (size_t at = 0;;) {
    at += utf8_ascii_length(text_from(text, at));
    uint32_t character;
    size_t length = at < text.length ? utf8_decode(text, at, &character) : 0;
    if (!length) return at;
    at += length;
  }
}

size_t utf8_count(Text text) {
  size_t count = 0;
  for (size_t at = 0; at < text.length; count++)
    utf8_next(text, &at);
  return count;
}
