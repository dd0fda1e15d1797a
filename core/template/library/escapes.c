/* Quoting and escaping. */
#include "core/template/format.h"
#include "core/template/library/library.h"
#include "core/template/literal.h"
#include "core/unicode.h"
#include "core/utf8.h"

enum { UNQUOTED, SINGLE_QUOTED, DOUBLE_QUOTED };

/* Joins the arguments that are not nil with spaces. */
static Node *function_quote(Call *call) {
  bool is_first = true;
  for (size_t i = 0; i < call->count; i++) {
    Node *value = call->arguments[i];
    if (is_absent(value)) continue;
    if (!is_first) buffer_add_byte(call->out, ' ');
    is_first = false;
    if (call->variant == DOUBLE_QUOTED) {
      literal_quote(call->out, to_string(call, value)->string, '"', ESCAPE_UNPRINTABLE);
      continue;
    }
    buffer_repeat(call->out, '\'', call->variant == SINGLE_QUOTED);
    format_value(call->out, value);
    buffer_repeat(call->out, '\'', call->variant == SINGLE_QUOTED);
  }
  return result_written(call);
}

static Text printed_arguments(Call *call) {
  for (size_t i = 0; i < call->count; i++) {
    if (is_absent(call->arguments[i])) call->arguments[i] = result_text(call, TEXT("<no value>"));
  }
  format_print(call->out, call->arguments, call->count);
  return result_written(call)->string;
}

static Node *function_html(Call *call) {
  static const char *const entities[0x80] = {['\0'] = "\uFFFD", ['"'] = "&#34;", ['\''] = "&#39;",
                                             ['&'] = "&amp;",   ['<'] = "&lt;",  ['>'] = "&gt;"};
  Text text = printed_arguments(call);
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.bytes[i];
    const char *entity = byte < COUNT_OF(entities) ? entities[byte] : NULL;
    buffer_add(call->out, entity ? text_of(entity) : text_slice(text, i, i + 1));
  }
  return result_written(call);
}

static Node *function_js(Call *call) {
  Text text = printed_arguments(call);
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    uint32_t character = utf8_next(text, &at);
    char byte = text.bytes[start];
    if (is_one_of(byte, "<>&=") || (!unicode_is_printable(character) && character != 0x7F)) {
      buffer_format(call->out, "\\u%04X", character);
      continue;
    }
    if (is_one_of(byte, "\\'\"")) buffer_add_byte(call->out, '\\');
    buffer_add(call->out, text_slice(text, start, at));
  }
  return result_written(call);
}

static Node *function_urlquery(Call *call) {
  write_query_escaped(call->out, printed_arguments(call));
  return result_written(call);
}

const Function ESCAPE_FUNCTIONS[] = {
    {"quote", "a*", function_quote, DOUBLE_QUOTED},
    {"squote", "a*", function_quote, SINGLE_QUOTED},
    {"cat", "a*", function_quote, UNQUOTED},
    {"html", "a*", function_html, 0},
    {"js", "a*", function_js, 0},
    {"urlquery", "a*", function_urlquery, 0},
    {0},
};
