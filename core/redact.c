#include "core/redact.h"

#include "core/buffer.h"

bool has_secret(const Node *secrets, Text text) {
  for (size_t i = 0; secrets && i < secrets->count; i++) {
    if (text_contains(text, tree_entry(secrets, i)->key->string)) return true;
  }
  return false;
}

Text redact(Heap *heap, const Node *secrets, Text text) {
  if (!has_secret(secrets, text)) return text;
  // All are marked first, since replacing one could break up another that holds it.
  bool *hidden = heap_array(heap, text.length, sizeof *hidden);
  for (size_t i = 0; i < secrets->count; i++) {
    Text secret = tree_entry(secrets, i)->key->string;
    for (size_t at = 0; (at = text_find(text, secret, at)) != TEXT_NOT_FOUND; at += secret.length)
      memset(hidden + at, true, secret.length);
  }

  Buffer out = buffer_new(heap);
  for (size_t at = 0; at < text.length; at++) {
    if (!hidden[at]) {
      buffer_add_byte(&out, text.bytes[at]);
    } else if (at == 0 || !hidden[at - 1]) {
      buffer_add_string(&out, REDACTED);
    }
  }
  return buffer_text(&out);
}
