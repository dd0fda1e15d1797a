/* A value is a byte for its Type, and then its bits, its text, or its count and its entries. */
#include "core/diff/pack.h"

#include "core/buffer.h"

/* Seven bits to a byte, the lowest first. */
static void write_count(Buffer *out, size_t count) {
  for (; count >= 0x80; count >>= 7)
    buffer_add_byte(out, (char)(count | 0x80));
  buffer_add_byte(out, (char)count);
}

static void write_text(Buffer *out, Text text) {
  write_count(out, text.length);
  buffer_add(out, text);
}

static void write_value(Buffer *out, const Node *value, int depth) {
  buffer_add_byte(out, (char)value->type);
  if (value->type == TYPE_BOOLEAN) write_count(out, value->boolean);
  if (is_number(value)) buffer_push(out, &value->integer, sizeof value->integer);
  if (is_string(value)) write_text(out, value->string);
  if (!is_collection(value)) return;

  check_depth(out->heap, value->origin, depth);
  write_count(out, value->count);
  for (size_t i = 0; i < value->count; i++) {
    const Entry *entry = tree_entry(value, i);
    if (entry->key) write_text(out, entry->key->string);
    write_value(out, entry->value, depth + 1);
  }
}

Text value_pack(Heap *heap, const Node *value) {
  Buffer out = buffer_new(heap);
  write_value(&out, value, 1);
  return buffer_text(&out);
}

static const char *take(Heap *heap, Text *rest, size_t size) {
  if (size > rest->length) fail_at(heap, NO_ORIGIN, "a packed value is cut short");
  *rest = text_from(*rest, size);
  return rest->bytes - size;
}

static size_t read_count(Heap *heap, Text *rest) {
  size_t count = 0;
  for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
    byte = (unsigned char)*take(heap, rest, 1);
    count |= (size_t)(byte & 0x7F) << shift;
  }
  return count;
}

static Node *read_string(Heap *heap, Text *rest) {
  size_t length = read_count(heap, rest);
  return string_new(heap, NO_ORIGIN, (Text){take(heap, rest, length), length});
}

static Node *read_number(Heap *heap, Text *rest, Type type) {
  Node *number =
      type == TYPE_INTEGER ? integer_new(heap, NO_ORIGIN, 0) : float_new(heap, NO_ORIGIN, 0);
  memcpy(&number->integer, take(heap, rest, sizeof number->integer), sizeof number->integer);
  return number;
}

static Node *read_value(Heap *heap, Text *rest) {
  Type type = (Type)*take(heap, rest, 1);
  if (type == TYPE_NULL) return null_new(heap, NO_ORIGIN);
  if (type == TYPE_BOOLEAN) return boolean_new(heap, NO_ORIGIN, read_count(heap, rest));
  if (type == TYPE_INTEGER || type == TYPE_FLOAT) return read_number(heap, rest, type);
  if (type == TYPE_STRING) return read_string(heap, rest);

  size_t count = read_count(heap, rest);
  Node *collection = collection_new(heap, NO_ORIGIN, type, count);
  for (size_t i = 0; i < count; i++) {
    Node *key = type == TYPE_MAP ? read_string(heap, rest) : NULL;
    tree_append(heap, collection, (Entry){.key = key, .value = read_value(heap, rest)});
  }
  return collection;
}

Node *value_unpack(Heap *heap, Text bytes) {
  return read_value(heap, &bytes);
}
