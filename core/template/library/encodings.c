/* Base64, base32 and digests. */

// The plain digest functions need no providers, which take milliseconds to load.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <zlib.h>

#include "core/base64.h"
#include "core/sha256.h"
#include "core/template/library/library.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct Alphabet {
  const char *name, *symbols;
  size_t group;           /* the symbols that padding fills up to */
  const char *may_end_at; /* the counts of symbols, as digits, that a last group can have */
} Alphabet;

static const Alphabet BASE64 = {"base64", LETTERS "abcdefghijklmnopqrstuvwxyz0123456789+/", 4,
                                "23"};
static const Alphabet BASE32 = {"base32", LETTERS "234567", 8, "2457"};

/* The offset that Go blames in `text`, or TEXT_NOT_FOUND if it is well formed. */
static size_t find_fault(const Alphabet *alphabet, Text text) {
  size_t count = 0;
  size_t at = 0;
  for (; at < text.length && text.bytes[at] != '='; at++) {
    if (is_one_of(text.bytes[at], "\r\n")) continue;
    if (!is_one_of(text.bytes[at], alphabet->symbols)) return at;
    count = (count + 1) % alphabet->group;
  }
  if (at == text.length) return count ? at - count : TEXT_NOT_FOUND;
  if (!is_one_of((char)('0' + count), alphabet->may_end_at)) return at;
  for (; count < alphabet->group; count++, at++) {
    at += text_span(text_from(text, at), "\r\n");
    if (at == text.length) return at;
    if (text.bytes[at] != '=') return at - 1;
  }
  at += text_span(text_from(text, at), "\r\n");
  return at < text.length ? at : TEXT_NOT_FOUND;
}

/* Sprig gives the complaint as the result, where it passes for data. */
static Node *refuse_encoding(Call *call, const Alphabet *alphabet) {
  size_t fault = find_fault(alphabet, text_at(call, 0));
  buffer_format(call->out, "illegal %s data at input byte %zu", alphabet->name, fault);
  Node *complaint = result_written(call);
  if (call->run->dialect == DIALECT_DEFAULT) call_fail(call, "%s", complaint->string.bytes);
  return complaint;
}

static Node *function_b64enc(Call *call) {
  base64_encode(call->out, text_at(call, 0));
  return result_written(call);
}

static Node *function_b64dec(Call *call) {
  if (!base64_decode(call->out, text_at(call, 0))) return refuse_encoding(call, &BASE64);
  return result_written(call);
}

static Node *function_b32enc(Call *call) {
  Text text = text_at(call, 0);
  size_t count = 0;
  for (size_t bit = 0; bit < text.length * 8; bit += 5, count++) {
    // The NUL after the text supplies the bits past its end.
    unsigned pair =
        (unsigned char)text.bytes[bit / 8] * 256U + (unsigned char)text.bytes[bit / 8 + 1];
    buffer_add_byte(call->out, BASE32.symbols[(pair >> (11 - bit % 8)) & 31]);
  }
  buffer_repeat(call->out, '=', (BASE32.group - count % BASE32.group) % BASE32.group);
  return result_written(call);
}

static Node *function_b32dec(Call *call) {
  Text text = text_at(call, 0);
  if (find_fault(&BASE32, text) != TEXT_NOT_FOUND) return refuse_encoding(call, &BASE32);
  unsigned pending = 0;
  unsigned bits = 0;
  for (size_t i = 0; i < text.length; i++) {
    const char *symbol = strchr(BASE32.symbols, text.bytes[i]);
    if (!symbol) continue;
    pending = pending << 5 | (unsigned)(symbol - BASE32.symbols);
    bits += 5;
    if (bits < 8) continue;
    bits -= 8;
    buffer_add_byte(call->out, (char)(pending >> bits));
  }
  return result_written(call);
}

static Node *result_hexadecimal(Call *call, const unsigned char *digest, size_t size) {
  buffer_add_hexadecimal(call->out, (Text){(const char *)digest, size});
  return result_written(call);
}

static Node *function_sha1sum(Call *call) {
  unsigned char digest[SHA_DIGEST_LENGTH];
  SHA_CTX state;
  SHA1_Init(&state);
  SHA1_Update(&state, text_at(call, 0).bytes, text_at(call, 0).length);
  SHA1_Final(digest, &state);
  return result_hexadecimal(call, digest, sizeof digest);
}

static Node *function_sha256sum(Call *call) {
  return result_text(call, sha256_hex(call->heap, text_at(call, 0)));
}

static Node *function_sha512sum(Call *call) {
  unsigned char digest[SHA512_DIGEST_LENGTH];
  SHA512_CTX state;
  SHA512_Init(&state);
  SHA512_Update(&state, text_at(call, 0).bytes, text_at(call, 0).length);
  SHA512_Final(digest, &state);
  return result_hexadecimal(call, digest, sizeof digest);
}

static Node *function_adler32sum(Call *call) {
  Text text = text_at(call, 0);
  buffer_format(call->out, "%lu", adler32_z(1, (const unsigned char *)text.bytes, text.length));
  return result_written(call);
}

const Function ENCODING_FUNCTIONS[] = {
    {"b64enc", "s", function_b64enc, 0},
    {"b64dec", "s", function_b64dec, 0},
    {"b32enc", "s", function_b32enc, 0},
    {"b32dec", "s", function_b32dec, 0},
    {"sha1sum", "s", function_sha1sum, 0},
    {"sha256sum", "s", function_sha256sum, 0},
    {"sha512sum", "s", function_sha512sum, 0},
    {"adler32sum", "s", function_adler32sum, 0},
    {0},
};
