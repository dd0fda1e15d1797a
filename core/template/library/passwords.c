/* Hashing and deriving passwords, and encrypting with one. */
#include <arpa/inet.h>
#include <crypt.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "core/base64.h"
#include "core/template/library/crypto.h"

enum { BCRYPT_COST = 10, LONGEST_BCRYPT_PASSWORD = 72, AES_BLOCK = 16, AES_KEY = 32 };
enum { DECRYPTING, ENCRYPTING };

/* bcrypt */

static void write_bcrypt(Call *call, Text password) {
  if (password.length > LONGEST_BCRYPT_PASSWORD) {
    buffer_add_string(call->out, "failed to encrypt string with bcrypt: bcrypt: password length "
                                 "exceeds 72 bytes");
    return;
  }
  if (strlen(password.bytes) < password.length) call_fail(call, "the password holds a NUL byte");
  char salt[16];
  char setting[CRYPT_GENSALT_OUTPUT_SIZE];
  call_fill_random(call, salt, sizeof salt);
  struct crypt_data *work = heap_array(call->heap, 1, sizeof *work);
  if (!crypt_gensalt_rn("$2a$", BCRYPT_COST, salt, sizeof salt, setting, sizeof setting) ||
      !crypt_rn(password.bytes, setting, work, sizeof *work))
    call_fail(call, "libcrypt does not offer bcrypt");
  buffer_add_string(call->out, work->output);
}

static Node *function_bcrypt(Call *call) {
  write_bcrypt(call, text_at(call, 0));
  return result_written(call);
}

static Node *function_htpasswd(Call *call) {
  Text user = text_at(call, 0);
  if (text_contains(user, TEXT(":"))) {
    buffer_format(call->out, "invalid username: %s", user.bytes);
  } else {
    buffer_format(call->out, "%s:", user.bytes);
    write_bcrypt(call, text_at(call, 1));
  }
  return result_written(call);
}

/* The Master Password algorithm */

/* The patterns of a kind of password, with a space after each; NULL for an unknown kind. */
static const char *patterns_of(Text kind) {
  static const char *const kinds[][2] = {
      {"maximum", "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno "},
      {"long", "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv "
               "CvccCvcvCvcvno CvcvnoCvccCvcv CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc "
               "CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv CvccCvccCvcvno "
               "CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc "
               "CvccCvcvCvccno "},
      {"medium", "CvcnoCvc CvcCvcno "},
      {"short", "Cvcn "},
      {"basic", "aaanaaan aannaaan aaannaaa "},
      {"pin", "nnnn "},
  };
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (text_is(kind, kinds[i][0])) return kinds[i][1];
  }
  return NULL;
}

static const char *const PATTERN_ALPHABETS[0x80] = {
    ['C'] = "BCDFGHJKLMNPQRSTVWXYZ",
    ['v'] = "aeiou",
    ['c'] = "bcdfghjklmnpqrstvwxyz",
    ['a'] = "AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
    ['n'] = DIGITS,
    ['o'] = "@&%?,=[]_:-+*$#!'^~;()/.",
    ['x'] = "AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
};

static void add_big_endian(Buffer *out, size_t number) {
  buffer_push(out, &(uint32_t){htonl((uint32_t)number)}, sizeof(uint32_t));
}

static Buffer scoped_name(Heap *heap, Text name) {
  Buffer out = buffer_new(heap);
  buffer_add_string(&out, "com.lyndir.masterpassword");
  add_big_endian(&out, name.length);
  buffer_add(&out, name);
  return out;
}

/* Takes a counter, a kind, the master password, a user and a site. */
static Node *function_derive_password(Call *call) {
  const char *patterns = patterns_of(text_at(call, 1));
  if (!patterns) {
    buffer_format(call->out, "cannot find password template %s", text_at(call, 1).bytes);
    return result_written(call);
  }
  Text password = text_at(call, 2);
  Buffer salt = scoped_name(call->heap, text_at(call, 3));
  Buffer site = scoped_name(call->heap, text_at(call, 4));
  add_big_endian(&site, (size_t)integer_at(call, 0));
  unsigned char key[64];
  unsigned char seed[EVP_MAX_MD_SIZE];
  crypto_start(call);
  bool derived = EVP_PBE_scrypt(password.bytes, password.length, buffer_items(&salt), salt.length,
                                32768, 8, 2, 64 << 20, key, sizeof key) &&
                 HMAC(EVP_sha256(), key, sizeof key, buffer_items(&site), site.length, seed, NULL);
  crypto_check(call, derived, "failed to derive the password");

  size_t length = strcspn(patterns, " ");
  const char *pattern = patterns + seed[0] % (strlen(patterns) / (length + 1)) * (length + 1);
  for (size_t i = 0; i < length; i++) {
    const char *alphabet = PATTERN_ALPHABETS[(size_t)pattern[i]];
    buffer_add_byte(call->out, alphabet[seed[i + 1] % strlen(alphabet)]);
  }
  return result_written(call);
}

/* AES-256 in CBC mode, keyed with the password itself. The IV comes before the ciphertext. */

static void run_aes(Call *call, Buffer *out, const unsigned char *iv, Text input) {
  unsigned char key[AES_KEY] = {0};
  Text password = text_at(call, 0);
  memcpy(key, password.bytes, password.length < sizeof key ? password.length : sizeof key);
  size_t start = out->length;
  unsigned char *output = (unsigned char *)buffer_extend(out, input.length + AES_BLOCK);
  int most = 0;
  int last = 0;
  crypto_start(call);
  EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
  bool succeeded =
      cipher && EVP_CipherInit_ex(cipher, EVP_aes_256_cbc(), NULL, key, iv, call->variant) &&
      EVP_CipherUpdate(cipher, output, &most, unsigned_bytes(input), (int)input.length) &&
      EVP_CipherFinal_ex(cipher, output + most, &last);
  EVP_CIPHER_CTX_free(cipher);
  crypto_check(call, succeeded, "the password is wrong, or the text is damaged");
  out->length = start + (size_t)most + (size_t)last;
}

static Node *function_encrypt_aes(Call *call) {
  if (!text_at(call, 1).length) return call->arguments[1];
  unsigned char iv[AES_BLOCK];
  call_fill_random(call, iv, sizeof iv);
  Buffer sealed = buffer_new(call->heap);
  buffer_push(&sealed, iv, sizeof iv);
  run_aes(call, &sealed, iv, text_at(call, 1));
  base64_encode(call->out, buffer_text(&sealed));
  return result_written(call);
}

static Node *function_decrypt_aes(Call *call) {
  if (!text_at(call, 1).length) return call->arguments[1];
  Buffer sealed = buffer_new(call->heap);
  if (!base64_decode(&sealed, text_at(call, 1)) || sealed.length <= AES_BLOCK)
    call_fail(call, "the text is not one that encryptAES made");
  run_aes(call, call->out, buffer_items(&sealed), text_from(buffer_text(&sealed), AES_BLOCK));
  return result_written(call);
}

const Function PASSWORD_FUNCTIONS[] = {
    {"bcrypt", "s", function_bcrypt, 0},
    {"htpasswd", "ss", function_htpasswd, 0},
    {"derivePassword", "nssss", function_derive_password, 0},
    {"encryptAES", "ss", function_encrypt_aes, ENCRYPTING},
    {"decryptAES", "ss", function_decrypt_aes, DECRYPTING},
    {0},
};
