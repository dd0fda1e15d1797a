/* A growing run of bytes on the heap, for building text or a temporary array. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include <stdarg.h>

#include "core/heap.h"

typedef struct Buffer {
  Heap *heap;
  char *bytes; /* moves as the buffer grows */
  size_t length, capacity;
} Buffer;

static inline Buffer buffer_new(Heap *heap) {
  return (Buffer){.heap = heap};
}

/* For work that is done once for each file or document: an empty buffer with the bytes that were
 * last given back, which are still in the cache. */
Buffer buffer_borrow(Heap *heap);

/* Nothing may point into the bytes any more. A failure may skip this. */
void buffer_give_back(Buffer *buffer);

void buffer_grow(Buffer *buffer, size_t more);

/* Lengthens the buffer by `size` bytes, and returns them for the caller to fill. */
static inline char *buffer_extend(Buffer *buffer, size_t size) {
  // One byte is always spare, for the NUL that buffer_text adds.
  if (buffer->capacity - buffer->length <= size) buffer_grow(buffer, size);
  buffer->length += size;
  return buffer->bytes + buffer->length - size;
}

static inline void buffer_push(Buffer *buffer, const void *item, size_t size) {
  if (size) memcpy(buffer_extend(buffer, size), item, size);
}

/* The array that buffer_push has built. */
static inline void *buffer_items(const Buffer *buffer) {
  return buffer->bytes;
}

static inline void buffer_add(Buffer *buffer, Text text) {
  buffer_push(buffer, text.bytes, text.length);
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
  buffer_add(buffer, text_of(string));
}

static inline void buffer_add_byte(Buffer *buffer, char byte) {
  *buffer_extend(buffer, 1) = byte;
}

static inline void buffer_repeat(Buffer *buffer, char byte, size_t count) {
  memset(buffer_extend(buffer, count), byte, count);
}

void buffer_add_character(Buffer *buffer, uint32_t character);

/* Adds two lower-case digits for each byte. */
void buffer_add_hexadecimal(Buffer *buffer, Text bytes);

/* Adds `text` with each byte that is not valid UTF-8 replaced by U+FFFD. */
void buffer_add_valid_utf8(Buffer *buffer, Text text);

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The content so far, ending with a NUL. Its bytes are a heap object. */
Text buffer_text(Buffer *buffer);

/* These return heap objects that end with a NUL. */
Text text_copy(Heap *heap, Text text);
Text text_join(Heap *heap, Text first, Text second);
Text text_format(Heap *heap, const char *format, ...) PRINTF_LIKE(2, 3);
Text text_format_list(Heap *heap, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
