#include <strings.h>

#include "core/argo/argo.h"
#include "core/merge/merge.h"

typedef struct Decoder {
  Heap *heap;
  const Decoding *decoding;
} Decoder;

/* A value that may be missing or null, and where it is or would be. */
typedef struct Found {
  const Node *value;
  Origin origin;
  const Trail *trail;
} Found;

static Node *decode(const Decoder *decoder, Text type, Found found);

static const char *remedy(const Node *value, const char *wanted) {
  if (is_string(value) && text_contains(value->string, TEXT("{{")))
    return "; a template can only fill in strings, so set this in templatePatch";
  return !is_collection(value) && strcmp(wanted, "a string") == 0 ? "; put it in quotes" : "";
}

/* Of a collection; 0 for a value that is missing or null. */
static size_t count_in(Found found) {
  return found.value && found.value->type != TYPE_NULL ? found.value->count : 0;
}

static void expect(Heap *heap, Found found, bool fits, const char *wanted) {
  if (fits || is_absent(found.value)) return;
  fail(heap, found.value, "%s must be %s, not %s%s",
       found.trail ? trail_text(heap, found.trail).bytes : "this", wanted, type_phrase(found.value),
       remedy(found.value, wanted));
}

/* An empty collection to stand for what was found, whose entries can be read until it is filled. */
static Node *replacement(const Decoder *decoder, Found found, Type type, size_t count) {
  Node *old = (Node *)found.value;
  if (decoder->decoding->uses_up && is_type(old, type) && collection_recycle(old, count))
    return old;
  return collection_new(decoder->heap, found.origin, type, count);
}

/* Without the layout, so that every part of an Application is written in one style. */
static Node *decode_any(const Decoder *decoder, const Node *node, int depth) {
  if (!is_collection(node)) return (Node *)node;
  check_depth(decoder->heap, node->origin, depth);
  const Entry *entries = tree_entry(node, 0);
  size_t count = node->count;
  Node *result = replacement(decoder, (Found){node, node->origin, NULL}, node->type, count);
  for (size_t i = 0; i < count; i++) {
    Node *value = decode_any(decoder, entries[i].value, depth + 1);
    tree_append(decoder->heap, result, (Entry){entries[i].key, value, NULL});
  }
  return result;
}

static Node *decode_collection(const Decoder *decoder, Type kind, Text item_type, Found found) {
  const Node *value = found.value;
  expect(decoder->heap, found, is_type(value, kind) || (value && value->undecided),
         kind == TYPE_MAP ? "a map" : "a list");
  size_t count = count_in(found);
  const Entry *entries = count ? tree_entry(value, 0) : NULL;
  Node *result = replacement(decoder, found, kind, count);
  for (size_t i = 0; i < count; i++) {
    const Entry *entry = &entries[i];
    Found item = {entry->value, entry->value->origin, &(Trail){found.trail, entry->key, i}};
    tree_append(decoder->heap, result, (Entry){entry->key, decode(decoder, item_type, item), NULL});
  }
  return result;
}

static Node *field_ignoring_case(const Node *fields, const Node *key) {
  for (size_t i = 0; i < fields->count; i++) {
    Node *name = tree_entry(fields, i)->key;
    if (name->string.length == key->string.length &&
        strcasecmp(name->string.bytes, key->string.bytes) == 0)
      return name;
  }
  return NULL;
}

/* Only the entries that are fields, under their proper names. Go reads the keys in byte order, and
 * each spelling of a name on top of the one before. */
static Node *known_fields(const Decoder *decoder, const Node *fields, Found found) {
  Heap *heap = decoder->heap;
  Node *known = map_new(heap, found.origin);
  const Entry *entries = map_sorted_entries(heap, found.value);
  for (const Entry *entry = entries; entry < entries + found.value->count; entry++) {
    Node *name = map_get(fields, entry->key->string) ? entry->key : NULL;
    if (!name && decoder->decoding->ignores_case) name = field_ignoring_case(fields, entry->key);
    if (name) {
      Node *earlier = tree_copy(heap, map_get(known, name->string));
      map_put(heap, known, name,
              merge_deep(heap, earlier, entry->value, &(DeepOptions){.keep_nulls = true}));
    } else {
      warn_at(heap, entry->key->origin, "Argo CD drops the field %s%s",
              trail_text(heap, &(Trail){found.trail, entry->key, 0}).bytes,
              key_hint(heap, fields, entry->key->string));
    }
  }
  return known;
}

static bool is_zero(const Node *value) {
  if (is_collection(value)) return value->count == 0;
  if (is_string(value)) return value->string.length == 0;
  return value->type == TYPE_INTEGER ? value->integer == 0 : !is_true(value);
}

/* The entry to write for a field, which has no value if the field is left out. */
static Entry decode_field(const Decoder *decoder, const Entry *field, const Entry *given,
                          Found holder) {
  Text type = field->value->string;
  bool is_required = text_take(&type, "required ");
  if (!is_required && (!given || is_absent(given->value))) return (Entry){0};

  bool keeps_zero = is_required || text_take(&type, "pointer ");
  Node *key = given ? given->key : string_new(decoder->heap, holder.origin, field->key->string);
  Found found = {given ? given->value : NULL, given ? given->value->origin : holder.origin,
                 &(Trail){holder.trail, key, 0}};
  Node *value = decode(decoder, type, found);
  return (Entry){key, keeps_zero || !is_zero(value) ? value : NULL, NULL};
}

enum { MOST_FIELDS = 32 };

static Node *decode_struct(const Decoder *decoder, const Node *fields, Found found) {
  Heap *heap = decoder->heap;
  expect(heap, found, is_map(found.value), "a map");
  if (fields->count > MOST_FIELDS) fail(heap, fields, "a struct has too many fields");

  const Entry *given[MOST_FIELDS] = {0};
  for (size_t i = 0; i < count_in(found); i++) {
    const Entry *entry = tree_entry(found.value, i);
    size_t position = map_position(fields, entry->key->string);
    if (position == TEXT_NOT_FOUND) {
      found.value = known_fields(decoder, fields, found);
      return decode_struct(decoder, fields, found);
    }
    given[position] = entry;
  }

  Entry kept[MOST_FIELDS];
  size_t count = 0;
  for (size_t i = 0; i < fields->count; i++) {
    kept[count] = decode_field(decoder, tree_entry(fields, i), given[i], found);
    if (kept[count].value) count++;
  }
  Node *result = replacement(decoder, found, TYPE_MAP, count);
  for (size_t i = 0; i < count; i++)
    tree_append(heap, result, kept[i]);
  return result;
}

/* NULL if `type` is no type of scalar. */
static Node *decode_scalar(Heap *heap, Text type, Found found) {
  Node *value = is_absent(found.value) ? NULL : (Node *)found.value;
  if (text_equal(type, TEXT("string"))) {
    expect(heap, found, is_string(value), "a string");
    return value ? value : string_new(heap, found.origin, TEXT(""));
  }
  if (text_equal(type, TEXT("boolean"))) {
    expect(heap, found, is_type(value, TYPE_BOOLEAN), "true or false");
    return value ? value : boolean_new(heap, found.origin, false);
  }
  bool takes_string = text_equal(type, TEXT("integer-or-string"));
  if (!takes_string && !text_equal(type, TEXT("integer"))) return NULL;

  if (value && value->type == TYPE_FLOAT) value = number_new(heap, found.origin, value->real);
  expect(heap, found, is_type(value, TYPE_INTEGER) || (takes_string && is_string(value)),
         takes_string ? "an integer or a string" : "an integer");
  return value ? value : integer_new(heap, found.origin, 0);
}

/* A missing value becomes the type's zero. Only `any` nests without bound. */
static Node *decode(const Decoder *decoder, Text type, Found found) {
  Heap *heap = decoder->heap;
  Node *scalar = decode_scalar(heap, type, found);
  if (scalar) return scalar;
  if (text_take(&type, "list ")) return decode_collection(decoder, TYPE_LIST, type, found);
  if (text_take(&type, "map ")) return decode_collection(decoder, TYPE_MAP, type, found);
  if (text_equal(type, TEXT("any")))
    return found.value ? decode_any(decoder, found.value, 1) : null_new(heap, found.origin);

  const Node *fields = map_get(decoder->decoding->structs, type);
  if (!is_map(fields)) fail_at(heap, NO_ORIGIN, "there is no type %.*s", TEXT_ARGS(type));
  return decode_struct(decoder, fields, found);
}

Node *argo_decode(Heap *heap, const Decoding *decoding, Text type, const Node *value) {
  return decode(&(Decoder){heap, decoding}, type, (Found){value, value->origin, NULL});
}
