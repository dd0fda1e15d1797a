/* Argo CD's older templates, in which `{{ key }}` stands for a parameter and nothing runs. */
#include "core/recent.h"
#include "core/template/expand.h"
#include "core/unicode.h"

/* A string that comes out the same keeps its spelling. */
static Node *rendered_string(Heap *heap, const Node *string, Text text) {
  return text_equal(string->string, text) ? (Node *)string
                                          : recent_string(heap, string->origin, text);
}

/* Argo CD takes a string for a template only if some line opens and closes a tag. */
static bool has_tag_on_one_line(Text text) {
  for (size_t at = 0; (at = text_find(text, TEXT("{{"), at)) != TEXT_NOT_FOUND;) {
    size_t end = text_find(text, TEXT("\n"), at);
    if (end == TEXT_NOT_FOUND) end = text.length;
    if (text_contains(text_slice(text, at + 2, end), TEXT("}}"))) return true;
    at = end;
  }
  return false;
}

/* Writes the text from `at` to the end of the tag that opens at `start`, and returns that end. */
static size_t write_through_tag(Walk *walk, const Node *string, const Source *source, size_t at,
                                size_t start) {
  Run *run = &walk->run;
  size_t close = text_find(string->string, TEXT("}}"), start + 2);
  if (close == TEXT_NOT_FOUND) fail(walk->heap, string, "a {{ in this string has no }}; close it");
  size_t end = close + 2;
  Text name = unicode_trim_space(text_slice(string->string, start + 2, close));
  const Node *value = name.length ? map_get(walk->data, name) : NULL;
  run_add_piece(run, origin_at(source, at, end), NULL, 0);
  buffer_add(&run->out, text_slice(string->string, at, is_string(value) ? start : end));
  if (is_string(value)) {
    run_add_piece(run, origin_at(source, start, end), value, 0);
    buffer_add(&run->out, value->string);
  }
  check_text_size(&run->out, 0);
  return end;
}

static Node *substitute_tags(Walk *walk, const Node *string, bool is_key) {
  (void)is_key;
  Text text = string->string;
  if (!has_tag_on_one_line(text)) return (Node *)string;
  Run *run = &walk->run;
  run->out.length = 0;
  const Source *source =
      run->is_mapped ? source_of_string(walk->heap, TEXT("template"), string) : NULL;
  size_t at = 0;
  for (size_t start; (start = text_find(text, TEXT("{{"), at)) != TEXT_NOT_FOUND;)
    at = write_through_tag(walk, string, source, at, start);
  run_add_piece(run, origin_at(source, at, text.length), NULL, 0);
  buffer_add(&run->out, text_from(text, at));
  if (!run->is_mapped) return rendered_string(walk->heap, string, buffer_text(&run->out));
  Node *output = run_take_string(run, (Mark){0}, string->origin);
  output->origin = string->origin;
  return output;
}

Node *template_substitute(Heap *heap, const Node *tree, const Node *parameters) {
  Walk walk = {.heap = heap,
               .opening = TEXT("{{"),
               .render = substitute_tags,
               .expansion = &(Expansion){.options.dialect = DIALECT_ARGO},
               .data = (Node *)parameters,
               .run = {.heap = heap, .out = buffer_new(heap), .pieces = buffer_new(heap)}};
  return expand_tree(&walk, tree);
}
