#include "core/set_flag.h"

#include <strings.h>

#include "core/buffer.h"
#include "core/history.h"
#include "core/limits.h"
#include "core/number.h"

enum { DEEPEST_NAME = 30 }; /* as in Helm */

typedef struct Parser {
  Heap *heap;
  Text text;
  size_t at;
  char stop; /* what ended the last word; NUL at the end of the text */
  bool as_strings;
  bool ended_in_key; /* the text ended right after an index, or after a key's = */
  Origin origin;
} Parser;

static _Noreturn void fail_on(const Parser *parser, Text key, const char *problem) {
  // The text may hold a password, so only the key is shown.
  fail_at(parser->heap, parser->origin, "cannot set '%.*s': %s", TEXT_ARGS(key), problem);
}

static Text take_word(Parser *parser, const char *stops) {
  Buffer word = buffer_new(parser->heap);
  parser->stop = '\0';
  while (parser->at < parser->text.length) {
    char byte = parser->text.bytes[parser->at++];
    if (is_one_of(byte, stops)) {
      parser->stop = byte;
      break;
    }
    if (byte == '\\' && parser->at == parser->text.length) break;
    buffer_add_byte(&word, (char)(byte == '\\' ? parser->text.bytes[parser->at++] : byte));
  }
  return buffer_text(&word);
}

static bool take(Parser *parser, char byte) {
  bool found = parser->at < parser->text.length && parser->text.bytes[parser->at] == byte;
  parser->at += found;
  return found;
}

static bool is_word(Text word, const char *name) {
  return word.length == strlen(name) && strcasecmp(word.bytes, name) == 0;
}

static Node *typed(const Parser *parser, Text word) {
  Heap *heap = parser->heap;
  int64_t integer;
  if (parser->as_strings) return string_new(heap, parser->origin, word);
  if (is_word(word, "null")) return null_new(heap, parser->origin);
  if (is_word(word, "true") || is_word(word, "false"))
    return boolean_new(heap, parser->origin, is_word(word, "true"));
  if ((word.bytes[0] != '0' || word.length == 1) && number_parse_integer(word, 10, &integer))
    return integer_new(heap, parser->origin, integer);
  return string_new(heap, parser->origin, word);
}

static Node *take_value(Parser *parser, Text key) {
  if (!take(parser, '{')) return typed(parser, take_word(parser, ","));
  Node *list = list_new(parser->heap, parser->origin);
  do {
    list_append(parser->heap, list, typed(parser, take_word(parser, ",}")));
    if (!parser->stop) fail_on(parser, key, "a list must end with }");
  } while (parser->stop != '}');
  take(parser, ',');
  return list;
}

static void assign_key(Parser *parser, Node *map, int depth);
static Node *assign(Parser *parser, Node *old, Text key, int depth);

static void assign_item(Parser *parser, Node *list, Text key, int depth) {
  int64_t index;
  if (!number_parse_integer(take_word(parser, "]"), 10, &index) || !parser->stop || index < 0)
    fail_on(parser, key, "an index must be a number from 0, in brackets");
  if (index > LIMIT_SET_INDEX) fail_on(parser, key, "an index is past the limit of 65536");
  if (take_word(parser, "[.=").length) fail_on(parser, key, "=, . or [ must follow an index");

  Node *old = index < list->count ? tree_value(list, (size_t)index) : NULL;
  bool is_replaced = is_absent(old) || (parser->stop == '.' && !is_map(old));
  parser->ended_in_key = !parser->stop;
  Node *value = parser->stop ? assign(parser, is_replaced ? NULL : old, key, depth) : old;
  if (parser->ended_in_key && !old) {
    warn_at(parser->heap, parser->origin,
            "Helm adds no item to '%.*s' for a flag that ends without a value; end it with =,",
            TEXT_ARGS(key));
    return;
  }
  while (list->count <= index)
    list_append(parser->heap, list, null_new(parser->heap, parser->origin));
  entry_store(parser->heap, tree_entry(list, (size_t)index), value, value);
}

/* Reads what follows a key or an index. Returns the value to store in place of `old`. */
static Node *assign(Parser *parser, Node *old, Text key, int depth) {
  if (parser->stop == '=') return take_value(parser, key);
  if (parser->stop != '.' && parser->stop != '[')
    fail_on(parser, key, "it has no value; write key=value, and escape a comma in a value as \\,");
  if (depth > DEEPEST_NAME) fail_on(parser, key, "the name nests deeper than the limit of 30");

  Type type = parser->stop == '.' ? TYPE_MAP : TYPE_LIST;
  if (old && old->type != type)
    fail_on(parser, key, text_format(parser->heap, "it is already %s", type_phrase(old)).bytes);
  Node *collection = old ? old : collection_new(parser->heap, parser->origin, type, 0);
  if (type == TYPE_MAP) {
    assign_key(parser, collection, depth + 1);
    if (collection->count == 0) fail_on(parser, key, "a name is missing after the dot");
  } else {
    assign_item(parser, collection, key, depth + 1);
  }
  return collection;
}

static void assign_key(Parser *parser, Node *map, int depth) {
  Text key = take_word(parser, "=[,.");
  parser->ended_in_key = parser->stop == '=' && parser->at == parser->text.length;
  if (key.length == 0 && !parser->stop) return;
  Node *value = assign(parser, map_get(map, key), key, depth);
  if (key.length) map_override(parser->heap, map, key, value);
}

void set_flag_apply(Heap *heap, Node *root, Text text, bool as_strings, Origin origin) {
  Parser parser = {.heap = heap, .text = text, .as_strings = as_strings, .origin = origin};
  while (parser.at < text.length)
    assign_key(&parser, root, 1);
}
