#include "core/schema/formats.h"

#include <arpa/inet.h>
#include <math.h>

#include "core/base64.h"
#include "core/number.h"
#include "core/yaml/resolve.h"

enum { LONGEST_LABEL = 63, LONGEST_SUBDOMAIN = 253, LONGEST_PORT_NAME = 15 };

/* Takes the text before the first `separator`, or all of it, off `rest`. */
static Text take_part(Text *rest, Text separator) {
  size_t end = text_find(*rest, separator, 0);
  Text part = end == TEXT_NOT_FOUND ? *rest : text_slice(*rest, 0, end);
  *rest = end == TEXT_NOT_FOUND ? (Text){0} : text_from(*rest, end + separator.length);
  return part;
}

/* Names */

static bool is_alphanumeric(char byte) {
  return is_letter(byte) || is_digit(byte);
}

static const char *length_problem(Heap *heap, Text text, size_t longest) {
  if (text.length == 0) return "it is empty";
  if (text.length <= longest) return NULL;
  return text_format(heap, "it has %zu characters, and may have %zu", text.length, longest).bytes;
}

static bool is_made_of(Text text, bool capitals, const char *punctuation) {
  for (size_t i = 0; i < text.length; i++) {
    char byte = text.bytes[i];
    if ((byte >= 'a' && byte <= 'z') || is_digit(byte)) continue;
    if (!(capitals && is_letter(byte)) && !is_one_of(byte, punctuation)) return false;
  }
  return true;
}

static const char *ends_problem(Text text) {
  if (text.length && is_alphanumeric(text.bytes[0]) && is_alphanumeric(text.bytes[text.length - 1]))
    return NULL;
  return "it must start and end with a letter or a digit";
}

static const char *dns_label_problem(Heap *heap, Text text) {
  if (!is_made_of(text, false, "-")) return "use only a-z, 0-9 and '-'";
  const char *problem = length_problem(heap, text, LONGEST_LABEL);
  return problem ? problem : ends_problem(text);
}

static const char *service_name_problem(Heap *heap, Text text) {
  if (text.length && is_digit(text.bytes[0])) return "it must start with a letter";
  return dns_label_problem(heap, text);
}

static const char *subdomain_problem(Heap *heap, Text text) {
  if (!is_made_of(text, false, "-.")) return "use only a-z, 0-9, '-' and '.'";
  const char *problem = length_problem(heap, text, LONGEST_SUBDOMAIN);
  if (!problem) problem = ends_problem(text);
  while (!problem && text.bytes) {
    if (ends_problem(take_part(&text, TEXT("."))))
      problem = "each '.' needs a letter or a digit on both sides";
  }
  return problem;
}

static const char *host_problem(Heap *heap, Text text) {
  return subdomain_problem(heap, text_starts_with(text, TEXT("*.")) ? text_from(text, 2) : text);
}

static const char *label_value_problem(Heap *heap, Text text) {
  if (text.length == 0) return NULL;
  if (!is_made_of(text, true, "-_.")) return "use only letters, digits, '-', '_' and '.'";
  const char *problem = length_problem(heap, text, LONGEST_LABEL);
  return problem ? problem : ends_problem(text);
}

static const char *qualified_name_problem(Heap *heap, Text text) {
  size_t slash = text_find(text, TEXT("/"), 0);
  if (slash != TEXT_NOT_FOUND) {
    const char *problem = subdomain_problem(heap, text_slice(text, 0, slash));
    if (problem) return text_format(heap, "before the '/', %s", problem).bytes;
    text = text_from(text, slash + 1);
    if (text_contains(text, TEXT("/"))) return "it may have only one '/'";
  }
  return text.length ? label_value_problem(heap, text) : "its name is empty";
}

static const char *annotation_key_problem(Heap *heap, Text text) {
  if (!qualified_name_problem(heap, text)) return NULL;
  Buffer lower = buffer_new(heap);
  for (size_t i = 0; i < text.length; i++)
    buffer_add_byte(&lower,
                    (char)(is_letter(text.bytes[i]) ? text.bytes[i] | 0x20 : text.bytes[i]));
  return qualified_name_problem(heap, buffer_text(&lower));
}

static const char *config_key_problem(Heap *heap, Text text) {
  if (!is_made_of(text, true, "-_.")) return "use only letters, digits, '-', '_' and '.'";
  if (text_is(text, ".") || text_starts_with(text, TEXT(".."))) return "it names a folder";
  return length_problem(heap, text, LONGEST_SUBDOMAIN);
}

static const char *port_name_problem(Heap *heap, Text text) {
  const char *problem = length_problem(heap, text, LONGEST_PORT_NAME);
  if (!problem) problem = dns_label_problem(heap, text);
  if (problem) return problem;
  if (text_span(text, DIGITS "-") == text.length)
    return "it needs a letter; a port's number is written without quotes";
  return text_contains(text, TEXT("--")) ? "it may not have '--'" : NULL;
}

static const char *path_segment_problem(Heap *heap, Text text) {
  (void)heap;
  if (text_is(text, ".") || text_is(text, "..")) return "it names a folder";
  bool is_plain = !text_contains(text, TEXT("/")) && !text_contains(text, TEXT("%"));
  return is_plain ? NULL : "it may not have '/' or '%'";
}

static const char *variable_problem(Heap *heap, Text text) {
  (void)heap;
  for (size_t i = 0; i < text.length; i++) {
    if (text.bytes[i] < ' ' || text.bytes[i] > '~' || text.bytes[i] == '=')
      return "use printable ASCII other than '='";
  }
  return NULL;
}

static const char *header_problem(Heap *heap, Text text) {
  (void)heap;
  return is_made_of(text, true, "-") ? NULL : "use only letters, digits and '-'";
}

/* Paths */

static const char *descending_path_problem(Heap *heap, Text text) {
  (void)heap;
  while (text.bytes) {
    if (text_is(take_part(&text, TEXT("/")), "..")) return "";
  }
  return NULL;
}

static const char *relative_path_problem(Heap *heap, Text text) {
  if (text_starts_with(text, TEXT("/"))) return "it may not start with '/'";
  return descending_path_problem(heap, text) ? "it may not have '..'" : NULL;
}

/* Addresses */

static bool is_number_up_to(Text text, int64_t most) {
  int64_t value = 0;
  return text_span(text, DIGITS) == text.length && number_parse_integer(text, 10, &value) &&
         value <= most;
}

/* Unlike inet_pton, Kubernetes takes leading zeros. */
static bool is_ipv4(Text text) {
  for (int part = 0; part < 4; part++) {
    if (!text.bytes || !is_number_up_to(take_part(&text, TEXT(".")), UINT8_MAX)) return false;
  }
  return !text.bytes;
}

static const char *ip_problem(Heap *heap, Text text) {
  struct in6_addr address;
  return is_ipv4(text) || inet_pton(AF_INET6, text_copy(heap, text).bytes, &address) == 1 ? NULL
                                                                                          : "";
}

static const char *cidr_problem(Heap *heap, Text text) {
  Text address = take_part(&text, TEXT("/"));
  if (ip_problem(heap, address)) return "";
  if (!text.bytes) return "it has no prefix length";
  return is_number_up_to(text, is_ipv4(address) ? 32 : 128) ? NULL : "its prefix length is wrong";
}

/* Values */

static const char *base64_problem(Heap *heap, Text text) {
  Buffer bytes = buffer_new(heap);
  return base64_decode(&bytes, text) ? NULL : "encode it, with padding";
}

/* In `picture`, a digit is the largest that may stand there. */
static bool take_picture(Text *text, const char *picture) {
  size_t length = strlen(picture);
  if (text->length < length) return false;
  for (size_t i = 0; i < length; i++) {
    char byte = text->bytes[i];
    bool fits = is_digit(picture[i]) ? is_digit(byte) && byte <= picture[i]
                                     : (is_letter(byte) ? byte & ~0x20 : byte) == picture[i];
    if (!fits) return false;
  }
  *text = text_from(*text, length);
  return true;
}

static const char *time_problem(Heap *heap, Text text) {
  Text clock = text;
  if (!take_picture(&text, "9999-99-99T99:99:99")) return "";
  clock.length -= text.length;
  if (!resolve_timestamp(heap, NO_ORIGIN, text_join(heap, clock, TEXT("Z"))))
    return "there is no such day or time";
  if (take_picture(&text, ".9")) text = text_from(text, text_span(text, DIGITS));
  bool has_zone =
      take_picture(&text, "Z") || take_picture(&text, "+29:59") || take_picture(&text, "-29:59");
  return has_zone && text.length == 0 ? NULL : "";
}

static const char *percentage_problem(Heap *heap, Text text) {
  (void)heap;
  size_t digits = text_span(text, DIGITS);
  if (digits && digits == text.length) return "remove the quotes";
  return digits && text_is(text_from(text, digits), "%") ? NULL : "";
}

static bool parse_unit(Text unit, double *factor) {
  static const char prefixes[] = "num kMGTPE";
  static const char binary_prefixes[] = "KMGTPE";
  int64_t exponent = 0;
  if (unit.length == 1 && unit.bytes[0] != ' ' && is_one_of(unit.bytes[0], prefixes)) {
    exponent = 3 * (strchr(prefixes, unit.bytes[0]) - strchr(prefixes, ' '));
  } else if (unit.length == 2 && unit.bytes[1] == 'i' &&
             is_one_of(unit.bytes[0], binary_prefixes)) {
    *factor = pow(1024, (double)(strchr(binary_prefixes, unit.bytes[0]) - binary_prefixes + 1));
    return true;
  } else if (unit.length && !(is_one_of(unit.bytes[0], "eE") &&
                              number_parse_integer(text_from(unit, 1), 10, &exponent))) {
    return false;
  }
  *factor = pow(10, (double)exponent);
  return true;
}

bool quantity_parse(Heap *heap, Text text, double *result) {
  text = text_trim(text, " ");
  if (text.length == 0) return false;
  size_t end = is_one_of(text.bytes[0], "+-");
  end += text_span(text_from(text, end), DIGITS);
  if (end < text.length && text.bytes[end] == '.')
    end += 1 + text_span(text_from(text, end + 1), DIGITS);
  double factor = 1;
  if (!parse_unit(text_from(text, end), &factor)) return false;
  // Kubernetes reads a number without digits as 0.
  if (!number_parse_decimal(heap, text_slice(text, 0, end), result)) *result = 0;
  *result *= factor;
  return true;
}

static const char *quantity_problem(Heap *heap, Text text) {
  double value = 0;
  if (quantity_parse(heap, text, &value)) return NULL;
  return "the units are m, k, M, G, T, Ki, Mi, Gi and Ti";
}

static const Format FORMATS[] = {
    {"byte", "base64", base64_problem, 0, true},
    {"date-time", "a time such as 2025-01-31T08:00:00Z", time_problem, 0, true},
    {"cidr", "an address range such as 10.0.0.0/8", cidr_problem, 0, true},
    {"int32", "an integer of 32 bits", NULL, INT32_MAX, false},
    {"int64", "an integer of 64 bits", NULL, 0x1p63 + 2048, false},
    {"int-or-string", "an integer of 32 bits", NULL, INT32_MAX, false},
    {"annotation-key", "an annotation key", annotation_key_problem, 0, false},
    {"config-key", "a key that can name a file", config_key_problem, 0, false},
    {"descending-path", "a path without '..'", descending_path_problem, 0, false},
    {"dns-label", "a DNS label", dns_label_problem, 0, false},
    {"header", "the name of an HTTP header", header_problem, 0, false},
    {"host", "a host name", host_problem, 0, false},
    {"ip", "an IP address", ip_problem, 0, false},
    {"label-value", "a label value", label_value_problem, 0, false},
    {"path-segment", "a name", path_segment_problem, 0, false},
    {"percentage", "an integer, or a percentage such as 25%", percentage_problem, 0, false},
    {"port-name", "a port name", port_name_problem, 0, false},
    {"qualified-name", "a key such as example.com/name", qualified_name_problem, 0, false},
    {"quantity", "a quantity such as 250m or 512Mi", quantity_problem, 0, false},
    {"relative-path", "a relative path", relative_path_problem, 0, false},
    {"service-name", "a DNS label", service_name_problem, 0, false},
    {"subdomain", "a DNS name", subdomain_problem, 0, false},
    {"variable", "the name of a variable", variable_problem, 0, false},
};

const Format *format_find(Text name) {
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
    if (text_is(name, FORMATS[i].name)) return &FORMATS[i];
  }
  return NULL;
}
