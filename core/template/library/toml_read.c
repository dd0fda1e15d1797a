#include "core/number.h"
#include "core/template/library/formats.h"
#include "core/template/literal.h"
#include "core/template/time.h"

#define BARE_KEY "0123456789_-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct Reader {
  Heap *heap;
  const Source *source;
  size_t at;
  Node *defined; /* a set of the tables that a header or braces have defined, by address */
} Reader;

static Node *read_value(Reader *reader, int depth);

static Origin here(const Reader *reader) {
  return origin_at(reader->source, reader->at, reader->at);
}

static Text rest(const Reader *reader) {
  return text_from(reader->source->text, reader->at);
}

static _Noreturn void refuse(const Reader *reader, const char *problem) {
  size_t line = 1;
  for (size_t i = 0; i < reader->at; i++)
    line += reader->source->text.bytes[i] == '\n';
  fail_at(reader->heap, here(reader), "toml: line %zu: %s", line, problem);
}

static bool take(Reader *reader, const char *prefix) {
  bool found = text_starts_with(rest(reader), text_of(prefix));
  if (found) reader->at += strlen(prefix);
  return found;
}

static Text take_span(Reader *reader, const char *set) {
  Text taken = {rest(reader).bytes, text_span(rest(reader), set)};
  reader->at += taken.length;
  return taken;
}

static void skip_blanks_and_comment(Reader *reader) {
  take_span(reader, " \t");
  if (take(reader, "#")) reader->at += strcspn(rest(reader).bytes, "\r\n");
}

static void skip_blank_lines(Reader *reader) {
  do {
    skip_blanks_and_comment(reader);
  } while (take_span(reader, "\r\n").length);
}

/* Returns whether the collection was not yet defined. */
static bool mark_defined(Reader *reader, const Node *collection) {
  Text address = {(const char *)&collection, sizeof(void *)};
  bool is_new = !map_get(reader->defined, address);
  map_set(reader->heap, reader->defined, address, reader->defined);
  return is_new;
}

/* Strings */

static void read_escape(Reader *reader, Buffer *value, bool is_multiline) {
  static const char names[] = "btnfre\"\\";
  char name = rest(reader).bytes[0];
  if (is_multiline && take_span(reader, " \t\r\n").length) return;
  size_t digits = name == 'x' ? 2 : name == 'u' ? 4 : 8;
  int64_t code;
  if (is_one_of(name, names)) {
    buffer_add_byte(value, "\b\t\n\f\r\x1B\"\\"[strchr(names, name) - names]);
    reader->at++;
  } else if (is_one_of(name, "xuU") && rest(reader).length > digits &&
             number_parse_integer(text_slice(rest(reader), 1, digits + 1), 16, &code)) {
    buffer_add_character(value, (uint32_t)code);
    reader->at += digits + 1;
  } else {
    refuse(reader, "invalid escape in string");
  }
}

static Node *read_string(Reader *reader) {
  Origin origin = here(reader);
  bool is_basic = rest(reader).bytes[0] == '"';
  const char *quote = is_basic ? "\"" : "'";
  size_t quotes = text_span(rest(reader), quote) >= 3 ? 3 : 1;
  reader->at += quotes;
  if (quotes == 3 && !take(reader, "\n")) take(reader, "\r\n");

  Buffer value = buffer_new(reader->heap);
  for (;;) {
    // Up to two quotes may come right before the closing three.
    size_t run = text_span(rest(reader), quote);
    if (run >= quotes && (quotes == 1 || run == 3)) break;
    if (!rest(reader).length || (quotes == 1 && rest(reader).bytes[0] == '\n'))
      refuse(reader, "unclosed string");
    char byte = reader->source->text.bytes[reader->at++];
    if (byte == '\\' && is_basic) {
      read_escape(reader, &value, quotes == 3);
    } else {
      buffer_add_byte(&value, byte);
    }
  }
  reader->at += quotes;
  return string_new(reader->heap, origin, buffer_text(&value));
}

static bool is_at_string(const Reader *reader) {
  return is_one_of(rest(reader).bytes[0], "\"'");
}

/* Keys */

static Node *read_key(Reader *reader) {
  take_span(reader, " \t");
  if (!is_at_string(reader) && !text_span(rest(reader), BARE_KEY)) refuse(reader, "expected a key");
  Origin origin = here(reader);
  Node *key = is_at_string(reader) ? read_string(reader)
                                   : string_new(reader->heap, origin, take_span(reader, BARE_KEY));
  take_span(reader, " \t");
  return key;
}

/* The collection of `type` under `key`, which is made if it is missing. */
static Node *enter(Reader *reader, Node *table, Node *key, Type type) {
  Node *inner = map_get(table, key->string);
  if (!inner) {
    inner = collection_new(reader->heap, key->origin, type, 0);
    map_put(reader->heap, table, key, inner);
  }
  if (inner->type != type) refuse(reader, "the key has already been defined");
  return inner;
}

/* Follows a dotted key from `*table` up to its last part, which it returns. */
static Node *read_dotted_key(Reader *reader, Node **table) {
  Node *key = read_key(reader);
  for (; take(reader, "."); key = read_key(reader)) {
    const Node *array = map_get(*table, key->string);
    Node *last = is_list(array) && array->count ? tree_value(array, array->count - 1) : NULL;
    *table = is_map(last) ? last : enter(reader, *table, key, TYPE_MAP);
  }
  return key;
}

static void read_pair(Reader *reader, Node *table, int depth) {
  Node *key = read_dotted_key(reader, &table);
  if (!take(reader, "=")) refuse(reader, "expected '.' or '=' after the key");
  if (map_get(table, key->string)) refuse(reader, "the key has already been defined");
  take_span(reader, " \t");
  map_put(reader->heap, table, key, read_value(reader, depth + 1));
}

/* Values */

static Node *read_collection(Reader *reader, Type type, const char *closer, int depth) {
  check_depth(reader->heap, here(reader), depth);
  Node *collection = collection_new(reader->heap, here(reader), type, 0);
  mark_defined(reader, collection);
  for (bool may_go_on = true; skip_blank_lines(reader), !take(reader, closer);) {
    if (!may_go_on) refuse(reader, "expected a comma or the closing bracket");
    if (type == TYPE_MAP) {
      read_pair(reader, collection, depth);
    } else {
      list_append(reader->heap, collection, read_value(reader, depth + 1));
    }
    skip_blank_lines(reader);
    may_go_on = take(reader, ",");
  }
  return collection;
}

static Node *parse_time(Heap *heap, Origin origin, Text text) {
  static const char *const layouts[] = {"2006-01-02T15:04:05Z07:00",
                                        "2006-01-02 15:04:05Z07:00",
                                        "2006-01-02T15:04:05",
                                        "2006-01-02 15:04:05",
                                        "2006-01-02",
                                        "15:04:05"};
  Time time;
  for (size_t i = 0; i < COUNT_OF(layouts); i++) {
    if (time_parse(text, text_of(layouts[i]), &time)) return time_new(heap, origin, time);
  }
  return NULL;
}

static Node *parse_number(Heap *heap, Origin origin, Text text) {
  Text digits = text_from(text, text_span(text, "+-"));
  int64_t integer;
  double real;
  if (!digits.length || digits.bytes[0] == '.' || text_ends_with(text, TEXT("."))) return NULL;
  if (digits.length > 1 && digits.bytes[0] == '0' && is_digit(digits.bytes[1])) return NULL;
  if (literal_parse_integer(heap, text, &integer))
    return with_go_type(integer_new(heap, origin, integer), GO_INT64);
  return literal_parse_float(heap, text, &real) ? float_new(heap, origin, real) : NULL;
}

static Node *read_value(Reader *reader, int depth) {
  Heap *heap = reader->heap;
  Origin origin = here(reader);
  if (is_at_string(reader)) return read_string(reader);
  if (take(reader, "[")) return read_collection(reader, TYPE_LIST, "]", depth);
  if (take(reader, "{")) return read_collection(reader, TYPE_MAP, "}", depth);
  if (take(reader, "true")) return boolean_new(heap, origin, true);
  if (take(reader, "false")) return boolean_new(heap, origin, false);

  Text text = take_span(reader, BARE_KEY "+.: ");
  while (text_ends_with(text, TEXT(" ")))
    text.length--;
  Node *value = parse_number(heap, origin, text);
  if (!value) value = parse_time(heap, origin, text);
  if (!value) refuse(reader, "expected a value");
  return value;
}

/* Returns the table that the pairs after the header go into. */
static Node *read_header(Reader *reader, Node *table) {
  bool is_array = take(reader, "[");
  Node *key = read_dotted_key(reader, &table);
  if (!take(reader, is_array ? "]]" : "]")) refuse(reader, "expected '.' or ']' after the key");
  Node *entered = enter(reader, table, key, is_array ? TYPE_LIST : TYPE_MAP);
  table = is_array ? map_new(reader->heap, key->origin) : entered;
  if (is_array) list_append(reader->heap, entered, table);
  if (!mark_defined(reader, table)) refuse(reader, "the key has already been defined");
  return table;
}

Node *toml_read(Heap *heap, const Source *source) {
  Reader reader = {heap, source, 0, map_new(heap, NO_ORIGIN)};
  Node *root = map_new(heap, here(&reader));
  Node *table = root;
  for (skip_blank_lines(&reader); rest(&reader).length; skip_blank_lines(&reader)) {
    if (take(&reader, "[")) {
      table = read_header(&reader, root);
    } else {
      read_pair(&reader, table, 1);
    }
    skip_blanks_and_comment(&reader);
    if (rest(&reader).length && !text_span(rest(&reader), "\r\n"))
      refuse(&reader, "expected the line to end");
  }
  return root;
}
