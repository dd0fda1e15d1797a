#include <math.h>

#include "core/json/json.h"
#include "core/number.h"
#include "core/template/library/formats.h"

/* The keys that lead to a table, innermost first. The root has none. */
typedef struct Place {
  const struct Place *outer;
  const Node *key;
  int depth;
} Place;

typedef struct Writer {
  Buffer *out;
  size_t start;
} Writer;

static void write_inline(Buffer *out, const Node *value, int depth);

static bool is_table_array(const Node *value) {
  if (!is_list(value) || !value->count) return false;
  for (size_t i = 0; i < value->count; i++) {
    if (!is_map(tree_value(value, i))) return false;
  }
  return true;
}

/* Such values come after the others of their table. */
static bool holds_tables(const Node *value) {
  return is_map(value) || is_table_array(value);
}

static bool is_omitted(const Node *value) {
  return is_absent(value) || value->go_nil;
}

/* TOML's basic strings are JSON's, with U+007F escaped too. */
static void write_string(Buffer *out, const Node *string) {
  Buffer json = buffer_new(out->heap);
  json_write(&json, string, (JsonStyle){.quiet = true});
  for (size_t i = 0; i < json.length; i++)
    buffer_add(out, json.bytes[i] == 0x7F ? TEXT("\\u007f") : (Text){json.bytes + i, 1});
}

static void write_key(Buffer *out, const Node *key) {
  bool is_bare = key->string.length > 0;
  for (size_t i = 0; i < key->string.length; i++) {
    char byte = key->string.bytes[i];
    is_bare = is_bare && (is_letter(byte) || is_digit(byte) || is_one_of(byte, "_-"));
  }
  if (is_bare) {
    buffer_add(out, key->string);
  } else {
    write_string(out, key);
  }
}

static void write_float(Buffer *out, double value) {
  if (!isfinite(value)) {
    buffer_add_string(out, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    return;
  }
  size_t start = out->length;
  number_write_general(out, value, PRECISION_DOUBLE);
  if (!strpbrk(buffer_text(out).bytes + start, ".e")) buffer_add_string(out, ".0");
}

static void write_pair(Buffer *out, const Entry *entry, int depth) {
  write_key(out, entry->key);
  buffer_add_string(out, " = ");
  write_inline(out, entry->value, depth + 1);
}

static void write_inline_table(Buffer *out, const Node *map, int depth) {
  const Entry *entries = map_sorted_entries(out->heap, map);
  bool is_first = true;
  buffer_add_byte(out, '{');
  for (int wants_tables = 0; wants_tables <= 1; wants_tables++) {
    for (const Entry *entry = entries; entry < entries + map->count; entry++) {
      if (is_omitted(entry->value) || holds_tables(entry->value) != wants_tables) continue;
      if (!is_first) buffer_add_string(out, ", ");
      is_first = false;
      write_pair(out, entry, depth);
    }
  }
  buffer_add_byte(out, '}');
}

static void write_array(Buffer *out, const Node *list, int depth) {
  buffer_add_byte(out, '[');
  for (size_t i = 0; i < list->count; i++) {
    if (is_absent(tree_value(list, i)))
      fail(out->heap, list, "toml: cannot encode array with nil element");
    if (i > 0) buffer_add_string(out, ", ");
    write_inline(out, tree_value(list, i), depth + 1);
  }
  buffer_add_byte(out, ']');
}

static void write_inline(Buffer *out, const Node *value, int depth) {
  check_depth(out->heap, value->origin, depth);
  check_text_size(out, 0);
  if (is_map(value)) {
    write_inline_table(out, value, depth);
  } else if (is_list(value)) {
    write_array(out, value, depth);
  } else if (value->type == TYPE_FLOAT) {
    write_float(out, value->real);
  } else if (value->go_type == GO_TIME) {
    buffer_add(out, value_export_scalar(out->heap, value)->string);
  } else if (is_string(value)) {
    write_string(out, value_export_scalar(out->heap, value));
  } else {
    json_write(out, value, (JsonStyle){0});
  }
}

static void write_place(Buffer *out, const Place *place) {
  if (place->outer->key) {
    write_place(out, place->outer);
    buffer_add_byte(out, '.');
  }
  write_key(out, place->key);
}

static void write_header(const Writer *writer, const Place *place, bool is_in_array) {
  Buffer *out = writer->out;
  check_depth(out->heap, place->key->origin, place->depth);
  check_text_size(out, 0);
  if ((is_in_array || place->depth == 1) && out->length > writer->start) buffer_add_byte(out, '\n');
  buffer_repeat(out, ' ', 2 * (size_t)(place->depth - 1));
  buffer_add_string(out, is_in_array ? "[[" : "[");
  write_place(out, place);
  buffer_add_string(out, is_in_array ? "]]\n" : "]\n");
}

static void write_table(const Writer *writer, const Node *map, const Place *place) {
  Buffer *out = writer->out;
  const Entry *entries = map_sorted_entries(out->heap, map);
  for (const Entry *entry = entries; entry < entries + map->count; entry++) {
    if (is_omitted(entry->value) || holds_tables(entry->value)) continue;
    buffer_repeat(out, ' ', 2 * (size_t)place->depth);
    write_pair(out, entry, place->depth);
    buffer_add_byte(out, '\n');
  }
  for (const Entry *entry = entries; entry < entries + map->count; entry++) {
    if (is_omitted(entry->value) || !holds_tables(entry->value)) continue;
    Place inner = {place, entry->key, place->depth + 1};
    bool is_array = is_list(entry->value);
    for (size_t i = 0; i < (is_array ? entry->value->count : 1); i++) {
      write_header(writer, &inner, is_array);
      write_table(writer, is_array ? tree_value(entry->value, i) : entry->value, &inner);
    }
  }
}

void toml_write(Buffer *out, const Node *value) {
  if (is_table_array(value))
    fail(out->heap, value, "toml: top-level values must be Go maps or structs");
  if (is_map(value)) {
    write_table(&(Writer){out, out->length}, value, &(Place){0});
  } else {
    write_inline(out, value, 1);
  }
}
