/* The tokens of a template. Comments are dropped, and trim markers are applied to the text. */
#ifndef CORE_TEMPLATE_LEX_H
#define CORE_TEMPLATE_LEX_H

#include "core/heap.h"

typedef enum TokenKind {
  TOKEN_END_OF_FILE,
  TOKEN_TEXT,
  TOKEN_OPEN,  /* the left delimiter */
  TOKEN_CLOSE, /* the right delimiter */
  TOKEN_WORD,  /* a keyword or the name of a function */
  TOKEN_DOT,
  TOKEN_FIELD,    /* with its dot */
  TOKEN_VARIABLE, /* with its dollar sign */
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING, /* quoted or raw, as it is written */
  TOKEN_LEFT_PARENTHESIS,
  TOKEN_RIGHT_PARENTHESIS,
  TOKEN_PIPE,
  TOKEN_COMMA,
  TOKEN_DECLARE,
  TOKEN_ASSIGN,
} TokenKind;

typedef struct Token {
  TokenKind kind;
  bool is_spaced; /* it comes after white space */
  Origin origin;
} Token;

/* A copy of a lexer can look ahead. */
typedef struct Lexer {
  Heap *heap;
  const Source *source;
  Text left, right;
  size_t at;
  size_t action; /* where the open action starts, or TEXT_NOT_FOUND */
} Lexer;

Lexer lexer_new(Heap *heap, const Source *source, Text left, Text right);

Token lexer_next(Lexer *lexer);

#endif
