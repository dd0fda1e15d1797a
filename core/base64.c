#include "core/base64.h"

#include <limits.h>
#include <openssl/evp.h>

void base64_encode(Buffer *out, Text bytes) {
  if (bytes.length > INT_MAX / 2) fail_out_of_memory(out->heap);
  char *encoded = buffer_extend(out, (bytes.length + 2) / 3 * 4);
  EVP_EncodeBlock((unsigned char *)encoded, (const unsigned char *)bytes.bytes, (int)bytes.length);
}

bool base64_decode(Buffer *out, Text text) {
  if (text.length > INT_MAX) fail_out_of_memory(out->heap);
  // libcrypto takes padding anywhere and spaces at the ends, so those are checked here.
  Buffer symbols = buffer_new(out->heap);
  size_t padding = 0;
  for (size_t i = 0; i < text.length; i++) {
    char symbol = text.bytes[i];
    if (symbol == '\n' || symbol == '\r') continue;
    bool is_data = is_letter(symbol) || is_digit(symbol) || symbol == '+' || symbol == '/';
    if (is_data ? padding > 0 : symbol != '=') return false;
    padding += !is_data;
    buffer_add_byte(&symbols, symbol);
  }
  if (symbols.length % 4 || padding > 2) return false;

  Text clean = buffer_text(&symbols);
  char *decoded = buffer_extend(out, clean.length / 4 * 3);
  EVP_DecodeBlock((unsigned char *)decoded, (const unsigned char *)clean.bytes, (int)clean.length);
  out->length -= padding;
  return true;
}
