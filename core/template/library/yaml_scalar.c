/* The choice of quotes and the places of folds matter to the byte, because charts hash them. */
#include "core/template/library/yaml_scalar.h"

#include "core/utf8.h"
#include "core/yaml/resolve.h"

enum { FOLD_COLUMN = 80, LONGEST_SIMPLE_KEY = 128 };

typedef struct Scalar {
  Emitter *emitter;
  Text text;
  size_t indent;
  bool may_fold;
} Scalar;

static void break_line(Emitter *emitter) {
  buffer_add_byte(emitter->out, '\n');
  emitter->line_start = emitter->out->length;
}

void emit_line(Emitter *emitter, size_t column) {
  if (emitter->out->length > emitter->line_start) break_line(emitter);
  buffer_repeat(emitter->out, ' ', column);
}

static bool is_break(uint32_t character) {
  return character == '\n' || character == '\r' || character == 0x85 || character == 0x2028 ||
         character == 0x2029;
}

static bool is_printable(uint32_t character) {
  return character == '\n' || (character >= ' ' && character <= '~') ||
         (character >= 0xA0 && character <= 0xFFFD && character != 0xFEFF);
}

/* The text ends with a NUL. */
static bool is_blank_at(Text text, size_t at) {
  return at >= text.length || is_one_of(text.bytes[at], " \t\r\n");
}

bool is_simple_key(Text text) {
  for (size_t at = 0; at < text.length;) {
    if ((signed char)text.bytes[at] >= ' ') {
      at++;
    } else if (is_break(utf8_next(text, &at))) {
      return false;
    }
  }
  return text.length <= LONGEST_SIMPLE_KEY;
}

/* Choosing a style */

typedef struct Traits {
  bool has_indicator, has_newline, has_break, has_tab, has_unprintable;
  bool has_space_before_break, has_space_after_break;
} Traits;

static bool starts_with_indicator(Text text) {
  return is_one_of(text.bytes[0], "#,[]{}&*!|>'\"%@`") ||
         (is_one_of(text.bytes[0], "?-") && is_blank_at(text, 1)) ||
         text_starts_with(text, TEXT("---")) || text_starts_with(text, TEXT("..."));
}

static Traits examine(Text text) {
  Traits traits = {.has_indicator = starts_with_indicator(text)};
  uint32_t previous = 'a';
  for (size_t at = 0; at < text.length;) {
    if (text.bytes[at] > '#' && text.bytes[at] <= '~' && text.bytes[at] != ':') {
      previous = (uint32_t)text.bytes[at++];
      continue;
    }
    uint32_t character = utf8_next(text, &at);
    traits.has_indicator |=
        (character == ':' && is_blank_at(text, at)) || (character == '#' && previous == ' ');
    traits.has_newline |= character == '\n';
    traits.has_break |= is_break(character);
    traits.has_tab |= character == '\t';
    traits.has_unprintable |= character != '\t' && !is_printable(character);
    traits.has_space_before_break |= previous == ' ' && is_break(character);
    traits.has_space_after_break |= character == ' ' && is_break(previous);
    previous = character;
  }
  return traits;
}

/* Such as 1:30 or 12:30:45.5. */
static bool is_base_60(Text text) {
  Text rest = text_from(text, text_span(text, "+-") > 0);
  if (!text_span(rest, DIGITS)) return false;
  rest = text_from(rest, text_span(rest, DIGITS "_"));
  if (!text_starts_with(rest, TEXT(":"))) return false;
  while (text_starts_with(rest, TEXT(":"))) {
    size_t digits = text_span(text_from(rest, 1), DIGITS);
    if (digits < 1 || digits > 2 || (digits == 2 && rest.bytes[1] > '5')) return false;
    rest = text_from(rest, 1 + digits);
  }
  return !rest.length ||
         (rest.bytes[0] == '.' && text_span(text_from(rest, 1), DIGITS "_") == rest.length - 1);
}

static bool reads_as_another_type(Heap *heap, Text text) {
  if (!could_be_retyped(heap, text)) return false;
  return !is_string(resolve_plain(heap, NO_ORIGIN, text)) || is_base_60(text) ||
         resolve_timestamp(heap, NO_ORIGIN, text);
}

static Style choose_style(const Emitter *emitter, Text text) {
  if (!text.length) return STYLE_DOUBLE_QUOTED;
  Traits traits = examine(text);
  bool ends_with_space = text.bytes[text.length - 1] == ' ';
  if (traits.has_unprintable || traits.has_space_before_break) return STYLE_DOUBLE_QUOTED;
  if (traits.has_newline)
    return ends_with_space || (traits.has_tab && !emitter->is_pretty) ? STYLE_DOUBLE_QUOTED
                                                                      : STYLE_LITERAL;
  if (traits.has_tab || traits.has_space_after_break ||
      reads_as_another_type(emitter->out->heap, text))
    return STYLE_DOUBLE_QUOTED;
  bool needs_quotes =
      traits.has_indicator || traits.has_break || ends_with_space || text.bytes[0] == ' ';
  return needs_quotes ? STYLE_SINGLE_QUOTED : STYLE_PLAIN;
}

/* Writing */

/* Whether a line break should stand for the space at `at`. */
static bool folds_at(const Scalar *scalar, size_t at) {
  const Emitter *emitter = scalar->emitter;
  Text line = {emitter->out->bytes + emitter->line_start,
               emitter->out->length - emitter->line_start};
  return scalar->may_fold && line.length > FOLD_COLUMN && at > 0 && at + 1 < scalar->text.length &&
         scalar->text.bytes[at - 1] != ' ' && utf8_count(line) > FOLD_COLUMN;
}

/* Writes a run of ASCII that needs no care, or else one character. A line starts indented. */
static void write_run(const Scalar *scalar, size_t *at, bool is_literal) {
  char last_special = is_literal ? '\n' : '\'';
  Emitter *emitter = scalar->emitter;
  size_t start = *at;
  while ((signed char)scalar->text.bytes[*at] > last_special)
    ++*at;
  bool ends_line = *at == start && is_break(utf8_next(scalar->text, at));
  bool is_indented = start > 0 || is_literal;
  if (!ends_line && is_indented && emitter->out->length == emitter->line_start)
    emit_line(emitter, scalar->indent);
  buffer_add(emitter->out, text_slice(scalar->text, start, *at));
  if (ends_line) emitter->line_start = emitter->out->length;
}

static void write_unescaped(const Scalar *scalar, bool is_quoted) {
  Buffer *out = scalar->emitter->out;
  Text text = scalar->text;
  if (!is_quoted && !(scalar->may_fold && memchr(text.bytes, ' ', text.length))) {
    buffer_add(out, text);
    return;
  }
  buffer_repeat(out, '\'', is_quoted);
  for (size_t at = 0; at < text.length;) {
    char byte = text.bytes[at];
    if (byte == ' ' && folds_at(scalar, at) && text.bytes[at + 1] != ' ') {
      emit_line(scalar->emitter, scalar->indent);
      at++;
      continue;
    }
    write_run(scalar, &at, false);
    if (byte == '\'' && is_quoted) buffer_add_byte(out, '\'');
  }
  buffer_repeat(out, '\'', is_quoted);
}

static void write_escape(Buffer *out, uint32_t character) {
  static const uint32_t named[] = {0,    '\a', '\b', '\t', '\n', '\v',   '\f',  '\r',
                                   0x1B, '"',  '\\', 0x85, 0xA0, 0x2028, 0x2029};
  for (size_t i = 0; i < COUNT_OF(named); i++) {
    if (named[i] != character) continue;
    buffer_push(out, (char[]){'\\', "0abtnvfre\"\\N_LP"[i]}, 2);
    return;
  }
  buffer_format(out,
                character <= 0xFF     ? "\\x%02X"
                : character <= 0xFFFF ? "\\u%04X"
                                      : "\\U%08X",
                character);
}

/* Go escapes every character of a string that starts with a byte order mark. */
static void write_double_quoted(const Scalar *scalar) {
  Buffer *out = scalar->emitter->out;
  Text text = scalar->text;
  bool escapes_all = text_starts_with(text, TEXT(UTF8_BOM));
  buffer_add_byte(out, '"');
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    uint32_t character = utf8_next(text, &at);
    if (escapes_all || !is_printable(character) || is_break(character) || character == '"' ||
        character == '\\') {
      write_escape(out, character);
    } else if (character == ' ' && folds_at(scalar, start)) {
      emit_line(scalar->emitter, scalar->indent);
      if (text.bytes[at] == ' ') buffer_add_byte(out, '\\');
    } else {
      buffer_add(out, text_slice(text, start, at));
    }
  }
  buffer_add_byte(out, '"');
}

/* For the breaks that a literal block can hold. */
static Text without_final_break(Text text) {
  if (text_ends_with(text, TEXT("\n"))) return text_slice(text, 0, text.length - 1);
  bool has_separator = text_ends_with(text, TEXT("\u2028")) || text_ends_with(text, TEXT("\u2029"));
  return has_separator ? text_slice(text, 0, text.length - 3) : text;
}

static void write_literal(const Scalar *scalar) {
  Emitter *emitter = scalar->emitter;
  Text text = scalar->text;
  bool starts_blank = text.bytes[0] == ' ' || is_break(utf8_next(text, &(size_t){0}));
  buffer_add_string(emitter->out, starts_blank ? "|2" : "|");
  Text body = without_final_break(text);
  if (body.length == text.length) {
    buffer_add_byte(emitter->out, '-');
  } else if (!body.length || without_final_break(body).length < body.length) {
    buffer_add_byte(emitter->out, '+');
  }
  break_line(emitter);
  for (size_t at = 0; at < text.length;)
    write_run(scalar, &at, true);
}

void emit_string(Emitter *emitter, Text text, size_t indent, bool is_key) {
  Scalar scalar = {emitter, text, indent, .may_fold = !is_key && !emitter->is_pretty};
  Style style = choose_style(emitter, text);
  if (style == STYLE_LITERAL) {
    write_literal(&scalar);
  } else if (style == STYLE_DOUBLE_QUOTED) {
    write_double_quoted(&scalar);
  } else {
    write_unescaped(&scalar, style == STYLE_SINGLE_QUOTED);
  }
}
