/* The keywords for types, numbers and strings, and how a message names a value. */
#include <math.h>

#include "core/json/json.h"
#include "core/number.h"
#include "core/schema/walk.h"
#include "core/utf8.h"

enum { MOST_CHOICES_SHOWN = 12 };

const char *walk_found(const Walk *walk, const Node *value) {
  if (walk->conceal || walk->probing || is_collection(value) || is_absent(value))
    return type_phrase(value);
  // The spelling is what the user will recognise: `on`, not true.
  bool is_spelt = value->style == STYLE_PLAIN && !is_string(value) && value->origin.source;
  if (is_spelt) return text_copy(walk->heap, origin_text(value->origin)).bytes;
  return json_excerpt(walk->heap, value);
}

/* Types */

static bool has_type(const Shape *shape, const Node *value) {
  unsigned types = shape->types;
  if (!types || types & TYPE_BIT(value->type)) return true;
  if (value->undecided) return types & TYPE_BIT(TYPE_LIST);
  if (value->type == TYPE_FLOAT && types & TYPE_BIT(TYPE_INTEGER))
    return value->real == floor(value->real);
  // Go reads a list of numbers into a []byte.
  bool takes_bytes =
      shape->dialect == SCHEMA_BUILT_IN && shape->format == format_find(TEXT("byte"));
  return takes_bytes && is_list(value) && (!value->count || is_number(tree_value(value, 0)));
}

static const char *types_phrase(Heap *heap, unsigned types) {
  static const char *const phrases[] = {"null",     "a boolean", "an integer", "a number",
                                        "a string", "a list",    "a map"};
  if (types & TYPE_BIT(TYPE_FLOAT)) types &= ~TYPE_BIT(TYPE_INTEGER);
  Buffer out = buffer_new(heap);
  for (size_t type = COUNT_OF(phrases); type-- > 0;) {
    if (types & TYPE_BIT(type))
      buffer_format(&out, "%s%s", out.length ? " or " : "", phrases[type]);
  }
  return buffer_text(&out).bytes;
}

static const char *type_remedy(unsigned types, const Node *value) {
  if (types & TYPE_BIT(TYPE_STRING) && !is_collection(value) && !is_absent(value))
    return "; put it in quotes";
  if (!is_string(value)) return "";
  Text text = value->string;
  if ((types & TYPE_BIT(TYPE_INTEGER) && number_is_decimal(text)) ||
      (types & TYPE_BIT(TYPE_BOOLEAN) && (text_is(text, "true") || text_is(text, "false"))))
    return "; remove the quotes";
  return value->style == STYLE_LITERAL ? "; a | makes text of what follows it" : "";
}

bool check_type(Walk *walk, const Shape *shape, Place place) {
  const Node *value = place.value;
  if (is_type(shape->schema, TYPE_BOOLEAN) && !shape->schema->boolean) {
    walk_fault(walk, shape, place, "value", "is not allowed here");
    return false;
  }
  if (has_type(shape, value)) return true;
  note_ill_typed(walk, value);
  const char *found = walk_found(walk, value);
  const char *type = type_phrase(value);
  if (strcmp(found, type) != 0 && !text_starts_with(text_of(found), TEXT("a long")))
    type = text_format(walk->heap, "the %s %s", type_name(value), found).bytes;
  walk_fault(walk, shape, place, "type", "expected %s, found %s%s",
             types_phrase(walk->heap, shape->types), type, type_remedy(shape->types, value));
  return false;
}

/* Choices */

static const char *list_choices(Heap *heap, const Node *choices) {
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < choices->count && i < MOST_CHOICES_SHOWN; i++) {
    const char *separator = i == 0 ? "" : i + 1 == choices->count ? " or " : ", ";
    buffer_format(&out, "%s%s", separator, json_excerpt(heap, tree_value(choices, i)));
  }
  if (choices->count > MOST_CHOICES_SHOWN) buffer_add(&out, TEXT(", ..."));
  return buffer_text(&out).bytes;
}

void check_choices(Walk *walk, const Shape *shape, Place place) {
  const Node *value = place.value;
  Heap *heap = walk->heap;
  if (walk->types_only || (shape->dialect == SCHEMA_BUILT_IN && is_empty_string(value))) return;
  if (shape->constant && !tree_equal(heap, shape->constant, value))
    walk_fault(walk, shape, place, "value", "expected %s, found %s",
               json_excerpt(heap, shape->constant), walk_found(walk, value));
  // A refinement leaves a wrong type to the schema that it refines.
  if (!shape->choices || (shape->rule && !is_string(value))) return;
  for (size_t i = 0; i < shape->choices->count; i++) {
    if (tree_equal(heap, tree_value(shape->choices, i), value)) return;
  }
  walk_fault(walk, shape, place, "value", "expected %s, found %s",
             list_choices(heap, shape->choices), walk_found(walk, value));
}

/* Numbers */

/* `sign` is 1 for a lower bound, and -1 for an upper one. */
static void check_bound(Walk *walk, const Shape *shape, Place place, const Node *bound, int sign,
                        bool is_exclusive) {
  if (!is_number(bound)) return;
  double margin = (number_value(place.value) - number_value(bound)) * sign;
  if (margin > 0 || (margin == 0 && !is_exclusive)) return;
  const char *relation = sign > 0 ? (is_exclusive ? "more than" : "at least")
                                  : (is_exclusive ? "less than" : "at most");
  walk_fault(walk, shape, place, "value", "expected %s %s, found %s", relation,
             json_excerpt(walk->heap, bound), walk_found(walk, place.value));
}

static bool is_multiple(double value, double factor) {
  double quotient = value / factor;
  // Decimal fractions are inexact: 0.3 / 0.1 falls just short of 3.
  return factor <= 0 || fabs(quotient - round(quotient)) <= fabs(quotient) * 1e-15;
}

static void report_format(Walk *walk, const Shape *shape, Place place, const char *problem) {
  walk_fault(walk, shape, place, "value", "expected %s, found %s%s%s", shape->format->phrase,
             walk_found(walk, place.value), *problem ? ": " : "", problem);
}

void check_number(Walk *walk, const Shape *shape, Place place) {
  double value = number_value(place.value);
  if (shape->format && shape->format->magnitude > 0 &&
      (value >= shape->format->magnitude + 0.5 || value < -shape->format->magnitude - 1))
    report_format(walk, shape, place, "");
  if (walk->types_only) return;
  check_bound(walk, shape, place, shape->minimum, 1, is_true(shape->exclusive_minimum));
  check_bound(walk, shape, place, shape->maximum, -1, is_true(shape->exclusive_maximum));
  check_bound(walk, shape, place, shape->exclusive_minimum, 1, true);
  check_bound(walk, shape, place, shape->exclusive_maximum, -1, true);
  if (shape->multiple_of && !is_multiple(value, number_value(shape->multiple_of)))
    walk_fault(walk, shape, place, "value", "expected a multiple of %s, found %s",
               json_excerpt(walk->heap, shape->multiple_of), walk_found(walk, place.value));
}

void check_count(Walk *walk, const Shape *shape, Place place, size_t count, const Node *least,
                 const Node *most, const char *noun) {
  bool is_short = least && (double)count < number_value(least);
  if (walk->types_only || !(is_short || (most && (double)count > number_value(most)))) return;
  double bound = number_value(is_short ? least : most);
  walk_fault(walk, shape, place, "value", "expected at %s %.0f %s%s, found %zu",
             is_short ? "least" : "most", bound, noun, bound == 1 ? "" : "s", count);
}

/* Strings */

static void check_pattern(Walk *walk, const Shape *shape, Place place) {
  if (shape_pattern_matches(walk->heap, walk->checker, shape->pattern, place.value)) return;
  const char *found = walk_found(walk, place.value);
  // A hint says in words what the pattern wants.
  if (shape->hint) {
    walk_fault(walk, shape, place, "value", "%s is not valid here", found);
  } else {
    walk_fault(walk, shape, place, "value", "expected a match for %s, found %s",
               shape->pattern->string.bytes, found);
  }
}

void check_string(Walk *walk, const Shape *shape, Place place) {
  Text text = place.value->string;
  walk->blanks += text.length == 0;
  // An empty field is an absent one, but an empty key or item is not.
  const Trail *trail = place.trail;
  bool is_unset = !text.length && shape->rule && trail && trail->key && trail->key != place.value;
  if (shape->format && shape->format->problem && !is_unset) {
    const char *problem = shape->format->problem(walk->heap, text);
    if (problem && !shape->rule) note_ill_typed(walk, place.value);
    if (problem) report_format(walk, shape, place, problem);
  }
  if (shape->min_length || shape->max_length)
    check_count(walk, shape, place, utf8_count(text), shape->min_length, shape->max_length,
                "character");
  if (shape->pattern && !walk->types_only) check_pattern(walk, shape, place);
}
