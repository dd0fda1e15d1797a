#include "core/field_spec.h"

#include "core/buffer.h"

typedef enum StepKind { STEP_KEY, STEP_LIST, STEP_ANY_KEY, STEP_ANY_DEPTH } StepKind;

typedef struct Step {
  StepKind kind;
  bool creates, is_last;
  bool repeats; /* the spec before has the same steps, up to and including this one */
  Text key, path;
} Step;

struct FieldSearch {
  bool is_lenient;
  size_t count;
  Step steps[]; /* those of each spec in turn */
};

static void trace_search(Heap *heap, const void *object) {
  const FieldSearch *search = object;
  for (size_t i = 0; i < search->count; i++) {
    heap_mark(heap, search->steps[i].key.bytes);
    heap_mark(heap, search->steps[i].path.bytes);
  }
}

static const ObjectType SEARCH_TYPE = {.trace = trace_search};

/* Reads the key that starts at `*at`, and leaves that on the slash after it, or at the end. */
static Text read_key(Heap *heap, Text path, size_t *at) {
  Buffer key = buffer_new(heap);
  for (; *at < path.length && path.bytes[*at] != '/'; ++*at) {
    if (text_starts_with(text_from(path, *at), TEXT("\\/"))) ++*at;
    buffer_add_byte(&key, path.bytes[*at]);
  }
  return buffer_text(&key);
}

static StepKind kind_of(Text key, bool may_be_star) {
  if (may_be_star && text_is(key, "*")) return STEP_ANY_KEY;
  if (may_be_star && text_is(key, "**")) return STEP_ANY_DEPTH;
  return text_ends_with(key, TEXT("[]")) ? STEP_LIST : STEP_KEY;
}

static void add_steps(Buffer *steps, FieldSpec spec, bool is_lenient) {
  Step step = {.path = text_copy(steps->heap, spec.path)};
  for (size_t at = text_starts_with(spec.path, TEXT("/")); !step.is_last; at++) {
    Text key = read_key(steps->heap, spec.path, &at);
    step.is_last = at == spec.path.length;
    step.kind = kind_of(key, is_lenient && !step.is_last);
    step.creates = spec.creates && step.kind == STEP_KEY;
    if (step.kind == STEP_LIST) key.length -= 2;
    step.key = text_copy(steps->heap, key);
    buffer_push(steps, &step, sizeof step);
  }
}

/* Whether a step only leads from one map into another. */
static bool is_plain(const Step *step) {
  return step->kind == STEP_KEY && !step->is_last && step->key.length > 0;
}

static void mark_repeats(Step *step, const Step *before) {
  for (; is_plain(step) && is_plain(before); step++, before++) {
    if (!text_equal(step->key, before->key)) return;
    step->repeats = true;
  }
}

FieldSearch *field_search_new(Heap *heap, const FieldSpec *specs, size_t count, bool is_lenient) {
  Buffer steps = buffer_new(heap);
  for (size_t i = 0, before = 0; i < count; i++) {
    size_t first = steps.length / sizeof(Step);
    add_steps(&steps, specs[i], is_lenient);
    Step *all = buffer_items(&steps);
    if (i > 0) mark_repeats(&all[first], &all[before]);
    before = first;
  }
  FieldSearch *search = heap_new(heap, &SEARCH_TYPE, sizeof *search + steps.length);
  search->is_lenient = is_lenient;
  search->count = steps.length / sizeof(Step);
  if (search->count) memcpy(search->steps, buffer_items(&steps), steps.length);
  return search;
}

enum { LONGEST_WAY = 8 };

typedef struct Walk {
  Heap *heap;
  bool is_lenient;
  FieldCreation creation;
  Origin origin;
  size_t spec;
  Buffer found;
  Node *way[LONGEST_WAY + 1]; /* the root, and the maps that the last spec's plain steps led to */
  int way_length;             /* in steps */
} Walk;

static void walk_value(Walk *walk, Node *node, const Step *step, int depth);

static void walk_inside(Walk *walk, const Node *collection, const Step *step, int depth) {
  for (size_t i = 0; i < collection->count; i++) {
    Node *value = tree_value(collection, i);
    if (is_collection(value) || !walk->is_lenient) walk_value(walk, value, step, depth + 1);
  }
}

static void walk_key(Walk *walk, Node *map, const Step *step, int depth) {
  Heap *heap = walk->heap;
  if (step->key.length == 0)
    fail_at(heap, walk->origin, "the field path '%.*s' has an empty key", TEXT_ARGS(step->path));
  bool creates = step->creates && walk->creation != CREATE_NOTHING;
  Node *value = map_get(map, step->key);
  if (!value && !creates) return;
  if (walk->is_lenient && step->kind == STEP_LIST && !is_list(value)) return;

  bool needs_map = creates && (!step->is_last || walk->creation == CREATE_MAP);
  if (is_absent(value) && (needs_map || step->kind == STEP_LIST)) {
    value = collection_new(heap, walk->origin, needs_map ? TYPE_MAP : TYPE_LIST, 0);
    map_set(heap, map, step->key, value);
  }
  if (step->is_last) {
    buffer_push(&walk->found, &(Field){map, step->key, walk->spec}, sizeof(Field));
  } else {
    walk_value(walk, value, step + 1, depth + 1);
  }
}

static void walk_value(Walk *walk, Node *node, const Step *step, int depth) {
  if (!is_collection(node)) {
    if (is_absent(node) || walk->is_lenient) return;
    fail(walk->heap, node, "this is %s, but the field path %.*s needs a map or a list here",
         type_phrase(node), TEXT_ARGS(step->path));
  }
  check_depth(walk->heap, node->origin, depth);
  if (is_list(node)) {
    walk_inside(walk, node, step, depth);
  } else if (step->kind == STEP_ANY_KEY) {
    walk_inside(walk, node, step + 1, depth);
  } else if (step->kind == STEP_ANY_DEPTH) {
    walk_key(walk, node, step + 1, depth);
    walk_inside(walk, node, step, depth);
  } else {
    walk_key(walk, node, step, depth);
  }
}

/* Most specs start alike, as in spec/template/spec, so each goes on from where the last one was. */
static void walk_spec(Walk *walk, const Step *steps) {
  int taken = 0;
  while (taken < walk->way_length && steps[taken].repeats)
    taken++;
  for (; taken < LONGEST_WAY && is_plain(&steps[taken]); taken++) {
    Node *inner = map_get(walk->way[taken], steps[taken].key);
    if (!is_map(inner)) break;
    walk->way[taken + 1] = inner;
  }
  walk->way_length = taken;
  walk_value(walk, walk->way[taken], &steps[taken], taken + 1);
}

Fields field_search_run(Heap *heap, const FieldSearch *search, Node *root, FieldCreation creation,
                        Origin origin) {
  Walk walk = {.heap = heap,
               .is_lenient = search->is_lenient,
               .creation = creation,
               .origin = origin,
               .found = buffer_new(heap),
               .way = {root}};
  for (size_t i = 0; i < search->count; i++) {
    if (i == 0 || search->steps[i - 1].is_last) walk_spec(&walk, &search->steps[i]);
    walk.spec += search->steps[i].is_last;
  }
  return (Fields){buffer_items(&walk.found), walk.found.length / sizeof(Field)};
}
