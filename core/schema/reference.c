/* Follows a `$ref` within its own document. */
#include "core/number.h"
#include "core/schema/shape.h"

/* A step of a JSON pointer in a URI, which has the escapes of both. */
static Text unescape(Heap *heap, Text step) {
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < step.length; i++) {
    Text rest = text_from(step, i);
    int64_t code = 0;
    if (text_starts_with(rest, TEXT("~0")) || text_starts_with(rest, TEXT("~1"))) {
      buffer_add_byte(&out, step.bytes[++i] == '0' ? '~' : '/');
    } else if (rest.bytes[0] == '%' && rest.length >= 3 &&
               number_parse_integer(text_slice(rest, 1, 3), 16, &code)) {
      buffer_add_byte(&out, (char)code);
      i += 2;
    } else {
      buffer_add_byte(&out, rest.bytes[0]);
    }
  }
  return buffer_text(&out);
}

static const Node *follow_pointer(Heap *heap, const Node *node, Text pointer) {
  while (node && pointer.length) {
    size_t end = text_find(pointer, TEXT("/"), 1);
    if (end == TEXT_NOT_FOUND) end = pointer.length;
    Text step = unescape(heap, text_slice(pointer, 1, end));
    int64_t position = 0;
    bool is_item = is_list(node) && number_parse_integer(step, 10, &position) && position >= 0 &&
                   position < node->count;
    node = is_item ? tree_value(node, (size_t)position) : map_get(node, step);
    pointer = text_from(pointer, end);
  }
  return node;
}

/* The first schema whose `keyword` is `name`. */
static const Node *find_named(Heap *heap, const Node *node, const char *keyword, Text name,
                              int depth) {
  if (!is_collection(node)) return NULL;
  check_depth(heap, node->origin, depth);
  const Node *own = map_field(node, keyword);
  if (is_string(own) && text_equal(own->string, name)) return node;
  for (size_t i = 0; i < node->count; i++) {
    const Node *found = find_named(heap, tree_value(node, i), keyword, name, depth + 1);
    if (found) return found;
  }
  return NULL;
}

const Node *reference_find(Heap *heap, const Node *document, Text reference) {
  size_t mark = text_find(reference, TEXT("#"), 0);
  if (mark == TEXT_NOT_FOUND) return find_named(heap, document, "$id", reference, 1);
  if (mark > 0) document = find_named(heap, document, "$id", text_slice(reference, 0, mark), 1);
  Text fragment = text_from(reference, mark + 1);
  if (!fragment.length || fragment.bytes[0] == '/') return follow_pointer(heap, document, fragment);
  const Node *anchored = find_named(heap, document, "$anchor", fragment, 1);
  return anchored ? anchored : find_named(heap, document, "$id", text_from(reference, mark), 1);
}
