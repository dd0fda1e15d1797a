#include "core/unicode.h"

#include <utf8proc.h>

#include "core/utf8.h"

enum { NEXT_LINE = 0x85, SHARP_S = 0xDF };

static bool is_in(uint32_t character, utf8proc_category_t first, utf8proc_category_t last) {
  utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
  return category >= first && category <= last;
}

bool unicode_is_letter(uint32_t character) {
  if (character < 0x80) return is_letter((char)character);
  return is_in(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

bool unicode_is_upper(uint32_t character) {
  return is_in(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LU);
}

bool unicode_is_lower(uint32_t character) {
  return is_in(character, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LL);
}

bool unicode_is_digit(uint32_t character) {
  if (character < 0x80) return is_digit((char)character);
  return is_in(character, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_ND);
}

bool unicode_is_number(uint32_t character) {
  return is_in(character, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

bool unicode_is_punctuation(uint32_t character) {
  return is_in(character, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

bool unicode_is_space(uint32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return character == NEXT_LINE || is_in(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool unicode_is_printable(uint32_t character) {
  if (character < 0x80) return character >= ' ' && character <= '~';
  return is_in(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_SO);
}

/* utf8proc gives ß a capital, which Unicode's simple mappings do not. */
uint32_t unicode_to_upper(uint32_t character) {
  return character == SHARP_S ? character : (uint32_t)utf8proc_toupper((utf8proc_int32_t)character);
}

uint32_t unicode_to_title(uint32_t character) {
  return character == SHARP_S ? character : (uint32_t)utf8proc_totitle((utf8proc_int32_t)character);
}

uint32_t unicode_to_lower(uint32_t character) {
  return (uint32_t)utf8proc_tolower((utf8proc_int32_t)character);
}

/* Where the last character starts. A stray continuation byte is a character of its own. */
static size_t last_character(Text text) {
  size_t start = text.length - 1;
  while (start > 0 && text.length - start < UTF8_LONGEST && utf8_is_continuation(text.bytes[start]))
    start--;
  size_t end = start;
  utf8_next(text, &end);
  return end == text.length ? start : text.length - 1;
}

Text unicode_trim(Text text, bool (*is_cut)(uint32_t character, Text set), Text set) {
  for (size_t at = 0; text.length && is_cut(utf8_next(text, &at), set); at = 0)
    text = text_from(text, at);
  while (text.length) {
    size_t start = last_character(text);
    size_t at = start;
    if (!is_cut(utf8_next(text, &at), set)) break;
    text.length = start;
  }
  return text;
}

static bool is_space(uint32_t character, Text set) {
  (void)set;
  return unicode_is_space(character);
}

Text unicode_trim_space(Text text) {
  return unicode_trim(text, is_space, TEXT(""));
}
