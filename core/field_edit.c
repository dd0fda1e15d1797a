#include "core/field_edit.h"

#include "core/buffer.h"
#include "core/history.h"
#include "core/yaml/resolve.h"

/* NULL to leave the old value. */
static Node *edited(Heap *heap, const Node *old, FieldEdit edit, Node *value) {
  Text old_text = is_absent(old) ? TEXT("") : scalar_spelling(heap, old);
  Text text = scalar_spelling(heap, value);
  switch (edit) {
  case EDIT_FILL:
    return old_text.length ? NULL : value;
  case EDIT_RETYPE:
    return is_string(old) && old->style > STYLE_PLAIN ? string_new(heap, value->origin, text)
                                                      : value;
  case EDIT_PREFIX:
    return string_new(heap, value->origin, text_join(heap, text, old_text));
  case EDIT_SUFFIX:
    return string_new(heap, value->origin, text_join(heap, old_text, text));
  default:
    return value;
  }
}

void field_edit(Heap *heap, Field field, FieldEdit edit, Node *value) {
  const Node *old = map_get(field.holder, field.key);
  if (is_collection(old))
    fail(heap, old, "%.*s must be a scalar, not %s, to take what %s sets", TEXT_ARGS(field.key),
         type_phrase(old), origin_describe(heap, value->origin));
  Node *result = edited(heap, old, edit, value);
  if (result) map_override(heap, field.holder, field.key, result);
}

Node *field_map(Heap *heap, Field field, const Node *values) {
  Node *map = map_get(field.holder, field.key);
  if (!is_absent(map) && !is_map(map))
    fail(heap, map, "%.*s must be a map, not %s, to take what %s sets", TEXT_ARGS(field.key),
         type_phrase(map), origin_describe(heap, values->origin));
  return is_map(map) ? map : NULL;
}

void map_stamp(Heap *heap, Node *map, const Node *values) {
  for (size_t i = 0; i < values->count; i++) {
    const Entry *entry = tree_entry(values, i);
    if (is_absent(entry->value)) {
      map_remove(heap, map, entry->key->string, entry->value->origin);
    } else {
      map_override(heap, map, entry->key->string, tree_copy(heap, entry->value));
    }
  }
}
