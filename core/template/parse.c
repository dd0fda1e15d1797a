/* Parses statements: text, actions, control structures and definitions. */
#include "core/limits.h"
#include "core/template/engine.h"
#include "core/template/literal.h"
#include "core/template/parser.h"

/* What ended a list of statements. The token after the keyword comes next. */
typedef enum Ending { ENDING_FILE, ENDING_END, ENDING_ELSE } Ending;

static Statement *parse_statements(Parser *parser, Ending *ending);

Token parser_take(Parser *parser) {
  Token token = parser->token;
  parser->previous_end = token.origin.end;
  parser->token = lexer_next(&parser->lexer);
  return token;
}

void parser_refuse(const Parser *parser, const char *context) {
  Origin origin = parser->token.origin;
  fail_at(parser->heap, origin, "unexpected \"%.*s\" in %s", TEXT_ARGS(origin_text(origin)),
          context);
}

void parser_descend(Parser *parser) {
  if (++parser->depth > LIMIT_DEPTH)
    fail_at(parser->heap, parser->token.origin,
            "blocks and parentheses nest deeper than the limit of %d levels", LIMIT_DEPTH);
}

uint32_t parser_declare(Parser *parser, Text name, bool is_set) {
  uint32_t place = (uint32_t)(parser->variables.length / sizeof(Variable) - parser->scope.base);
  buffer_push(&parser->variables, &(Variable){name, is_set}, sizeof(Variable));
  if (place >= parser->scope.most_variables) parser->scope.most_variables = place + 1;
  return place;
}

static inline bool take_keyword(Parser *parser, const char *keyword) {
  bool found =
      parser->token.kind == TOKEN_WORD && text_is(origin_text(parser->token.origin), keyword);
  if (found) parser_take(parser);
  return found;
}

static void expect_close(Parser *parser, const char *context) {
  if (parser->token.kind != TOKEN_CLOSE) parser_refuse(parser, context);
  parser_take(parser);
}

static void expect_end(Parser *parser, Ending ending, Origin opening, const char *keyword) {
  if (ending == ENDING_FILE) fail_at(parser->heap, opening, "this %s has no end; add one", keyword);
  if (ending == ENDING_ELSE)
    fail_at(parser->heap, parser->token.origin, "expected the end of the %s, but found else",
            keyword);
  expect_close(parser, "end");
}

static Statement *statement_new(Parser *parser, StatementKind kind, Origin origin) {
  Statement *statement = set_allocate(parser->set, sizeof *statement);
  statement->kind = kind;
  statement->origin = origin;
  return statement;
}

/* Control structures */

/* Go's parser lets `else` name the variables of the branch before it. */
static void unset_variables_from(Parser *parser, size_t mark) {
  Variable *variables = buffer_items(&parser->variables);
  for (size_t i = mark / sizeof *variables; i < parser->variables.length / sizeof *variables; i++)
    variables[i].is_set = false;
}

static Statement *parse_control(Parser *parser, StatementKind kind, const char *keyword) {
  parser_descend(parser);
  size_t outer_variables = parser->variables.length;
  const Pipeline *pipeline = parse_pipeline(parser, keyword, TOKEN_CLOSE);
  Statement *control = statement_new(parser, kind, pipeline->origin);
  control->pipeline = pipeline;

  size_t own_variables = parser->variables.length;
  Ending ending;
  parser->scope.open_ranges += kind == STATEMENT_RANGE;
  control->body = parse_statements(parser, &ending);
  parser->scope.open_ranges -= kind == STATEMENT_RANGE;
  unset_variables_from(parser, own_variables);

  if (ending == ENDING_ELSE && kind != STATEMENT_RANGE && take_keyword(parser, keyword)) {
    control->otherwise = parse_control(parser, kind, keyword);
  } else {
    if (ending == ENDING_ELSE) {
      expect_close(parser, "else");
      control->otherwise = parse_statements(parser, &ending);
    }
    expect_end(parser, ending, control->origin, keyword);
  }
  parser->variables.length = outer_variables;
  parser->depth--;
  return control;
}

static Statement *parse_jump(Parser *parser, StatementKind kind, const char *keyword) {
  Origin origin = parser->token.origin;
  if (!parser->scope.open_ranges) fail_at(parser->heap, origin, "%s outside range", keyword);
  expect_close(parser, keyword);
  return statement_new(parser, kind, origin);
}

/* Definitions */

/* Reads statements that see none of the variables around them. */
static Definition parse_body(Parser *parser, Ending *ending) {
  Scope outer = parser->scope;
  size_t outer_variables = parser->variables.length;
  parser->scope = (Scope){.base = outer_variables / sizeof(Variable)};
  parser_declare(parser, TEXT("$"), true);
  Definition definition = {.source = parser->lexer.source};
  definition.body = parse_statements(parser, ending);
  definition.variable_count = parser->scope.most_variables;
  parser->variables.length = outer_variables;
  parser->scope = outer;
  return definition;
}

static const Node *parse_name(Parser *parser, const char *keyword) {
  if (parser->token.kind != TOKEN_STRING)
    fail_at(parser->heap, parser->token.origin, "%s takes a name in quotes", keyword);
  Node *name = literal_string(parser->heap, parser_take(parser).origin);
  set_keep(parser->set, name);
  return name;
}

static void parse_definition(Parser *parser, const Node *name, const char *keyword) {
  parser_descend(parser);
  Ending ending;
  Definition definition = parse_body(parser, &ending);
  expect_end(parser, ending, name->origin, keyword);
  set_define(parser->set, name->string, name->origin, definition);
  parser->depth--;
}

static void parse_define(Parser *parser) {
  if (parser->depth)
    fail_at(parser->heap, parser->token.origin, "define cannot be inside a block; move it out");
  const Node *name = parse_name(parser, "define");
  expect_close(parser, "define");
  parse_definition(parser, name, "define");
}

static Statement *parse_template(Parser *parser, bool is_block) {
  const char *keyword = is_block ? "block" : "template";
  Statement *call = statement_new(parser, STATEMENT_TEMPLATE, parser->token.origin);
  call->name = parse_name(parser, keyword);
  if (!is_block && parser->token.kind == TOKEN_CLOSE) {
    parser_take(parser);
  } else {
    call->pipeline = parse_pipeline(parser, keyword, TOKEN_CLOSE);
  }
  if (is_block) parse_definition(parser, call->name, keyword);
  return call;
}

/* Lists */

static Statement *parse_action(Parser *parser) {
  if (take_keyword(parser, "if")) return parse_control(parser, STATEMENT_IF, "if");
  if (take_keyword(parser, "with")) return parse_control(parser, STATEMENT_WITH, "with");
  if (take_keyword(parser, "range")) return parse_control(parser, STATEMENT_RANGE, "range");
  if (take_keyword(parser, "template")) return parse_template(parser, false);
  if (take_keyword(parser, "block")) return parse_template(parser, true);
  if (take_keyword(parser, "break")) return parse_jump(parser, STATEMENT_BREAK, "break");
  if (take_keyword(parser, "continue")) return parse_jump(parser, STATEMENT_CONTINUE, "continue");
  const Pipeline *pipeline = parse_pipeline(parser, "command", TOKEN_CLOSE);
  Statement *action = statement_new(parser, STATEMENT_ACTION, pipeline->origin);
  action->pipeline = pipeline;
  return action;
}

static Statement *parse_statements(Parser *parser, Ending *ending) {
  Statement *first = NULL;
  Statement **link = &first;
  *ending = ENDING_FILE;
  while (*ending == ENDING_FILE && parser->token.kind != TOKEN_END_OF_FILE) {
    Token token = parser_take(parser);
    if (token.kind == TOKEN_TEXT) {
      *link = statement_new(parser, STATEMENT_TEXT, token.origin);
    } else if (take_keyword(parser, "end")) {
      *ending = ENDING_END;
    } else if (take_keyword(parser, "else")) {
      *ending = ENDING_ELSE;
    } else if (take_keyword(parser, "define")) {
      parse_define(parser);
    } else {
      *link = parse_action(parser);
    }
    if (*link) link = &(*link)->next;
  }
  return first;
}

Definition parse_file(TemplateSet *set, const Source *source) {
  Heap *heap = set->engine->heap;
  const Node *delimiters = set->options.delimiters;
  Parser parser = {.heap = heap, .set = set, .variables = buffer_new(heap)};
  parser.lexer =
      lexer_new(heap, source, delimiters ? tree_value(delimiters, 0)->string : TEXT("{{"),
                delimiters ? tree_value(delimiters, 1)->string : TEXT("}}"));
  set_keep(set, source);
  parser_take(&parser);

  Ending ending;
  Definition file = parse_body(&parser, &ending);
  if (ending != ENDING_FILE)
    fail_at(heap, parser.token.origin, "unexpected %s: no block is open here",
            ending == ENDING_END ? "end" : "else");
  return file;
}
