/* Paths from text, and trails to text. */
#include "core/buffer.h"
#include "core/json/json.h"
#include "core/limits.h"
#include "core/number.h"
#include "core/path.h"

typedef struct Parser {
  Heap *heap;
  Text text;
  size_t at;
} Parser;

static _Noreturn void fail_on_syntax(const Parser *parser, const char *problem) {
  fail_at(parser->heap, NO_ORIGIN, "the path '%.*s' is not valid: %s", TEXT_ARGS(parser->text),
          problem);
}

static bool is_next(const Parser *parser, const char *set) {
  return parser->at < parser->text.length && is_one_of(parser->text.bytes[parser->at], set);
}

static bool take(Parser *parser, const char *set) {
  bool found = is_next(parser, set);
  parser->at += found;
  return found;
}

static Text take_until(Parser *parser, const char *set) {
  size_t start = parser->at;
  while (parser->at < parser->text.length && !is_next(parser, set))
    parser->at++;
  return text_slice(parser->text, start, parser->at);
}

static Text take_quoted(Parser *parser) {
  const char quote[] = {parser->text.bytes[parser->at++], '\0'};
  Buffer content = buffer_new(parser->heap);
  while (!take(parser, quote)) {
    bool is_escape = take(parser, "\\");
    if (parser->at == parser->text.length) fail_on_syntax(parser, "a quote is not closed");
    char byte = parser->text.bytes[parser->at++];
    buffer_add_byte(&content, (char)(is_escape && byte == 'n' ? '\n' : byte));
  }
  return buffer_text(&content);
}

static Step parse_index(const Parser *parser, Text digits) {
  int64_t index;
  if (text_is(digits, "*")) return (Step){.kind = STEP_ALL};
  if (!number_parse_integer(digits, 10, &index))
    fail_on_syntax(parser, "brackets hold a number, a \"quoted key\", field=value or *");
  if (index < 1) fail_on_syntax(parser, "lists count from 1");
  return (Step){.kind = STEP_INDEX, .key = digits, .index = (size_t)index};
}

static Step parse_bracket(Parser *parser) {
  bool is_quoted = is_next(parser, "\"'");
  Step step = {.kind = STEP_KEY, .key = is_quoted ? take_quoted(parser) : take_until(parser, "=]")};
  if (take(parser, "=")) {
    step.kind = STEP_MATCH;
    step.value = is_next(parser, "\"'") ? take_quoted(parser) : take_until(parser, "]");
  }
  if (!take(parser, "]")) fail_on_syntax(parser, "a [ is not closed");
  return step.kind == STEP_KEY && !is_quoted ? parse_index(parser, step.key) : step;
}

static Step parse_name(Parser *parser) {
  if (!take(parser, ".") && parser->at > 0) fail_on_syntax(parser, "a . or [ must follow each ]");
  Text name = take_until(parser, ".[]");
  if (name.length == 0) fail_on_syntax(parser, "a name is missing");
  if (is_one_of(name.bytes[0], "\"'") || name.bytes[name.length - 1] == '\\')
    fail_on_syntax(parser, "a key with dots is written as [\"a.b\"]");
  return text_is(name, "*") ? (Step){.kind = STEP_ALL} : (Step){.kind = STEP_KEY, .key = name};
}

Path path_parse(Heap *heap, Text text) {
  Parser parser = {heap, text, 0};
  Buffer steps = buffer_new(heap);
  size_t count = 0;
  for (; parser.at < text.length && !text_is(text, "."); count++) {
    if (count == LIMIT_DEPTH) fail_on_syntax(&parser, "it nests deeper than any tree may");
    size_t start = parser.at;
    Step step = take(&parser, "[") ? parse_bracket(&parser) : parse_name(&parser);
    step.start = start;
    buffer_push(&steps, &step, sizeof step);
  }
  return (Path){text, buffer_items(&steps), count};
}

static bool is_name(Text key) {
  for (size_t i = 0; i < key.length; i++) {
    if (!is_letter(key.bytes[i]) && key.bytes[i] != '_' && !(i > 0 && is_digit(key.bytes[i])))
      return false;
  }
  return key.length > 0;
}

static void write_quoted(Buffer *out, Text text) {
  buffer_add_byte(out, '"');
  for (size_t i = 0; i < text.length; i++) {
    if (is_one_of(text.bytes[i], "\"\\\n")) buffer_add_byte(out, '\\');
    buffer_add_byte(out, (char)(text.bytes[i] == '\n' ? 'n' : text.bytes[i]));
  }
  buffer_add_byte(out, '"');
}

void path_add_key(Buffer *path, Text key) {
  if (is_name(key)) {
    if (path->length) buffer_add_byte(path, '.');
    buffer_add(path, key);
    return;
  }
  buffer_add_byte(path, '[');
  write_quoted(path, key);
  buffer_add_byte(path, ']');
}

void path_add_match(Buffer *path, Text field, const Node *value) {
  Text text = is_string(value) ? value->string : text_of(json_excerpt(path->heap, value));
  bool is_plain = text.length > 0;
  for (size_t i = 0; i < text.length; i++)
    is_plain = is_plain && !is_one_of(text.bytes[i], "]\"'\n");
  buffer_add_byte(path, '[');
  (is_name(field) ? buffer_add : write_quoted)(path, field);
  buffer_add_byte(path, '=');
  (is_plain ? buffer_add : write_quoted)(path, text);
  buffer_add_byte(path, ']');
}

static void write_trail(Buffer *out, const Trail *trail) {
  if (!trail) return;
  write_trail(out, trail->up);
  if (trail->key) {
    path_add_key(out, trail->key->string);
  } else {
    buffer_format(out, "[%zu]", trail->position + 1);
  }
}

Text trail_text(Heap *heap, const Trail *trail) {
  Buffer out = buffer_new(heap);
  write_trail(&out, trail);
  return buffer_text(&out);
}

bool trail_matches(const Trail *trail, const Path *path) {
  size_t left = path->count;
  for (; trail; trail = trail->up) {
    const Step *step = left ? &path->steps[left - 1] : NULL;
    if (!trail->key && (!step || step->kind == STEP_KEY)) continue;
    if (!step || step->kind == STEP_MATCH) return false;
    bool agrees =
        trail->key ? text_equal(trail->key->string, step->key) : trail->position + 1 == step->index;
    if (step->kind != STEP_ALL && !agrees) return false;
    left--;
  }
  return left == 0;
}
