#include "core/buffer.h"

#include <stdio.h>

#include "core/utf8.h"

enum { SMALLEST_CAPACITY = 64 };

Buffer buffer_borrow(Heap *heap) {
  if (!heap->spare_count) return buffer_new(heap);
  Spare spare = heap->spares[--heap->spare_count];
  return (Buffer){heap, spare.bytes, 0, spare.capacity};
}

void buffer_give_back(Buffer *buffer) {
  Heap *heap = buffer->heap;
  if (buffer->bytes && heap->spare_count < COUNT_OF(heap->spares))
    heap->spares[heap->spare_count++] = (Spare){buffer->bytes, buffer->capacity};
  *buffer = buffer_new(heap);
}

void buffer_grow(Buffer *buffer, size_t more) {
  if (more > SIZE_MAX / 4) fail_out_of_memory(buffer->heap);
  size_t needed = buffer->length + more + 1;
  size_t capacity = buffer->capacity ? buffer->capacity * 2 : SMALLEST_CAPACITY;
  if (capacity < needed) capacity = needed;
  char *bytes = heap_bytes(buffer->heap, capacity);
  if (buffer->length) memcpy(bytes, buffer->bytes, buffer->length);
  buffer->bytes = bytes;
  buffer->capacity = capacity;
}

void buffer_add_character(Buffer *buffer, uint32_t character) {
  char bytes[UTF8_LONGEST];
  buffer_push(buffer, bytes, utf8_encode(character, bytes));
}

void buffer_add_hexadecimal(Buffer *buffer, Text bytes) {
  for (size_t i = 0; i < bytes.length; i++) {
    unsigned char byte = (unsigned char)bytes.bytes[i];
    buffer_add_byte(buffer, "0123456789abcdef"[byte >> 4]);
    buffer_add_byte(buffer, "0123456789abcdef"[byte & 15]);
  }
}

void buffer_add_valid_utf8(Buffer *buffer, Text text) {
  for (;;) {
    size_t valid = utf8_valid_length(text);
    buffer_push(buffer, text.bytes, valid);
    if (valid == text.length) return;
    buffer_add_character(buffer, UTF8_REPLACEMENT);
    text = text_from(text, valid + 1);
  }
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length < 0) fail_out_of_memory(buffer->heap);
  (void)vsnprintf(buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(buffer, format, arguments);
  va_end(arguments);
}

Text buffer_text(Buffer *buffer) {
  *buffer_extend(buffer, 0) = '\0';
  return (Text){buffer->bytes, buffer->length};
}

Text text_copy(Heap *heap, Text text) {
  char *bytes = heap_bytes(heap, text.length + 1);
  if (text.length) memcpy(bytes, text.bytes, text.length);
  bytes[text.length] = '\0';
  return (Text){bytes, text.length};
}

Text text_join(Heap *heap, Text first, Text second) {
  Buffer buffer = buffer_new(heap);
  buffer_grow(&buffer, first.length + second.length);
  buffer_add(&buffer, first);
  buffer_add(&buffer, second);
  return buffer_text(&buffer);
}

Text text_format_list(Heap *heap, const char *format, va_list arguments) {
  Buffer buffer = buffer_new(heap);
  buffer_format_list(&buffer, format, arguments);
  return buffer_text(&buffer);
}

Text text_format(Heap *heap, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Text text = text_format_list(heap, format, arguments);
  va_end(arguments);
  return text;
}
