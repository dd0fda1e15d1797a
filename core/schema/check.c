/* The walk over a value, and the keywords that combine schemas. */
#include "core/limits.h"
#include "core/schema/walk.h"

/* A level of the value takes several of the schema: a field, its $ref, and so on. */
enum { SHAPES_PER_LEVEL = 4 };

/* With more values of the wrong type a visit is not made, as each part is sought among them. */
enum { MOST_ILL_TYPED = 32 };

void walk_fault(Walk *walk, const Shape *shape, Place place, const char *rule, const char *format,
                ...) {
  walk->faults++;
  if (walk->probing) return;
  Buffer message = buffer_new(walk->heap);
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(&message, format, arguments);
  va_end(arguments);
  if (shape->hint) buffer_format(&message, "; %s", shape->hint->string.bytes);
  Finding finding = {shape->rule ? shape->rule->string.bytes : rule,
                     trail_text(walk->heap, place.trail), buffer_text(&message), place.value};
  buffer_push(&walk->findings, &finding, sizeof finding);
}

/* Combinations */

static Place with_own_marks(const Walk *walk, Place place) {
  place.evaluated = heap_array(walk->heap, place.value->count + 1, sizeof(bool));
  return place;
}

static void pass_on_marks(Place inner, Place outer) {
  for (size_t i = 0; outer.evaluated && i < outer.value->count; i++)
    outer.evaluated[i] |= inner.evaluated[i];
}

bool walk_passes(Walk *walk, Shape *shape, Place place) {
  Walk probe = *walk;
  probe.probing = true;
  Place tried = place.evaluated ? with_own_marks(walk, place) : place;
  walk_apply(&probe, shape, tried);
  if (probe.faults == walk->faults) pass_on_marks(tried, place);
  return probe.faults == walk->faults;
}

/* Gives the first fault of each form, since any of them may be the one that was meant. */
static void report_no_form(Walk *walk, const Shape *shape, const Links *forms, Place place) {
  Buffer reasons = buffer_new(walk->heap);
  for (size_t i = 0; i < forms->count && !walk->probing; i++) {
    Walk trial = *walk;
    trial.findings = trial.visits = buffer_new(walk->heap);
    walk_apply(&trial, walk_shape(walk, shape, &forms->items[i]), (Place){place.value, NULL, NULL});
    const Finding *first = buffer_items(&trial.findings);
    if (!first) continue;
    buffer_format(&reasons, " (%zu) %s%s%s", i + 1, first->path.bytes,
                  first->path.length ? ": " : "", first->message.bytes);
  }
  walk_fault(walk, shape, place, "value", "fits none of its forms:%s", buffer_text(&reasons).bytes);
}

static size_t check_forms(Walk *walk, const Shape *shape, const Links *forms, Place place) {
  size_t fitting = 0;
  for (size_t i = 0; i < forms->count; i++)
    fitting += walk_passes(walk, walk_shape(walk, shape, &forms->items[i]), place);
  if (forms->count && !fitting) report_no_form(walk, shape, forms, place);
  return fitting;
}

static void apply_each(Walk *walk, const Shape *shape, const Links *links, Place place) {
  for (size_t i = 0; i < links->count; i++)
    walk_apply(walk, walk_shape(walk, shape, &links->items[i]), place);
}

static void apply_reference(Walk *walk, Shape *shape, Place place) {
  if (++*walk->references > LIMIT_SCHEMA_REFERENCES)
    fail_past_limit(walk->heap, shape->reference->origin,
                    "this schema follows more than the limit of %d $refs for one document",
                    LIMIT_SCHEMA_REFERENCES);
  walk_apply(walk, shape_target(walk->heap, walk->checker, shape), place);
}

static void check_combinations(Walk *walk, Shape *shape, Place place) {
  if (shape->reference) apply_reference(walk, shape, place);
  apply_each(walk, shape, &shape->all_of, place);
  if (walk->types_only) return;
  if (shape->any_of.count) check_forms(walk, shape, &shape->any_of, place);
  if (shape->one_of.count && check_forms(walk, shape, &shape->one_of, place) > 1)
    walk_fault(walk, shape, place, "value", "fits several forms, but must fit exactly one");
  if (shape->negation.schema && walk_passes(walk, walk_shape(walk, shape, &shape->negation),
                                            (Place){place.value, place.trail, NULL}))
    walk_fault(walk, shape, place, "value", "is not allowed here");
  if (shape->condition.schema) {
    bool holds = walk_passes(walk, walk_shape(walk, shape, &shape->condition), place);
    Link *branch = holds ? &shape->consequence : &shape->alternative;
    if (branch->schema) walk_apply(walk, walk_shape(walk, shape, branch), place);
  }
}

/* Visits */

static Node *zero_value(Heap *heap, const Shape *shape, Origin origin) {
  if (shape->types & TYPE_BIT(TYPE_INTEGER)) return integer_new(heap, origin, 0);
  if (shape->types & TYPE_BIT(TYPE_STRING)) return string_new(heap, origin, TEXT(""));
  return shape->types & TYPE_BIT(TYPE_LIST) ? list_new(heap, origin) : map_new(heap, origin);
}

static size_t ill_typed_count(const Walk *walk) {
  return walk->ill_typed.length / sizeof(const Node *);
}

static bool is_ill_typed(const Walk *walk, size_t first, const Node *value) {
  const Node *const *values = buffer_items(&walk->ill_typed);
  for (size_t i = first; i < ill_typed_count(walk); i++) {
    if (values[i] == value) return true;
  }
  return false;
}

/* The value as a Visit describes it. Shares the parts that the schema says nothing of. The values
 * of the wrong type in it are those from `first_ill_typed` on. */
static Node *decode(const Walk *walk, Shape *shape, Node *value, size_t first_ill_typed) {
  if (is_ill_typed(walk, first_ill_typed, value)) return null_new(walk->heap, value->origin);
  shape = shape_typed(walk->heap, walk->checker, shape);
  if (is_absent(value)) return zero_value(walk->heap, shape, value->origin);
  if (!is_collection(value)) return value;
  Node *decoded = collection_like(walk->heap, value, value->count);
  for (size_t i = 0; i < value->count; i++) {
    Entry entry = *tree_entry(value, i);
    Link *link = entry.key ? &shape->additional_properties : &shape->items;
    size_t position = entry.key && shape->properties.count
                          ? map_position(shape->properties.schemas, entry.key->string)
                          : TEXT_NOT_FOUND;
    if (position != TEXT_NOT_FOUND) {
      bool is_blank = is_absent(entry.value) || is_empty_string(entry.value);
      if (is_blank && !is_ill_typed(walk, first_ill_typed, entry.value)) continue;
      link = &shape->properties.items[position];
    }
    if (link->schema)
      entry.value = decode(walk, walk_shape(walk, shape, link), entry.value, first_ill_typed);
    tree_append(walk->heap, decoded, entry);
  }
  return decoded;
}

static bool reaches(const Node *value, Text path) {
  if (!path.length || is_absent(value)) return !is_absent(value);
  for (size_t i = 0; is_list(value) && i < value->count; i++) {
    if (reaches(tree_value(value, i), path)) return true;
  }
  const char *dot = memchr(path.bytes, '.', path.length);
  size_t end = dot ? (size_t)(dot - path.bytes) : path.length;
  return reaches(map_get(value, text_slice(path, 0, end)), text_from(path, end + (dot != NULL)));
}

static bool is_worth_a_visit(const Shape *refinement, const Node *value) {
  for (size_t i = 0; refinement->when && i < refinement->when->count; i++) {
    const Node *path = tree_value(refinement->when, i);
    if (is_string(path) && reaches(value, path->string)) return true;
  }
  return !refinement->when;
}

static void refine(Walk *walk, Shape *shape, Place place, size_t first_ill_typed, bool has_blanks) {
  size_t ill_typed = ill_typed_count(walk) - first_ill_typed;
  bool can_visit = ill_typed <= MOST_ILL_TYPED && !walk->probing;
  Visit visit = {.is_partial = ill_typed > 0};
  for (size_t i = 0; i < shape->refinements.count; i++) {
    Shape *refinement = walk_shape(walk, shape, &shape->refinements.items[i]);
    if (!refinement->visit) {
      walk_apply(walk, refinement, place);
    } else if (can_visit && is_worth_a_visit(refinement, place.value)) {
      if (!visit.value) {
        visit.value = has_blanks || ill_typed
                          ? decode(walk, shape, (Node *)place.value, first_ill_typed)
                          : place.value;
        visit.path = place.trail ? trail_text(walk->heap, place.trail) : TEXT("");
      }
      visit.label = refinement->visit;
      buffer_push(&walk->visits, &visit, sizeof visit);
    }
  }
}

/* The walk */

static void check_own_keywords(Walk *walk, Shape *shape, Place place) {
  const Node *value = place.value;
  if (shape->combines) check_combinations(walk, shape, place);
  if (shape->choices || shape->constant) check_choices(walk, shape, place);
  if (is_string(value)) {
    check_string(walk, shape, place);
  } else if (is_number(value)) {
    check_number(walk, shape, place);
  } else if (is_list(value) || (value->undecided && shape->types == TYPE_BIT(TYPE_LIST))) {
    check_list(walk, shape, place);
  } else if (is_map(value)) {
    check_map(walk, shape, place);
  }
}

static void check_keywords(Walk *walk, Shape *shape, Place place) {
  Link *rest =
      place.value->type == TYPE_MAP ? &shape->unevaluated_properties : &shape->unevaluated_items;
  if (!rest->schema || !is_collection(place.value)) {
    check_own_keywords(walk, shape, place);
    return;
  }
  Place marked = with_own_marks(walk, place);
  check_own_keywords(walk, shape, marked);
  check_unevaluated(walk, shape, rest, marked);
  pass_on_marks(marked, place);
}

void walk_apply(Walk *walk, Shape *shape, Place place) {
  const Node *value = place.value;
  if (shape->dialect != SCHEMA_JSON && value->type == TYPE_NULL) {
    walk->blanks++;
    if (shape->dialect == SCHEMA_BUILT_IN || is_true(shape->nullable) || shape->default_value)
      return;
  }
  if (!check_type(walk, shape, place)) return;

  size_t first_ill_typed = ill_typed_count(walk);
  size_t blanks = walk->blanks;
  if (++walk->depth % SHAPES_PER_LEVEL == 0)
    check_depth(walk->heap, value->origin, walk->depth / SHAPES_PER_LEVEL);
  bool types_only = walk->types_only;
  walk->types_only |= is_true(shape->gated);
  check_keywords(walk, shape, place);
  walk->types_only = types_only;
  if (shape->refinements.count && !walk->types_only)
    refine(walk, shape, place, first_ill_typed, walk->blanks != blanks);
  walk->depth--;
}

Verdict checker_run(Heap *heap, Checker *checker, const Node *value, bool conceal) {
  size_t references = 0;
  Walk walk = {heap,
               checker,
               buffer_new(heap),
               buffer_new(heap),
               .ill_typed = buffer_new(heap),
               .references = &references,
               .conceal = conceal};
  walk_apply(&walk, shape_root(heap, checker), (Place){value, NULL, NULL});
  return (Verdict){buffer_items(&walk.findings), walk.findings.length / sizeof(Finding),
                   buffer_items(&walk.visits), walk.visits.length / sizeof(Visit)};
}
