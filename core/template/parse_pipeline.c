/* Parses pipelines: their variables, commands and operands. */
#include "core/template/engine.h"
#include "core/template/library/library.h"
#include "core/template/literal.h"
#include "core/template/parser.h"

static Origin since(const Parser *parser, uint32_t start) {
  return origin_at(parser->lexer.source, start, parser->previous_end);
}

/* Variables */

static Variable *variables_in_scope(const Parser *parser, uint32_t *count) {
  *count = (uint32_t)(parser->variables.length / sizeof(Variable) - parser->scope.base);
  return (Variable *)buffer_items(&parser->variables) + parser->scope.base;
}

/* The place of the innermost variable of this name that is set, or UNDEFINED_VARIABLE. */
static uint32_t find_variable(const Parser *parser, Text name, bool *is_known) {
  uint32_t count;
  const Variable *variables = variables_in_scope(parser, &count);
  *is_known = false;
  while (count-- > 0) {
    if (!text_equal(variables[count].name, name)) continue;
    *is_known = true;
    if (variables[count].is_set) return count;
  }
  return UNDEFINED_VARIABLE;
}

static uint32_t use_variable(const Parser *parser, Origin origin) {
  bool is_known;
  uint32_t place = find_variable(parser, origin_text(origin), &is_known);
  if (!is_known)
    fail_at(parser->heap, origin, "undefined variable \"%.*s\"; declare it first, with :=",
            TEXT_ARGS(origin_text(origin)));
  return place;
}

static bool is_at_declaration(const Parser *parser) {
  if (parser->token.kind != TOKEN_VARIABLE) return false;
  Lexer ahead = parser->lexer;
  TokenKind next = lexer_next(&ahead).kind;
  return next == TOKEN_DECLARE || next == TOKEN_ASSIGN || next == TOKEN_COMMA;
}

/* Reads `$a :=`, `$a =` or a range's `$a, $b :=`, and returns whether it declares. The new
 * variables are not yet set, so that `$a := $a` reads the outer one. */
static bool parse_variables(Parser *parser, Pipeline *pipeline, const char *context) {
  Text names[COUNT_OF(pipeline->variables)];
  names[pipeline->variable_count++] = origin_text(parser_take(parser).origin);
  if (parser->token.kind == TOKEN_COMMA && strcmp(context, "range") == 0) {
    parser_take(parser);
    if (parser->token.kind != TOKEN_VARIABLE) parser_refuse(parser, context);
    names[pipeline->variable_count++] = origin_text(parser_take(parser).origin);
  }
  bool declares = parser->token.kind == TOKEN_DECLARE;
  if (!declares && parser->token.kind != TOKEN_ASSIGN) parser_refuse(parser, context);
  parser_take(parser);

  for (size_t i = 0; i < pipeline->variable_count; i++) {
    bool is_known = false;
    if (!declares) pipeline->variables[i] = find_variable(parser, names[i], &is_known);
    if (is_known) continue;
    uint32_t place = parser_declare(parser, names[i], false);
    if (declares) pipeline->variables[i] = place;
  }
  return declares;
}

/* Operands */

static void set_constant(Parser *parser, Operand *operand, OperandKind kind, Node *constant) {
  set_keep(parser->set, constant);
  operand->kind = kind;
  operand->constant = constant;
}

static _Noreturn void refuse_function(const Parser *parser, Origin origin) {
  const TemplateOptions *options = &parser->set->options;
  TemplateEngine *engine = parser->set->engine;
  Text name = origin_text(origin);
  NearMiss miss = {.word = name};
  engine_offer_functions(engine, options->dialect, &miss);
  for (size_t i = 0; options->host_functions && i < options->host_functions->count; i++)
    near_miss_offer(&miss, tree_entry(options->host_functions, i)->key->string);

  const char *hint = near_miss_hint(parser->heap, &miss);
  if (text_is(name, "env") || text_is(name, "expandenv")) {
    hint = "; templates cannot read the environment, so pass the value as data";
  } else if (engine_function(engine, DIALECT_DEFAULT, name)) {
    hint = options->dialect == DIALECT_ARGO ? "; Helm has it, but Argo CD does not"
                                            : "; Argo CD has it, but Helm does not";
  } else if (!hint[0]) {
    hint = "; a key of the data starts with a dot";
  }
  fail_at(parser->heap, origin, "function \"%.*s\" not defined%s", TEXT_ARGS(name), hint);
}

static void resolve_word(Parser *parser, Operand *operand, Origin origin) {
  TemplateSet *set = parser->set;
  Text word = origin_text(origin);
  if (text_is(word, "true") || text_is(word, "false")) {
    Node *boolean = boolean_new(parser->heap, origin, word.bytes[0] == 't');
    set_constant(parser, operand, OPERAND_CONSTANT, boolean);
  } else if (text_is(word, "nil")) {
    operand->kind = OPERAND_NIL;
  } else if (set->options.host_functions && map_get(set->options.host_functions, word)) {
    set_constant(parser, operand, OPERAND_HOST_FUNCTION, string_new(parser->heap, origin, word));
  } else {
    operand->kind = OPERAND_FUNCTION;
    operand->function = engine_function(set->engine, set->options.dialect, word);
    if (!operand->function) refuse_function(parser, origin);
    if (operand->function->variant & CHANGES_DATA) set->may_change_data = true;
  }
}

static void parse_term(Parser *parser, Operand *operand) {
  Heap *heap = parser->heap;
  Origin origin = parser->token.origin;
  switch (parser->token.kind) {
  case TOKEN_FIELD:
    operand->kind = OPERAND_DOT;
    return;
  case TOKEN_DOT:
    operand->kind = OPERAND_DOT;
    break;
  case TOKEN_WORD:
    resolve_word(parser, operand, origin);
    break;
  case TOKEN_VARIABLE:
    operand->kind = OPERAND_VARIABLE;
    operand->variable = use_variable(parser, origin);
    break;
  case TOKEN_STRING:
    set_constant(parser, operand, OPERAND_CONSTANT, literal_string(heap, origin));
    break;
  case TOKEN_NUMBER:
    set_constant(parser, operand, OPERAND_CONSTANT, literal_number(heap, origin));
    break;
  case TOKEN_CHARACTER:
    set_constant(parser, operand, OPERAND_CONSTANT, literal_character(heap, origin));
    break;
  case TOKEN_LEFT_PARENTHESIS:
    parser_take(parser);
    parser_descend(parser);
    operand->kind = OPERAND_PIPELINE;
    operand->pipeline = parse_pipeline(parser, "parentheses", TOKEN_RIGHT_PARENTHESIS);
    parser->depth--;
    return;
  default:
    parser_refuse(parser, "command");
  }
  parser_take(parser);
}

static Operand *parse_operand(Parser *parser) {
  Operand *operand = set_allocate(parser->set, sizeof *operand);
  Token first = parser->token;
  parse_term(parser, operand);
  Field **link = &operand->fields;
  while (parser->token.kind == TOKEN_FIELD &&
         (!parser->token.is_spaced || parser->token.origin.start == first.origin.start)) {
    if (first.kind == TOKEN_DOT || operand->kind == OPERAND_CONSTANT ||
        operand->kind == OPERAND_NIL)
      parser_refuse(parser, "operand");
    *link = set_allocate(parser->set, sizeof **link);
    (*link)->name = text_from(origin_text(parser_take(parser).origin), 1);
    link = &(*link)->next;
  }
  operand->origin = since(parser, first.origin.start);
  return operand;
}

/* Commands */

static bool ends_command(TokenKind kind) {
  return kind == TOKEN_PIPE || kind == TOKEN_CLOSE || kind == TOKEN_RIGHT_PARENTHESIS;
}

static Command *parse_command(Parser *parser) {
  Command *command = set_allocate(parser->set, sizeof *command);
  Operand *last = command->head = parse_operand(parser);
  for (; !ends_command(parser->token.kind); command->argument_count++) {
    if (!parser->token.is_spaced) parser_refuse(parser, "operand");
    last = last->next = parse_operand(parser);
  }
  command->origin = since(parser, command->head->origin.start);
  return command;
}

static void check_stage(const Parser *parser, const Operand *head) {
  if (head->kind == OPERAND_CONSTANT || head->kind == OPERAND_NIL ||
      (head->kind == OPERAND_DOT && !head->fields))
    fail_at(parser->heap, head->origin, "non executable command in pipeline; a function follows |");
}

const Pipeline *parse_pipeline(Parser *parser, const char *context, TokenKind end) {
  Pipeline *pipeline = set_allocate(parser->set, sizeof *pipeline);
  Origin start = parser->token.origin;
  bool declares = is_at_declaration(parser) && parse_variables(parser, pipeline, context);
  for (Command **link = &pipeline->commands; parser->token.kind != end; link = &(*link)->next) {
    if (parser->token.kind == TOKEN_CLOSE)
      fail_at(parser->heap, start, "unclosed left parenthesis");
    *link = parse_command(parser);
    if (*link != pipeline->commands) check_stage(parser, (*link)->head);
    if (parser->token.kind == TOKEN_PIPE) parser_take(parser);
  }
  if (!pipeline->commands) fail_at(parser->heap, start, "missing value for %s", context);
  pipeline->origin = since(parser, start.start);
  parser_take(parser);

  uint32_t count;
  Variable *variables = variables_in_scope(parser, &count);
  for (size_t i = 0; declares && i < pipeline->variable_count; i++)
    variables[pipeline->variables[i]].is_set = true;
  return pipeline;
}
