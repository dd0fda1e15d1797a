/* Private keys and X.509 certificates. */
#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "core/base64.h"
#include "core/template/library/crypto.h"

enum { IS_AUTHORITY = 1, HAS_SIGNER = 2, HAS_KEY = 4 };
enum { CERTIFICATE_KEY_BITS = 2048, LONE_KEY_BITS = 4096, MOST_DAYS = 1000000 };

/* Owns libcrypto's objects for the length of a call. */
typedef struct Workshop {
  Call *call;
  Cleanup cleanup;
  BIO *pem;
  EVP_PKEY *key, *signer_key;
  X509 *certificate, *signer;
  GENERAL_NAMES *names;
} Workshop;

static void release_workshop(void *resource) {
  Workshop *shop = resource;
  BIO_free(shop->pem);
  EVP_PKEY_free(shop->key);
  EVP_PKEY_free(shop->signer_key);
  X509_free(shop->certificate);
  X509_free(shop->signer);
  GENERAL_NAMES_free(shop->names);
}

static void open_workshop(Workshop *shop, Call *call) {
  crypto_start(call);
  *shop = (Workshop){.call = call};
  defer(call->heap, &shop->cleanup, release_workshop, shop);
}

static void check(Workshop *shop, bool succeeded) {
  crypto_check(shop->call, succeeded, "libcrypto could not make the key or certificate");
}

/* PEM */

static BIO *open_pem(Workshop *shop, BIO *pem) {
  BIO_free(shop->pem);
  shop->pem = pem;
  check(shop, pem);
  return pem;
}

static Node *written_pem(Workshop *shop) {
  char *bytes;
  long length = BIO_get_mem_data(shop->pem, &bytes);
  return result_text(shop->call, (Text){bytes, (size_t)length});
}

/* An empty passphrase keeps libcrypto from asking for one on the terminal. */
static EVP_PKEY *read_key(Workshop *shop, Text text) {
  BIO *pem = open_pem(shop, BIO_new_mem_buf(text.bytes, (int)text.length));
  EVP_PKEY *key = PEM_read_bio_PrivateKey(pem, NULL, NULL, (char[]){""});
  crypto_check(shop->call, key, "error parsing private key: expected an unencrypted one in PEM");
  return key;
}

static X509 *read_certificate(Workshop *shop, Text text) {
  BIO *pem = open_pem(shop, BIO_new_mem_buf(text.bytes, (int)text.length));
  X509 *certificate = PEM_read_bio_X509(pem, NULL, NULL, (char[]){""});
  crypto_check(shop->call, certificate, "error parsing certificate: expected one in PEM");
  return certificate;
}

/* Go writes each kind of key in its own format, and PKCS #8 where there is none. */
static Node *key_as_pem(Workshop *shop) {
  BIO *pem = open_pem(shop, BIO_new(BIO_s_mem()));
  bool has_own_format = !EVP_PKEY_is_a(shop->key, "ED25519");
  check(shop, (has_own_format ? PEM_write_bio_PrivateKey_traditional : PEM_write_bio_PrivateKey)(
                  pem, shop->key, NULL, NULL, 0, NULL, NULL));
  return written_pem(shop);
}

/* Keys */

static void generate_key(Workshop *shop, Text kind, int rsa_bits) {
  shop->key = key_generate(shop->call, kind, rsa_bits);
  check(shop, shop->key);
}

static Node *function_gen_private_key(Call *call) {
  Text kind = text_at(call, 0);
  if (kind.length && !text_is(kind, "rsa") && !text_is(kind, "dsa") && !text_is(kind, "ecdsa") &&
      !text_is(kind, "ed25519")) {
    buffer_format(call->out, "Unknown type %s", kind.bytes);
    return result_written(call);
  }
  Workshop shop;
  open_workshop(&shop, call);
  generate_key(&shop, kind, LONE_KEY_BITS);
  Node *pem = key_as_pem(&shop);
  cleanup_run(call->heap);
  return pem;
}

/* Certificates */

static Node *result_certificate(Call *call, Node *certificate, Node *key) {
  Node *pair = result_map(call, GO_CERTIFICATE, 2);
  map_set(call->heap, pair, TEXT("Cert"), certificate);
  map_set(call->heap, pair, TEXT("Key"), key);
  return pair;
}

static void add_name(Workshop *shop, int type, Text name) {
  GENERAL_NAME *entry = GENERAL_NAME_new();
  bool is_added = entry && sk_GENERAL_NAME_push(shop->names, entry);
  if (!is_added) GENERAL_NAME_free(entry);
  check(shop, is_added);
  ASN1_STRING *value =
      ASN1_STRING_type_new(type == GEN_DNS ? V_ASN1_IA5STRING : V_ASN1_OCTET_STRING);
  GENERAL_NAME_set0_value(entry, type, value);
  check(shop, value && ASN1_STRING_set(value, name.bytes, (int)name.length));
}

static Text string_item(Call *call, const Node *list, size_t position) {
  const Node *item = tree_value(list, position);
  if (value_kind(item) != KIND_STRING)
    fail(call->heap, item, "a name or address must be a string, not %s", value_type(item)->name);
  return item->string;
}

static void add_alternative_names(Workshop *shop, const Node *addresses, const Node *hosts) {
  if (!addresses->count && !hosts->count) return;
  shop->names = GENERAL_NAMES_new();
  check(shop, shop->names);
  for (size_t i = 0; i < hosts->count; i++)
    add_name(shop, GEN_DNS, string_item(shop->call, hosts, i));
  for (size_t i = 0; i < addresses->count; i++) {
    Text text = string_item(shop->call, addresses, i);
    bool is_long = text_contains(text, TEXT(":"));
    char address[16];
    if (inet_pton(is_long ? AF_INET6 : AF_INET, text.bytes, address) != 1)
      fail(shop->call->heap, tree_value(addresses, i), "error parsing ip: %s", text.bytes);
    add_name(shop, GEN_IPADD, (Text){address, is_long ? 16 : 4});
  }
  check(shop, X509_add1_ext_i2d(shop->certificate, NID_subject_alt_name, shop->names, 0, 0) > 0);
}

static void add_extension(Workshop *shop, int kind, const char *value) {
  X509V3_CTX context;
  X509 *signer = shop->signer ? shop->signer : shop->certificate;
  X509V3_set_ctx(&context, signer, shop->certificate, NULL, NULL, 0);
  X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, kind, value);
  bool is_added = extension && X509_add_ext(shop->certificate, extension, -1);
  X509_EXTENSION_free(extension);
  check(shop, is_added);
}

static void add_uses(Workshop *shop, bool is_authority) {
  add_extension(shop, NID_key_usage,
                is_authority ? "critical,digitalSignature,keyEncipherment,keyCertSign"
                             : "critical,digitalSignature,keyEncipherment");
  add_extension(shop, NID_ext_key_usage, "serverAuth,clientAuth");
  add_extension(shop, NID_basic_constraints,
                is_authority ? "critical,CA:TRUE" : "critical,CA:FALSE");
  if (is_authority) add_extension(shop, NID_subject_key_identifier, "hash");
  if (shop->signer && X509_get0_subject_key_id(shop->signer))
    add_extension(shop, NID_authority_key_identifier, "keyid");
}

static void describe_subject(Workshop *shop, Text common_name, int64_t days) {
  if (days < -MOST_DAYS || days > MOST_DAYS) call_fail(shop->call, "the days are out of range");
  uint64_t serial;
  call_fill_random(shop->call, &serial, sizeof serial);
  time_t now = call_now(shop->call).seconds;
  X509 *certificate = shop->certificate = X509_new();
  check(shop, certificate && X509_set_version(certificate, X509_VERSION_3) &&
                  ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) &&
                  X509_time_adj_ex(X509_getm_notBefore(certificate), 0, 0, &now) &&
                  X509_time_adj_ex(X509_getm_notAfter(certificate), (int)days, 0, &now) &&
                  X509_set_pubkey(certificate, shop->key));
  // Naming the string's type avoids libcrypto's limit of 64 characters, which Go does not have.
  X509_NAME *subject = X509_get_subject_name(certificate);
  check(shop, !common_name.length ||
                  X509_NAME_add_entry_by_NID(subject, NID_commonName, V_ASN1_UTF8STRING,
                                             unsigned_bytes(common_name), (int)common_name.length,
                                             -1, 0));
  check(shop, X509_set_issuer_name(certificate,
                                   shop->signer ? X509_get_subject_name(shop->signer) : subject));
}

static Node *signed_as_pem(Workshop *shop) {
  EVP_PKEY *key = shop->signer ? shop->signer_key : shop->key;
  check(shop,
        X509_sign(shop->certificate, key, EVP_PKEY_is_a(key, "ED25519") ? NULL : EVP_sha256()));
  check(shop, PEM_write_bio_X509(open_pem(shop, BIO_new(BIO_s_mem())), shop->certificate));
  return written_pem(shop);
}

/* Takes a common name; addresses and host names, unless it is for an authority; the days that it
 * lasts; perhaps a signer; and perhaps a key. */
static Node *function_gen_certificate(Call *call) {
  bool is_authority = call->variant & IS_AUTHORITY;
  Workshop shop;
  open_workshop(&shop, call);
  if (call->variant & HAS_SIGNER) {
    const Node *signer = call->arguments[4];
    shop.signer = read_certificate(&shop, map_field(signer, "Cert")->string);
    shop.signer_key = read_key(&shop, map_field(signer, "Key")->string);
  }
  if (call->variant & HAS_KEY) {
    shop.key = read_key(&shop, text_at(call, call->count - 1));
  } else {
    generate_key(&shop, TEXT("rsa"), CERTIFICATE_KEY_BITS);
  }
  describe_subject(&shop, text_at(call, 0), integer_at(call, is_authority ? 1 : 3));
  add_uses(&shop, is_authority);
  if (!is_authority) add_alternative_names(&shop, call->arguments[1], call->arguments[2]);
  Node *certificate = signed_as_pem(&shop);
  Node *pair = result_certificate(call, certificate, key_as_pem(&shop));
  cleanup_run(call->heap);
  return pair;
}

static Node *decoded_argument(Call *call, size_t position, const char *what) {
  if (!base64_decode(call->out, text_at(call, position)))
    call_fail(call, "unable to decode base64 %s", what);
  return result_written(call);
}

static Node *function_build_custom_cert(Call *call) {
  Node *certificate = decoded_argument(call, 0, "certificate");
  Node *key = decoded_argument(call, 1, "private key");
  Workshop shop;
  open_workshop(&shop, call);
  shop.certificate = read_certificate(&shop, certificate->string);
  shop.key = read_key(&shop, key->string);
  cleanup_run(call->heap);
  return result_certificate(call, certificate, key);
}

const Function CERTIFICATE_FUNCTIONS[] = {
    {"genPrivateKey", "s", function_gen_private_key, 0},
    {"genCA", "si", function_gen_certificate, IS_AUTHORITY},
    {"genCAWithKey", "sis", function_gen_certificate, IS_AUTHORITY | HAS_KEY},
    {"genSelfSignedCert", "slli", function_gen_certificate, 0},
    {"genSelfSignedCertWithKey", "sllis", function_gen_certificate, HAS_KEY},
    {"genSignedCert", "sllic", function_gen_certificate, HAS_SIGNER},
    {"genSignedCertWithKey", "sllics", function_gen_certificate, HAS_SIGNER | HAS_KEY},
    {"buildCustomCert", "ss", function_build_custom_cert, 0},
    {0},
};
