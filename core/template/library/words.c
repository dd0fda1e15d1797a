/* The case of letters, and strings as runs of words. */
#include "core/template/library/library.h"
#include "core/unicode.h"
#include "core/utf8.h"

/* Case */

typedef enum Casing { UPPER, LOWER, TITLE, UNTITLE, SWAP } Casing;

static bool ends_word(uint32_t character) {
  if (character >= 0x80) return unicode_is_space(character);
  return !is_letter((char)character) && !is_digit((char)character) && character != '_';
}

static uint32_t recased(Casing casing, uint32_t character, uint32_t previous) {
  switch (casing) {
  case UPPER:
    return unicode_to_upper(character);
  case LOWER:
    return unicode_to_lower(character);
  case TITLE:
    return ends_word(previous) ? unicode_to_title(character) : character;
  case UNTITLE:
    return unicode_is_space(previous) ? unicode_to_lower(character) : character;
  case SWAP:
    break;
  }
  if (!unicode_is_lower(character)) return unicode_to_lower(character);
  return unicode_is_space(previous) ? unicode_to_title(character) : unicode_to_upper(character);
}

static Node *function_recase(Call *call) {
  Text text = text_at(call, 0);
  uint32_t previous = ' ';
  for (size_t at = 0; at < text.length;) {
    uint32_t character = utf8_next(text, &at);
    buffer_add_character(call->out, recased((Casing)call->variant, character, previous));
    previous = character;
  }
  return result_written(call);
}

/* Identifiers */

typedef enum Class { NONE, CONNECTOR, PUNCTUATION, CAPITAL, SMALL, NUMBER, OTHER } Class;

typedef struct Word {
  Class class;
  Text text;
} Word;

static bool is_ideograph(uint32_t character) {
  return (character >= 0x4E00 && character <= 0x9FCC) ||
         (character >= 0x3400 && character <= 0x4D85) ||
         (character >= 0x20000 && character <= 0x2B81D);
}

static Class class_of(uint32_t character) {
  if (character == '-' || character == '_' || unicode_is_space(character)) return CONNECTOR;
  if (unicode_is_punctuation(character)) return PUNCTUATION;
  if (unicode_is_upper(character)) return CAPITAL;
  if (unicode_is_letter(character) && !is_ideograph(character)) return SMALL;
  return unicode_is_number(character) ? NUMBER : OTHER;
}

static Class class_at(Text text, size_t at) {
  return at < text.length ? class_of(utf8_next(text, &at)) : NONE;
}

/* A run of one class; but a capital leads the small letters after it, as in HTTP|Server. */
static Word first_word(Text text) {
  Word word = {class_at(text, 0), text};
  Class rest = word.class;
  size_t end = 0;
  if (text.length) utf8_next(text, &end);
  if (word.class == CAPITAL && class_at(text, end) == SMALL) rest = SMALL;
  while (end < text.length) {
    size_t next = end;
    uint32_t character = utf8_next(text, &next);
    bool continues =
        rest == PUNCTUATION ? unicode_is_punctuation(character) : class_of(character) == rest;
    if (!continues || (rest == CAPITAL && class_at(text, next) == SMALL)) break;
    end = next;
  }
  word.text.length = end;
  return word;
}

static bool is_joinable(Class class) {
  return class >= CAPITAL;
}

/* The variant is the connector. A number stays with the word before it, as in http2, unless small
 * letters follow it, as in http_2xx. */
static Node *function_connect_words(Call *call) {
  Class previous = NONE;
  bool is_after_number = false;
  for (Text rest = text_at(call, 0); rest.length;) {
    Word word = first_word(rest);
    rest = text_from(rest, word.text.length);
    bool is_attached = is_after_number ? word.class == SMALL || word.class == NUMBER
                                       : word.class == NUMBER && class_at(rest, 0) != SMALL;
    if (is_joinable(previous) && is_joinable(word.class) && !is_attached)
      buffer_add_byte(call->out, (char)call->variant);
    for (size_t at = 0; at < word.text.length;) {
      uint32_t character = unicode_to_lower(utf8_next(word.text, &at));
      buffer_add_character(call->out,
                           word.class == CONNECTOR ? (uint32_t)call->variant : character);
    }
    is_after_number = word.class == NUMBER || (is_after_number && word.class == SMALL);
    previous = word.class;
  }
  return result_written(call);
}

/* Drops the one connector before each word but the first, and lowers a word's opening capitals. */
static Node *function_camelcase(Call *call) {
  Text text = text_at(call, 0);
  bool has_word = false;
  bool starts_word = true;
  bool is_in_capitals = false;
  for (size_t at = 0; at < text.length;) {
    uint32_t character = utf8_next(text, &at);
    Class class = class_of(character);
    if (class == CONNECTOR) {
      starts_word = true;
      if (has_word && class_at(text, at) > CONNECTOR) continue;
    } else {
      is_in_capitals = class == CAPITAL && (starts_word || is_in_capitals);
      if (is_in_capitals && !starts_word) character = unicode_to_lower(character);
      if (starts_word) character = unicode_to_upper(character);
      has_word = true;
      starts_word = false;
    }
    buffer_add_character(call->out, character);
    // Sprig repeats the last connector of a string that has nothing else.
    if (!has_word && at == text.length) buffer_add_character(call->out, character);
  }
  return result_written(call);
}

/* Prose */

/* Sprig's nospace and initials take each byte for a character of Latin-1. */
static uint32_t next_unit(const Call *call, Text text, size_t *at) {
  if (call->run->dialect == DIALECT_DEFAULT) return utf8_next(text, at);
  return (unsigned char)text.bytes[(*at)++];
}

static Node *function_nospace(Call *call) {
  Text text = text_at(call, 0);
  bool has_space = false;
  for (size_t at = 0; at < text.length;) {
    uint32_t character = next_unit(call, text, &at);
    has_space = has_space || unicode_is_space(character);
    if (!unicode_is_space(character)) buffer_add_character(call->out, character);
  }
  Node *result = result_written(call);
  return has_space ? result : call->arguments[0];
}

static Node *function_initials(Call *call) {
  Text text = text_at(call, 0);
  bool starts_word = true;
  for (size_t at = 0; at < text.length;) {
    uint32_t character = next_unit(call, text, &at);
    if (starts_word && !unicode_is_space(character)) buffer_add_character(call->out, character);
    starts_word = unicode_is_space(character);
  }
  return result_written(call);
}

/* With three arguments, the first is a position that should stay in view. */
static Node *function_abbrev(Call *call) {
  const int64_t dots = 3;
  int64_t offset = call->count == 3 ? integer_at(call, 0) : 0;
  int64_t width = integer_at(call, call->count - 2);
  Node *string = call->arguments[call->count - 1];
  Text text = string->string;
  int64_t length = (int64_t)text.length;
  if (width <= (offset > 0 ? 2 * dots : dots) || length <= width) return string;

  if (offset > length - (width - dots)) offset = length - (width - dots);
  if (offset > dots + 1) {
    buffer_add_string(call->out, "...");
    text = text_from(text, (size_t)offset);
    width -= dots;
  }
  bool fits = (int64_t)text.length <= width;
  buffer_add(call->out, fits ? text : text_slice(text, 0, (size_t)(width - dots)));
  if (!fits) buffer_add_string(call->out, "...");
  return result_written(call);
}

/* Where a line of at most `width` bytes ends: at a space if possible. `text` is longer. */
static size_t find_line_end(Text text, size_t width, bool breaks_words) {
  for (size_t at = width; at > 0; at--) {
    if (text.bytes[at] == ' ') return at;
  }
  return breaks_words ? width : text_find(text, TEXT(" "), width);
}

static Node *function_wrap(Call *call) {
  bool is_custom = call->count == 3;
  size_t width = integer_at(call, 0) < 1 ? 1 : (size_t)integer_at(call, 0);
  Text line_break = is_custom && text_at(call, 1).length ? text_at(call, 1) : TEXT("\n");
  Text rest = text_at(call, call->count - 1);
  while (rest.length > width) {
    size_t end = rest.bytes[0] == ' ' ? 0 : find_line_end(rest, width, is_custom);
    if (end == TEXT_NOT_FOUND) break;
    buffer_add(call->out, text_slice(rest, 0, end));
    if (end) buffer_add(call->out, line_break);
    check_text_size(call->out, 0);
    rest = text_from(rest, end + (rest.bytes[end] == ' '));
  }
  buffer_add(call->out, rest);
  return result_written(call);
}

const Function WORD_FUNCTIONS[] = {
    {"upper", "s", function_recase, UPPER},
    {"lower", "s", function_recase, LOWER},
    {"title", "s", function_recase, TITLE},
    {"untitle", "s", function_recase, UNTITLE},
    {"swapcase", "s", function_recase, SWAP},
    {"snakecase", "s", function_connect_words, '_'},
    {"kebabcase", "s", function_connect_words, '-'},
    {"camelcase", "s", function_camelcase, 0},
    {"nospace", "s", function_nospace, 0},
    {"initials", "s", function_initials, 0},
    {"abbrev", "is", function_abbrev, 0},
    {"abbrevboth", "iis", function_abbrev, 0},
    {"wrap", "is", function_wrap, 0},
    {"wrapWith", "iss", function_wrap, 0},
    {0},
};
