/* What the two halves of the parser share: parse.c reads statements, and parse_pipeline.c what is
 * inside them. */
#ifndef CORE_TEMPLATE_PARSER_H
#define CORE_TEMPLATE_PARSER_H

#include "core/template/lex.h"
#include "core/template/syntax.h"

/* A variable in scope. Its position, counted from the definition's $, is its place in a frame. */
typedef struct Variable {
  Text name;
  bool is_set; /* Go's parser also knows variables that no run can have declared at that point */
} Variable;

typedef struct Scope {
  size_t base; /* the position of $ among the parser's variables */
  uint32_t most_variables;
  int open_ranges;
} Scope;

typedef struct Parser {
  Heap *heap;
  TemplateSet *set;
  Lexer lexer;
  Token token;           /* the next one */
  uint32_t previous_end; /* of the one before it */
  Buffer variables;      /* of Variable, innermost last */
  Scope scope;
  int depth;
} Parser;

/* Returns the next token, and moves past it. */
Token parser_take(Parser *parser);

/* Fails at the next token, which has no place in `context`. */
_Noreturn void parser_refuse(const Parser *parser, const char *context);

/* Counts one more level of nesting, which the caller takes off `depth` again. */
void parser_descend(Parser *parser);

/* Brings a variable into scope, and returns its place in a frame. */
uint32_t parser_declare(Parser *parser, Text name, bool is_set);

/* Reads up to the token `end`, and past it. `context` is the keyword that the pipeline follows. */
const Pipeline *parse_pipeline(Parser *parser, const char *context, TokenKind end);

#endif
