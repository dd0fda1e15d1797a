#include "core/yaml/reread.h"

#include "core/yaml/quote.h"

static bool is_indented(Text text, size_t line) {
  return line < text.length && is_one_of(text.bytes[line], " \t");
}

/* Otherwise kustomize writes it in quotes, which lose nothing. */
static bool stays_folded(Text text) {
  return !examine_content(text).escaped && !text_contains(text, TEXT(" \n")) &&
         !text_ends_with(text, TEXT(" "));
}

/* The break after a line that is not indented needs doubling if the next is not indented either.
 * kustomize looks at the scalar's first line in place of the next. */
static Text refolded(Heap *heap, Text text) {
  Buffer out = buffer_new(heap);
  size_t line = text_span(text, "\n");
  bool doubles = !is_indented(text, line);
  buffer_repeat(&out, '\n', line);
  while (line < text.length) {
    size_t end = text_find(text, TEXT("\n"), line);
    if (end == TEXT_NOT_FOUND) end = text.length;
    size_t breaks = text_span(text_from(text, end), "\n");
    size_t next = end + breaks;
    bool is_last = next == text.length;
    if (!is_indented(text, line) && !(is_last && breaks <= 1))
      breaks = breaks + doubles - (!is_last && !is_indented(text, next));
    buffer_add(&out, text_slice(text, line, end));
    buffer_repeat(&out, breaks ? '\n' : ' ', breaks || is_last ? breaks : 1);
    line = next;
  }
  return buffer_text(&out);
}

/* A bare `key:`, or what a replacement made of empty text. */
static bool is_written_as_nothing(const Node *value) {
  if (value->type != TYPE_NULL) return false;
  const Source *source = value->origin.source;
  return is_bare_null(value) || (source && source->text.bytes && !source->text.length);
}

static Node *reread_scalar(Heap *heap, Node *value, bool is_in_flow) {
  if (is_in_flow && is_written_as_nothing(value)) return string_new(heap, value->origin, TEXT(""));
  if (!is_string(value) || value->style != STYLE_FOLDED || !stays_folded(value->string))
    return value;
  Text text = refolded(heap, value->string);
  return text_equal(text, value->string) ? value : string_new(heap, value->origin, text);
}

static void reread(Heap *heap, Node *collection, const Node *except, bool is_in_flow, int depth) {
  check_depth(heap, collection->origin, depth);
  tree_prefetch(collection);
  is_in_flow |= collection->style == STYLE_FLOW;
  for (size_t i = 0; collection != except && i < collection->count; i++) {
    Entry *entry = tree_entry(collection, i);
    if (is_collection(entry->value)) {
      reread(heap, entry->value, except, is_in_flow, depth + 1);
    } else {
      entry->value = reread_scalar(heap, entry->value, is_in_flow);
    }
  }
}

void reread_as_kustomize(Heap *heap, Node *collection, const Node *except) {
  reread(heap, collection, except, false, 1);
}
