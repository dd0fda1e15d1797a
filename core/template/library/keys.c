/* Generating private keys. */
#include <openssl/core_names.h>
#include <openssl/dsa.h>
#include <openssl/ec.h>
#include <openssl/param_build.h>

#include "core/template/library/crypto.h"

enum { RSA_EXPONENT = 65537 };

/* The numbers of an RSA key, in the order of RSA_NAMES. */
enum { MODULUS, PUBLIC, PRIVATE, P, Q, PRIVATE_FOR_P, PRIVATE_FOR_Q, Q_INVERSE, RSA_COUNT };

static const char *const RSA_NAMES[RSA_COUNT] = {
    OSSL_PKEY_PARAM_RSA_N,         OSSL_PKEY_PARAM_RSA_E,           OSSL_PKEY_PARAM_RSA_D,
    OSSL_PKEY_PARAM_RSA_FACTOR1,   OSSL_PKEY_PARAM_RSA_FACTOR2,     OSSL_PKEY_PARAM_RSA_EXPONENT1,
    OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1};

/* A prime that is not 1 modulo the exponent, so that the exponent has an inverse. */
static bool generate_factor(BIGNUM *prime, int bits, BN_CTX *scratch) {
  do {
    if (!BN_generate_prime_ex2(prime, bits, false, NULL, NULL, NULL, scratch)) return false;
  } while (BN_mod_word(prime, RSA_EXPONENT) == 1);
  return true;
}

static bool generate_rsa_numbers(BIGNUM *numbers[RSA_COUNT], int bits, BN_CTX *scratch) {
  for (size_t i = 0; i < RSA_COUNT; i++)
    numbers[i] = BN_CTX_get(scratch);
  BIGNUM *below_p = BN_CTX_get(scratch);
  BIGNUM *below_q = BN_CTX_get(scratch);
  BIGNUM *totient = BN_CTX_get(scratch);
  if (!totient) return false;
  BIGNUM *const secrets[] = {numbers[PRIVATE], numbers[P], numbers[Q], below_p, below_q, totient};
  for (size_t i = 0; i < COUNT_OF(secrets); i++)
    BN_set_flags(secrets[i], BN_FLG_CONSTTIME);
  return generate_factor(numbers[P], bits / 2, scratch) &&
         generate_factor(numbers[Q], bits / 2, scratch) &&
         BN_set_word(numbers[PUBLIC], RSA_EXPONENT) &&
         BN_mul(numbers[MODULUS], numbers[P], numbers[Q], scratch) &&
         BN_sub(below_p, numbers[P], BN_value_one()) &&
         BN_sub(below_q, numbers[Q], BN_value_one()) &&
         BN_mul(totient, below_p, below_q, scratch) &&
         BN_mod_inverse(numbers[PRIVATE], numbers[PUBLIC], totient, scratch) &&
         BN_mod(numbers[PRIVATE_FOR_P], numbers[PRIVATE], below_p, scratch) &&
         BN_mod(numbers[PRIVATE_FOR_Q], numbers[PRIVATE], below_q, scratch) &&
         BN_mod_inverse(numbers[Q_INVERSE], numbers[Q], numbers[P], scratch);
}

/* From libcrypto's primes. Its own RSA generator follows FIPS 186-4 and takes several times as long
 * as Helm's, which matters because many charts make two keys on every render. */
static EVP_PKEY *generate_rsa(int bits) {
  BN_CTX *scratch = BN_CTX_secure_new();
  OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
  EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
  BIGNUM *numbers[RSA_COUNT];
  if (scratch) BN_CTX_start(scratch);
  bool is_ready = scratch && builder && maker && generate_rsa_numbers(numbers, bits, scratch);
  for (size_t i = 0; is_ready && i < RSA_COUNT; i++)
    is_ready = OSSL_PARAM_BLD_push_BN(builder, RSA_NAMES[i], numbers[i]);

  OSSL_PARAM *parameters = is_ready ? OSSL_PARAM_BLD_to_param(builder) : NULL;
  EVP_PKEY *key = NULL;
  if (parameters && EVP_PKEY_fromdata_init(maker) > 0)
    EVP_PKEY_fromdata(maker, &key, EVP_PKEY_KEYPAIR, parameters);
  OSSL_PARAM_free(parameters);
  EVP_PKEY_CTX_free(maker);
  OSSL_PARAM_BLD_free(builder);
  BN_CTX_free(scratch);
  return key;
}

static EVP_PKEY *generate_dsa(void) {
  EVP_PKEY *group = NULL;
  EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "DSA", NULL);
  if (maker && EVP_PKEY_paramgen_init(maker) > 0 &&
      EVP_PKEY_CTX_set_dsa_paramgen_bits(maker, 2048) > 0 &&
      EVP_PKEY_CTX_set_dsa_paramgen_q_bits(maker, 256) > 0)
    EVP_PKEY_paramgen(maker, &group);
  EVP_PKEY_CTX_free(maker);

  EVP_PKEY *key = NULL;
  maker = group ? EVP_PKEY_CTX_new_from_pkey(NULL, group, NULL) : NULL;
  if (maker && EVP_PKEY_keygen_init(maker) > 0) EVP_PKEY_keygen(maker, &key);
  EVP_PKEY_CTX_free(maker);
  EVP_PKEY_free(group);
  return key;
}

EVP_PKEY *key_generate(Call *call, Text kind, int rsa_bits) {
  call_warn_of_chance(call);
  if (text_is(kind, "ed25519") || call->run->engine->surroundings->fixed_random) {
    unsigned char seed[32];
    call_fill_random(call, seed, sizeof seed);
    return EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, sizeof seed);
  }
  if (text_is(kind, "ecdsa")) return EVP_EC_gen("P-256");
  return text_is(kind, "dsa") ? generate_dsa() : generate_rsa(rsa_bits);
}
