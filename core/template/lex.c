#include "core/template/lex.h"

#include "core/unicode.h"
#include "core/utf8.h"

Lexer lexer_new(Heap *heap, const Source *source, Text left, Text right) {
  return (Lexer){heap, source, left, right, 0, TEXT_NOT_FOUND};
}

static bool is_space(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

/* The text ends with a NUL, so a byte may be read wherever the one before it matched something. */
static char byte_at(const Lexer *lexer, size_t at) {
  return lexer->source->text.bytes[at];
}

static inline bool is_at(const Lexer *lexer, size_t at, Text text) {
  return byte_at(lexer, at) == text.bytes[0] &&
         text_starts_with(text_from(lexer->source->text, at), text);
}

static bool is_at_end(const Lexer *lexer) {
  return lexer->at >= lexer->source->text.length;
}

static Token token_from(const Lexer *lexer, TokenKind kind, size_t start) {
  return (Token){.kind = kind, .origin = origin_at(lexer->source, start, lexer->at)};
}

static _Noreturn void fail_from(const Lexer *lexer, size_t start, const char *message) {
  fail_at(lexer->heap, origin_at(lexer->source, start, start), "%s", message);
}

static void skip_spaces(Lexer *lexer) {
  while (is_space(byte_at(lexer, lexer->at)))
    lexer->at++;
}

static bool has_left_trim(const Lexer *lexer, size_t delimiter) {
  size_t at = delimiter + lexer->left.length;
  return byte_at(lexer, at) == '-' && is_space(byte_at(lexer, at + 1));
}

static inline bool is_at_right_trim(const Lexer *lexer) {
  return is_space(byte_at(lexer, lexer->at)) && byte_at(lexer, lexer->at + 1) == '-' &&
         is_at(lexer, lexer->at + 2, lexer->right);
}

static inline bool is_at_close(const Lexer *lexer) {
  return is_at_right_trim(lexer) || is_at(lexer, lexer->at, lexer->right);
}

/* Takes the right delimiter, and after a trim marker the white space too. */
static Token take_close(Lexer *lexer) {
  size_t start = lexer->at;
  bool trims = is_at_right_trim(lexer);
  lexer->at += (trims ? 2 : 0) + lexer->right.length;
  Token token = token_from(lexer, TOKEN_CLOSE, start);
  lexer->action = TEXT_NOT_FOUND;
  if (trims) skip_spaces(lexer);
  return token;
}

static void skip_comment(Lexer *lexer) {
  size_t end = text_find(lexer->source->text, TEXT("*/"), lexer->at + 2);
  if (end == TEXT_NOT_FOUND) fail_from(lexer, lexer->at, "unclosed comment; end it with */");
  lexer->at = end + 2;
  if (!is_at_close(lexer))
    fail_from(lexer, end, "comment ends before closing delimiter; remove what follows the */");
  take_close(lexer);
}

/* Between actions. The token is empty where there is no text before the next action. */
static Token scan_text(Lexer *lexer) {
  size_t start = lexer->at;
  size_t end = text_find(lexer->source->text, lexer->left, start);
  lexer->at = end == TEXT_NOT_FOUND ? lexer->source->text.length : end;
  Token token = token_from(lexer, TOKEN_TEXT, start);
  if (end == TEXT_NOT_FOUND || !has_left_trim(lexer, end)) return token;
  while (token.origin.end > start && is_space(byte_at(lexer, token.origin.end - 1)))
    token.origin.end--;
  return token;
}

static Token next_outside_action(Lexer *lexer) {
  for (;;) {
    Token text = scan_text(lexer);
    if (text.origin.end > text.origin.start) return text;
    size_t start = lexer->at;
    if (is_at_end(lexer)) return token_from(lexer, TOKEN_END_OF_FILE, start);

    lexer->at += lexer->left.length + (has_left_trim(lexer, start) ? 2 : 0);
    if (!is_at(lexer, lexer->at, TEXT("/*"))) {
      lexer->action = start;
      return token_from(lexer, TOKEN_OPEN, start);
    }
    skip_comment(lexer);
  }
}

/* The length of the letter, digit or underscore at `at`, or 0. */
static inline size_t word_character_length(Text text, size_t at) {
  char byte = text.bytes[at];
  if ((unsigned char)byte < 0x80) return is_letter(byte) || is_digit(byte) || byte == '_';
  uint32_t character;
  size_t length = utf8_decode(text, at, &character);
  return length && (unicode_is_letter(character) || unicode_is_digit(character)) ? length : 0;
}

static size_t word_end(Text text, size_t at) {
  for (size_t length; (length = word_character_length(text, at));)
    at += length;
  return at;
}

static _Noreturn void fail_at_character(const Lexer *lexer, const char *hint) {
  size_t end = lexer->at;
  uint32_t character = utf8_next(lexer->source->text, &end);
  Origin origin = origin_at(lexer->source, lexer->at, end);
  Text shown = unicode_is_printable(character) ? origin_text(origin) : TEXT("?");
  fail_at(lexer->heap, origin, "bad character U+%04X '%.*s' in an action%s", character,
          TEXT_ARGS(shown), hint);
}

static TokenKind scan_word(Lexer *lexer, TokenKind kind) {
  size_t start = lexer->at;
  lexer->at = word_end(lexer->source->text, start);
  char next = byte_at(lexer, lexer->at);
  if (!is_space(next) && !is_one_of(next, ".,|:()") && !is_at_end(lexer) &&
      !is_at(lexer, lexer->at, lexer->right)) {
    bool is_in_key = kind == TOKEN_FIELD && is_one_of(next, "-/[");
    fail_at_character(lexer, is_in_key ? "; reach such a key with: index .map \"the-key\"" : "");
  }
  return kind == TOKEN_FIELD && lexer->at == start ? TOKEN_DOT : kind;
}

/* Takes all that could belong to a number. The parser finds out whether it is one. */
static TokenKind scan_number(Lexer *lexer) {
  bool is_hexadecimal = false;
  for (;; lexer->at++) {
    char byte = byte_at(lexer, lexer->at);
    bool follows_exponent = is_one_of(byte_at(lexer, lexer->at - 1), is_hexadecimal ? "pP" : "eE");
    if (!is_letter(byte) && !is_digit(byte) && !is_one_of(byte, follows_exponent ? "_.+-" : "_."))
      return TOKEN_NUMBER;
    is_hexadecimal = is_hexadecimal || is_one_of(byte, "xX");
  }
}

static TokenKind scan_quoted(Lexer *lexer, char quote) {
  size_t start = lexer->at - 1;
  for (bool is_escaped = false;;) {
    char byte = byte_at(lexer, lexer->at);
    if (is_at_end(lexer) || (byte == '\n' && quote != '`'))
      fail_from(lexer, start,
                quote == '\'' ? "unterminated character constant" : "unterminated quoted string");
    lexer->at++;
    if (byte == quote && !is_escaped) return quote == '\'' ? TOKEN_CHARACTER : TOKEN_STRING;
    is_escaped = byte == '\\' && quote != '`' && !is_escaped;
  }
}

static TokenKind scan_token(Lexer *lexer) {
  char byte = byte_at(lexer, lexer->at);
  if (!is_digit(byte) && word_character_length(lexer->source->text, lexer->at))
    return scan_word(lexer, TOKEN_WORD);
  lexer->at++;
  switch (byte) {
  case '.':
    return is_digit(byte_at(lexer, lexer->at)) ? scan_number(lexer) : scan_word(lexer, TOKEN_FIELD);
  case '$':
    return scan_word(lexer, TOKEN_VARIABLE);
  case '"':
  case '`':
  case '\'':
    return scan_quoted(lexer, byte);
  case '(':
    return TOKEN_LEFT_PARENTHESIS;
  case ')':
    return TOKEN_RIGHT_PARENTHESIS;
  case '|':
    return TOKEN_PIPE;
  case ',':
    return TOKEN_COMMA;
  case '=':
    return TOKEN_ASSIGN;
  case ':':
    if (byte_at(lexer, lexer->at) != '=') fail_from(lexer, lexer->at, "expected :=");
    lexer->at++;
    return TOKEN_DECLARE;
  default:
    if (is_digit(byte) || byte == '+' || byte == '-') return scan_number(lexer);
    lexer->at--;
    fail_at_character(lexer, "");
  }
}

Token lexer_next(Lexer *lexer) {
  if (lexer->action == TEXT_NOT_FOUND) return next_outside_action(lexer);
  size_t previous_end = lexer->at;
  for (;; lexer->at++) {
    if (is_at_close(lexer)) return take_close(lexer);
    if (!is_space(byte_at(lexer, lexer->at))) break;
  }
  if (is_at_end(lexer))
    fail_at(lexer->heap, origin_at(lexer->source, lexer->action, lexer->action),
            "unclosed action; end it with %.*s", TEXT_ARGS(lexer->right));
  size_t start = lexer->at;
  TokenKind kind = scan_token(lexer);
  Token token = token_from(lexer, kind, start);
  token.is_spaced = start > previous_end;
  return token;
}
