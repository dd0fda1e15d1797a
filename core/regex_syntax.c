#include "core/regex_syntax.h"

#include "core/number.h"
#include "core/utf8.h"

enum { MOST_REPEATS = 1000, LAST_CHARACTER = 0x10FFFF };

/* What a repetition operator would apply to. */
typedef enum Operand { OPERAND_NONE, OPERAND_ATOM, OPERAND_REPETITION } Operand;

typedef struct Translator {
  Heap *heap;
  Text rest;
  Buffer out;
  Operand operand;
  bool lacks_class_end; /* the rest has no ":]", and need not be searched again */
  Translation result;
} Translator;

static _Noreturn void refuse(const Translator *translator, const char *reason) {
  fail_at(translator->heap, NO_ORIGIN, "%s", reason);
}

static char peek(const Translator *translator, size_t ahead) {
  return ahead < translator->rest.length ? translator->rest.bytes[ahead] : (char)'\0';
}

static Text advance(Translator *translator, size_t count) {
  Text taken = text_slice(translator->rest, 0, count);
  translator->rest = text_from(translator->rest, count);
  return taken;
}

static bool take(Translator *translator, const char *prefix) {
  return text_take(&translator->rest, prefix);
}

/* Takes the text before `closer`, and `closer` itself. */
static Text take_until(Translator *translator, const char *closer, const char *reason) {
  size_t end = text_find(translator->rest, text_of(closer), 0);
  if (end == TEXT_NOT_FOUND) refuse(translator, reason);
  return text_slice(advance(translator, end + strlen(closer)), 0, end);
}

static uint32_t take_character(Translator *translator) {
  uint32_t character;
  size_t length = utf8_decode(translator->rest, 0, &character);
  if (!length) refuse(translator, "invalid UTF-8");
  advance(translator, length);
  return character;
}

static void write_literal(Translator *translator, uint32_t character) {
  if (character < 0x80 && (is_letter((char)character) || is_digit((char)character))) {
    buffer_add_byte(&translator->out, (char)character);
  } else {
    buffer_format(&translator->out, "\\x{%x}", character);
  }
}

/* Escapes */

static uint32_t character_code(const Translator *translator, Text digits, unsigned base) {
  int64_t code;
  if (text_span(digits, "+-") || !number_parse_integer(digits, base, &code) ||
      code > LAST_CHARACTER)
    refuse(translator, "invalid escape sequence");
  return (uint32_t)code;
}

/* The character that an escape stands for. The backslash has been taken. */
static uint32_t take_escaped(Translator *translator) {
  static const char controls[] = "afnrtv";
  if (!translator->rest.length) refuse(translator, "trailing backslash at end of expression");
  char first = peek(translator, 0);
  size_t octal = text_span(translator->rest, "01234567");
  if (octal > 1 || first == '0')
    return character_code(translator, advance(translator, octal < 3 ? octal : 3), 8);
  if (is_digit(first)) refuse(translator, "Go's syntax has no backreferences");
  if (take(translator, "x{"))
    return character_code(translator, take_until(translator, "}", "invalid escape sequence"), 16);
  if (translator->rest.length >= 3 && take(translator, "x"))
    return character_code(translator, advance(translator, 2), 16);

  uint32_t character = take_character(translator);
  if (is_one_of(first, controls))
    return (uint32_t) "\a\f\n\r\t\v"[strchr(controls, first) - controls];
  if (character >= 0x80 || is_letter(first)) refuse(translator, "invalid escape sequence");
  return character;
}

static void translate_unicode_class(Translator *translator) {
  buffer_add(&translator->out, advance(translator, 2));
  Text name = take(translator, "{") ? take_until(translator, "}", "invalid character class range")
                                    : advance(translator, translator->rest.length > 0);
  buffer_format(&translator->out, "{%.*s}", TEXT_ARGS(name));
}

static bool is_at_class_escape(const Translator *translator) {
  return peek(translator, 0) == '\\' && is_one_of(peek(translator, 1), "dDwWsSpP");
}

/* Writes \d and its like as they would stand between brackets. Go's \s has no vertical tab. */
static void translate_class_escape(Translator *translator) {
  if (take(translator, "\\s")) {
    buffer_add_string(&translator->out, "\\t\\n\\f\\r\\x20");
  } else if (take(translator, "\\S")) {
    buffer_add_string(&translator->out, "\\S\\x0b");
  } else if (is_one_of(peek(translator, 1), "pP")) {
    translate_unicode_class(translator);
  } else {
    buffer_add(&translator->out, advance(translator, 2));
  }
}

/* Classes */

static uint32_t take_member(Translator *translator) {
  if (!translator->rest.length) refuse(translator, "missing closing ]");
  return take(translator, "\\") ? take_escaped(translator) : take_character(translator);
}

/* Takes a class such as [:alpha:], if one comes next. PCRE2 knows the same names as Go. */
static bool take_named_class(Translator *translator) {
  if (translator->lacks_class_end || !text_starts_with(translator->rest, TEXT("[:"))) return false;
  size_t end = text_find(translator->rest, TEXT(":]"), 2);
  translator->lacks_class_end = end == TEXT_NOT_FOUND;
  if (translator->lacks_class_end) return false;
  Text name = text_slice(translator->rest, 2, end);
  text_take(&name, "^");
  if (!name.length || text_span(name, "abcdefghijklmnopqrstuvwxyz") < name.length)
    refuse(translator, "invalid character class range");
  buffer_add(&translator->out, advance(translator, end + 2));
  return true;
}

static void translate_class_item(Translator *translator) {
  if (take_named_class(translator)) return;
  if (is_at_class_escape(translator)) {
    translate_class_escape(translator);
    return;
  }
  write_literal(translator, take_member(translator));
  if (peek(translator, 1) == ']' || !take(translator, "-")) return;
  buffer_add_byte(&translator->out, '-');
  write_literal(translator, take_member(translator));
}

static void translate_class(Translator *translator) {
  buffer_add_string(&translator->out, take(translator, "^") ? "[^" : "[");
  do {
    translate_class_item(translator);
  } while (!take(translator, "]"));
  buffer_add_byte(&translator->out, ']');
}

/* Groups */

static void name_group(Translator *translator) {
  Text name = take_until(translator, ">", "invalid named capture");
  for (size_t i = 0; i < name.length || i == 0; i++) {
    char byte = name.bytes[i];
    if (!is_letter(byte) && !is_digit(byte) && byte != '_')
      refuse(translator, "invalid named capture");
  }
  Heap *heap = translator->heap;
  Node *number = integer_new(heap, NO_ORIGIN, translator->result.group_count + 1);
  if (!map_get(translator->result.names, name))
    map_set(heap, translator->result.names, name, number);
}

static void translate_flags(Translator *translator) {
  size_t length = text_span(translator->rest, "imsU-");
  if (!is_one_of(peek(translator, length), ":)") || (length && peek(translator, length - 1) == '-'))
    refuse(translator, "invalid or unsupported Perl syntax");
  buffer_add_string(&translator->out, "(?");
  buffer_add(&translator->out, advance(translator, length + 1));
}

static void translate_group(Translator *translator) {
  if (take(translator, "?=") || take(translator, "?!") || take(translator, "?<=") ||
      take(translator, "?<!"))
    refuse(translator, "Go's syntax has no lookahead or lookbehind");
  if (take(translator, "?P<") || take(translator, "?<")) {
    name_group(translator);
  } else if (take(translator, "?")) {
    translate_flags(translator);
    return;
  }
  translator->result.group_count++;
  buffer_add_byte(&translator->out, '(');
}

/* Repetition */

/* The length of the count at `at`. A count has no leading zero. */
static size_t count_length(const Translator *translator, size_t at, int64_t *most) {
  Text digits = text_from(translator->rest, at);
  digits.length = text_span(digits, DIGITS);
  if (!digits.length || (digits.length > 1 && digits.bytes[0] == '0')) return 0;
  int64_t count;
  if (!number_parse_integer(digits, 10, &count)) count = INT64_MAX;
  if (count > *most) *most = count;
  return digits.length;
}

/* The length of the repetition operator that comes next, or 0. Other braces are literal. */
static size_t repetition_length(const Translator *translator) {
  if (is_one_of(peek(translator, 0), "*+?")) return 1;
  if (peek(translator, 0) != '{') return 0;
  int64_t most = 0;
  size_t end = 1 + count_length(translator, 1, &most);
  if (end == 1) return 0;
  if (peek(translator, end) == ',') end += 1 + count_length(translator, end + 1, &most);
  if (peek(translator, end) != '}') return 0;
  if (most > MOST_REPEATS) refuse(translator, "invalid repeat count: the most is 1000");
  return end + 1;
}

static void translate_repetition(Translator *translator, size_t length) {
  if (translator->operand == OPERAND_NONE)
    refuse(translator, "missing argument to repetition operator");
  if (translator->operand == OPERAND_REPETITION)
    refuse(translator, "invalid nested repetition operator");
  buffer_add(&translator->out, advance(translator, length + (peek(translator, length) == '?')));
  translator->operand = OPERAND_REPETITION;
}

/* Go lets an anchor be repeated, and PCRE2 only a group. */
static void translate_anchor(Translator *translator, size_t length) {
  Text anchor = advance(translator, length);
  buffer_format(&translator->out, repetition_length(translator) ? "(?:%.*s)" : "%.*s",
                TEXT_ARGS(anchor));
}

static void translate_atom(Translator *translator) {
  char first = peek(translator, 0);
  if (first == '^' || first == '$') {
    translate_anchor(translator, 1);
  } else if (first == '\\' && is_one_of(peek(translator, 1), "AzbB")) {
    translate_anchor(translator, 2);
  } else if (first == '.' || first == ')') {
    buffer_add(&translator->out, advance(translator, 1));
  } else if (take(translator, "[")) {
    translate_class(translator);
  } else if (take(translator, "\\Q")) {
    while (translator->rest.length && !take(translator, "\\E"))
      write_literal(translator, take_character(translator));
  } else if (is_at_class_escape(translator)) {
    buffer_add_byte(&translator->out, '[');
    translate_class_escape(translator);
    buffer_add_byte(&translator->out, ']');
  } else {
    write_literal(translator, take_member(translator));
  }
}

Translation regex_translate(Heap *heap, Text pattern) {
  Translator translator = {.heap = heap, .rest = pattern, .out = buffer_new(heap)};
  translator.result.names = map_new(heap, NO_ORIGIN);
  while (translator.rest.length) {
    size_t repetition = repetition_length(&translator);
    if (repetition) {
      translate_repetition(&translator, repetition);
    } else if (take(&translator, "(")) {
      translate_group(&translator);
      translator.operand = OPERAND_NONE;
    } else if (take(&translator, "|")) {
      buffer_add_byte(&translator.out, '|');
      translator.operand = OPERAND_NONE;
    } else {
      translate_atom(&translator);
      translator.operand = OPERAND_ATOM;
    }
  }
  translator.result.pattern = buffer_text(&translator.out);
  return translator.result;
}
