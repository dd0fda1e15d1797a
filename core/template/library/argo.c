/* The functions that Argo CD's ApplicationSets add to Sprig's. */
#include "core/template/library/formats.h"
#include "core/unicode.h"
#include "core/utf8.h"

enum { LONGEST_DNS_NAME = 253, USUAL_SLUG_LENGTH = 50 };

static Text as_dns_name(Heap *heap, Text text) {
  Buffer name = buffer_new(heap);
  for (size_t at = 0; at < text.length && name.length < LONGEST_DNS_NAME;) {
    uint32_t character = unicode_to_lower(utf8_next(text, &at));
    char byte = (char)character;
    bool is_allowed = character < 0x80 && (is_letter(byte) || is_digit(byte) || byte == '.');
    buffer_add_byte(&name, (char)(is_allowed ? byte : '-'));
  }
  return text_trim(buffer_text(&name), "-.");
}

static Node *function_normalize(Call *call) {
  return result_text(call, as_dns_name(call->heap, text_at(call, 0)));
}

static Text as_slug(Heap *heap, Text name) {
  Buffer slug = buffer_new(heap);
  for (size_t at = 0; at < name.length;) {
    size_t dashes = text_span(text_from(name, at), "-.");
    buffer_add_byte(&slug, (char)(dashes ? '-' : name.bytes[at]));
    at += dashes ? dashes : 1;
  }
  return text_trim(buffer_text(&slug), "-");
}

static const Node *slugify_argument(Call *call, size_t position, const char *type) {
  const Function as_type = {"slugify", type, NULL, 0};
  return call_convert(call->run, &as_type, position, call->arguments[position], false);
}

/* Takes the name last. Before it may come a length, and whether to cut only between words. */
static Node *function_slugify(Call *call) {
  if (!call->count) return result_text(call, TEXT(""));
  Text name = as_dns_name(call->heap, slugify_argument(call, call->count - 1, "s*")->string);
  int64_t length = call->count > 1 ? slugify_argument(call, 0, "i*")->integer : USUAL_SLUG_LENGTH;
  bool keeps_words = call->count < 3 || slugify_argument(call, 1, "b*")->boolean;
  if (!keeps_words && length < 0) call_fail(call, "the length is negative");
  if (!keeps_words && name.length > (size_t)length) name.length = (size_t)length;

  Text slug = as_slug(call->heap, name);
  if (length <= 0 || slug.length <= (size_t)length) return result_text(call, slug);
  size_t end = (size_t)length;
  while (end > 0 && slug.bytes[end] != '-')
    end--;
  return result_text(call, text_slice(slug, 0, end ? end : (size_t)length));
}

const Function ARGO_FUNCTIONS[] = {
    {"normalize", "s", function_normalize, 0},
    {"slugify", "a*", function_slugify, 0},
    {"toYaml", "a", function_to_yaml, MUST},
    {"fromYaml", "s", function_from_yaml, AS_MAP | MUST},
    {"fromYamlArray", "s", function_from_yaml, AS_LIST | MUST},
    {0},
};
