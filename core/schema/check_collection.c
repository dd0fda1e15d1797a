/* The keywords for lists and maps. */
#include "core/schema/walk.h"
#include "core/value_table.h"

static Link *property_link(const Shape *shape, Text key) {
  if (!shape->properties.count) return NULL;
  size_t position = map_position(shape->properties.schemas, key);
  return position == TEXT_NOT_FOUND ? NULL : &shape->properties.items[position];
}

static void report_unknown(Walk *walk, const Shape *shape, const Trail *trail) {
  const Node *known = shape->properties.schemas;
  const char *hint = known && !walk->probing ? key_hint(walk->heap, known, trail->key->string) : "";
  walk_fault(walk, shape, (Place){trail->key, trail, NULL}, "unknown-field", "unknown field%s",
             hint);
}

static void apply_to_entry(Walk *walk, const Shape *shape, Link *link, Place parent,
                           size_t position) {
  const Entry *entry = tree_entry(parent.value, position);
  Trail trail = {parent.trail, entry->key, position};
  if (parent.evaluated) parent.evaluated[position] = true;
  if (entry->key && is_type(link->schema, TYPE_BOOLEAN) && !link->schema->boolean) {
    report_unknown(walk, shape, &trail);
  } else if (entry->key && shape->dialect != SCHEMA_JSON && is_absent(entry->value)) {
    walk->blanks++;
  } else {
    walk_apply(walk, walk_shape(walk, shape, link), (Place){entry->value, &trail, NULL});
  }
}

void check_unevaluated(Walk *walk, const Shape *shape, Link *link, Place place) {
  for (size_t i = 0; i < place.value->count; i++) {
    if (!place.evaluated[i]) apply_to_entry(walk, shape, link, place, i);
  }
}

/* Lists */

/* What tells an item from the others: its keys with their defaults, or else all of it. NULL if it
 * has none of its keys. */
static const Node *identity_of(Walk *walk, Shape *shape, const Node *item) {
  const Node *keys = shape->list_keys;
  if (!keys) return item;
  const Node *properties = map_field(shape->items.schema, "properties");
  Node *identity = map_new(walk->heap, NO_ORIGIN);
  for (size_t i = 0; i < keys->count; i++) {
    Node *key = tree_value(keys, i);
    if (!is_string(key)) continue;
    Node *value = map_get(item, key->string);
    if (is_absent(value)) value = map_field(map_get(properties, key->string), "default");
    if (value && !is_empty_string(value)) map_put(walk->heap, identity, key, value);
  }
  return identity->count ? identity : NULL;
}

static void report_repeat(Walk *walk, const Shape *shape, Place item, const Node *identity,
                          size_t first) {
  if (!shape->list_keys) {
    walk_fault(walk, shape, item, "value", "repeats item %zu", first + 1);
    return;
  }
  const Entry *key = tree_entry(identity, 0);
  const Node *own = map_get(item.value, key->key->string);
  Place field = {own ? own : item.value, &(Trail){item.trail, key->key, 0}, NULL};
  walk_fault(walk, shape, field, "value", "%s is already used by item %zu",
             walk_found(walk, key->value), first + 1);
}

static void check_uniqueness(Walk *walk, Shape *shape, Place place) {
  const Node *list = place.value;
  ValueTable seen = value_table_new(walk->heap, list->count);
  size_t *first_positions = heap_array(walk->heap, list->count, sizeof *first_positions);
  for (size_t i = 0; i < list->count; i++) {
    const Node *identity = identity_of(walk, shape, tree_value(list, i));
    if (!identity) continue;
    size_t known = seen.count;
    size_t number = value_table_add(&seen, identity);
    Place item = {tree_value(list, i), &(Trail){place.trail, NULL, i}, NULL};
    if (number == known) first_positions[number] = i;
    if (number < known) report_repeat(walk, shape, item, identity, first_positions[number]);
  }
}

static void check_contents(Walk *walk, Shape *shape, Place place) {
  static const Node one = {.type = TYPE_INTEGER, .integer = 1};
  Shape *wanted = walk_shape(walk, shape, &shape->contains);
  size_t count = 0;
  for (size_t i = 0; i < place.value->count; i++) {
    if (!walk_passes(walk, wanted, (Place){tree_value(place.value, i), place.trail, NULL}))
      continue;
    count++;
    if (place.evaluated) place.evaluated[i] = true;
  }
  check_count(walk, shape, place, count, shape->min_contains ? shape->min_contains : &one,
              shape->max_contains, "matching item");
}

void check_list(Walk *walk, Shape *shape, Place place) {
  const Node *list = place.value;
  Link *rest = shape->items.schema || !shape->prefix_items.schemas ? &shape->items
                                                                   : &shape->additional_items;
  for (size_t i = 0; i < list->count; i++) {
    Link *link = i < shape->prefix_items.count ? &shape->prefix_items.items[i] : rest;
    if (link->schema) apply_to_entry(walk, shape, link, place, i);
  }
  if (walk->types_only) return;
  check_count(walk, shape, place, list->count, shape->min_items, shape->max_items, "item");
  if (shape->contains.schema) check_contents(walk, shape, place);
  bool is_unique =
      is_true(shape->unique_items) || (shape->list_type && !string_is(shape->list_type, "atomic"));
  if (is_unique && list->count > 1) check_uniqueness(walk, shape, place);
}

/* Maps */

static bool is_envelope(Text key) {
  return text_is(key, "apiVersion") || text_is(key, "kind") || text_is(key, "metadata");
}

/* Returns whether any pattern matched. */
static bool apply_patterns(Walk *walk, const Shape *shape, Place place, size_t position) {
  const Links *patterns = &shape->pattern_properties;
  bool matched = false;
  for (size_t i = 0; i < patterns->count; i++) {
    if (!shape_pattern_matches(walk->heap, walk->checker, tree_entry(patterns->schemas, i)->key,
                               tree_entry(place.value, position)->key))
      continue;
    matched = true;
    apply_to_entry(walk, shape, &patterns->items[i], place, position);
  }
  return matched;
}

static void check_field(Walk *walk, Shape *shape, Place place, size_t position) {
  const Node *key = tree_entry(place.value, position)->key;
  Trail trail = {place.trail, key, position};
  if (is_true(shape->embedded) && place.trail && is_envelope(key->string)) return;
  if (shape->property_names.schema)
    walk_apply(walk, walk_shape(walk, shape, &shape->property_names), (Place){key, &trail, NULL});
  bool matched = apply_patterns(walk, shape, place, position);
  Link *link = property_link(shape, key->string);
  if (!link && !matched && shape->additional_properties.schema)
    link = &shape->additional_properties;
  if (link) apply_to_entry(walk, shape, link, place, position);
  if (!link && !matched && shape->closed) report_unknown(walk, shape, &trail);
}

/* A resource's metadata is no secret. Its status is only decoded, or in a custom one
 * not even that. */
static void check_resource_field(Walk *walk, Shape *shape, Place place, size_t position) {
  Text key = tree_entry(place.value, position)->key->string;
  bool is_status = text_is(key, "status") && property_link(shape, key);
  if (is_status && shape->dialect == SCHEMA_CUSTOM) return;
  bool conceal = walk->conceal;
  walk->conceal = conceal && !text_is(key, "metadata");
  walk->types_only = is_status;
  check_field(walk, shape, place, position);
  walk->conceal = conceal;
  walk->types_only = false;
}

static bool is_set(Walk *walk, const Shape *shape, const Node *map, const Node *key) {
  const Node *value = is_string(key) ? map_get(map, key->string) : NULL;
  if (shape->dialect == SCHEMA_BUILT_IN)
    return !is_absent(value) && !is_empty_string(value) && !(is_list(value) && !value->count);
  if (shape->dialect == SCHEMA_JSON || !is_absent(value) || !is_string(key)) return value != NULL;
  Link *link = property_link(shape, key->string);
  const Shape *field = link ? walk_shape(walk, shape, link) : NULL;
  return field ? field->default_value || (value && is_true(field->nullable)) : value != NULL;
}

static void check_required(Walk *walk, const Shape *shape, Place place, const Node *keys) {
  for (size_t i = 0; i < keys->count; i++) {
    const Node *key = tree_value(keys, i);
    if (!is_string(key) || is_set(walk, shape, place.value, key)) continue;
    const Node *blank = map_get(place.value, key->string);
    Place field = {blank ? blank : place.value, &(Trail){place.trail, key, 0}, NULL};
    walk_fault(walk, shape, field, "required", "is required, but %s",
               !blank             ? "missing"
               : is_absent(blank) ? "null"
                                  : "empty");
  }
}

static void check_dependencies(Walk *walk, const Shape *shape, Place place, const Links *links) {
  for (size_t i = 0; i < links->count; i++) {
    const Entry *entry = tree_entry(links->schemas, i);
    if (!is_set(walk, shape, place.value, entry->key)) continue;
    if (is_list(entry->value)) check_required(walk, shape, place, entry->value);
    if (!is_list(entry->value)) walk_apply(walk, walk_shape(walk, shape, &links->items[i]), place);
  }
}

static void check_at_most_one(Walk *walk, const Shape *shape, Place place) {
  const Node *first = NULL;
  for (size_t i = 0; i < shape->at_most_one->count; i++) {
    const Node *key = tree_value(shape->at_most_one, i);
    if (!is_set(walk, shape, place.value, key)) continue;
    if (first)
      walk_fault(walk, shape, place, "value", "has both %s and %s, but may have only one",
                 first->string.bytes, key->string.bytes);
    first = first ? first : key;
  }
}

static const char *list_names(Heap *heap, const Node *keys) {
  Buffer names = buffer_new(heap);
  for (size_t i = 0; i < keys->count; i++)
    buffer_format(&names, "%s%s", i ? ", " : "", tree_value(keys, i)->string.bytes);
  return buffer_text(&names).bytes;
}

static void check_at_least_one(Walk *walk, const Shape *shape, Place place) {
  const Node *keys = shape->at_least_one;
  for (size_t i = 0; i < keys->count; i++) {
    if (!is_string(tree_value(keys, i)) || is_set(walk, shape, place.value, tree_value(keys, i)))
      return;
  }
  walk_fault(walk, shape, place, "required", "needs one of %s",
             walk->probing ? "" : list_names(walk->heap, keys));
}

void check_map(Walk *walk, Shape *shape, Place place) {
  const Node *map = place.value;
  bool is_resource = !place.trail && shape->dialect != SCHEMA_JSON;
  bool has_fields = shape->properties.count || shape->closed || shape->property_names.schema ||
                    shape->additional_properties.schema || shape->pattern_properties.count;
  tree_prefetch(map);
  for (size_t i = 0; has_fields && i < map->count; i++)
    (is_resource ? check_resource_field : check_field)(walk, shape, place, i);
  if (walk->types_only) return;
  if (shape->required) check_required(walk, shape, place, shape->required);
  if (shape->at_most_one) check_at_most_one(walk, shape, place);
  if (shape->at_least_one) check_at_least_one(walk, shape, place);
  if (shape->min_properties || shape->max_properties)
    check_count(walk, shape, place, map->count, shape->min_properties, shape->max_properties,
                "field");
  if (!shape->has_dependencies) return;
  check_dependencies(walk, shape, place, &shape->dependencies);
  check_dependencies(walk, shape, place, &shape->dependent_required);
  check_dependencies(walk, shape, place, &shape->dependent_schemas);
}
