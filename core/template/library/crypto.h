/* What the users of libcrypto's algorithms share. */
#ifndef CORE_TEMPLATE_LIBRARY_CRYPTO_H
#define CORE_TEMPLATE_LIBRARY_CRYPTO_H

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "core/template/library/library.h"

/* Fails with `problem` unless a call into libcrypto succeeded. */
static inline void crypto_check(Call *call, bool succeeded, const char *problem) {
  if (succeeded) return;
  ERR_clear_error();
  call_fail(call, "%s", problem);
}

/* The machine's openssl.cnf must not change a result. */
static inline void crypto_start(Call *call) {
  crypto_check(call, OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL),
               "libcrypto did not start");
}

/* A new key, which the caller frees, or NULL. `kind` is "dsa", "ecdsa" or "ed25519"; else RSA. */
EVP_PKEY *key_generate(Call *call, Text kind, int rsa_bits);

static inline const unsigned char *unsigned_bytes(Text text) {
  return (const unsigned char *)text.bytes;
}

#endif
