#include "core/sha256.h"

/* The EVP interface takes longer to start than a whole small run does. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include "core/buffer.h"

Text sha256_hex(Heap *heap, Text bytes) {
  SHA256_CTX context;
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.bytes, bytes.length);
  SHA256_Final(digest, &context);

  Buffer hex = buffer_new(heap);
  buffer_add_hexadecimal(&hex, (Text){(const char *)digest, sizeof digest});
  return buffer_text(&hex);
}
