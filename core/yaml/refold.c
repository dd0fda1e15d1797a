#include "core/yaml/refold.h"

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

static void refold(Heap *heap, Node *collection, const Node *except, int depth) {
  check_depth(heap, collection->origin, depth);
  tree_prefetch(collection);
  for (size_t i = 0; collection != except && i < collection->count; i++) {
    Entry *entry = tree_entry(collection, i);
    Node *value = entry->value;
    if (is_collection(value)) refold(heap, value, except, depth + 1);
    if (!is_string(value) || value->style != STYLE_FOLDED || !stays_folded(value->string)) continue;
    Text text = refolded(heap, value->string);
    if (!text_equal(text, value->string)) entry->value = string_new(heap, value->origin, text);
  }
}

void refold_as_kustomize(Heap *heap, Node *collection, const Node *except) {
  refold(heap, collection, except, 1);
}
