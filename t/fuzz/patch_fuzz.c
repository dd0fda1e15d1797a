/* The input is a YAML document, a NUL and a patch, which is applied in every way. */
#include "core/diff/positional.h"
#include "core/merge/merge.h"
#include "t/fuzz/fuzz.h"

/* A Pod's lists of each kind: merged by one key or two, merged as a set, and replaced. */
static const char SCHEMAS[] =
    "Container: {properties: {env: {type: array, x-kubernetes-patch-strategy: merge, "
    "x-kubernetes-patch-merge-key: name}, ports: {type: array, x-kubernetes-patch-strategy: merge, "
    "x-kubernetes-patch-merge-key: containerPort, x-kubernetes-list-type: map, "
    "x-kubernetes-list-map-keys: [containerPort, protocol]}, args: {type: array}}}\n"
    "Pod: {properties: {metadata: {properties: {finalizers: {type: array, "
    "x-kubernetes-patch-strategy: merge}}}, spec: {properties: {containers: {type: array, "
    "x-kubernetes-patch-strategy: merge, x-kubernetes-patch-merge-key: name, items: {$ref: "
    "Container}}, volumes: {type: array, x-kubernetes-patch-strategy: 'merge,retainKeys', "
    "x-kubernetes-patch-merge-key: name}, tags: {type: array, x-kubernetes-list-type: set}, rules: "
    "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b]}}}}}\n";

static const char KEYS[] = "{spec.sources: [ref, name, [repoURL, chart]], a: [a, b]}";

typedef enum Manner {
  MERGE_PATCH,
  DEEP_UNION,
  DEEP_APPEND,
  STRATEGIC,
  KUSTOMIZE_STRATEGIC,
  JSON_PATCH,
  KUSTOMIZE_JSON_PATCH,
  MANNER_COUNT,
} Manner;

typedef struct Trial {
  Manner manner;
  Schema schema;
  ListKeys keys;
  const Node *base, *patch;
  Node *result;
} Trial;

static Node *patched(Heap *heap, const Trial *trial, Node *base) {
  const Node *patch = trial->patch;
  switch (trial->manner) {
  case MERGE_PATCH:
    return merge_deep(heap, base, patch, &(DeepOptions){0});
  case DEEP_UNION:
    return merge_deep(heap, base, patch, &(DeepOptions){false, LISTS_UNION, trial->keys});
  case DEEP_APPEND:
    return merge_deep(heap, base, patch, &(DeepOptions){.keep_nulls = true, .lists = LISTS_APPEND});
  case STRATEGIC:
    return merge_strategic(heap, base, patch, trial->schema, trial->keys);
  case KUSTOMIZE_STRATEGIC:
    return merge_strategic_as_kustomize(heap, base, patch, trial->schema, false);
  default:
    return merge_json_patch(heap, base, patch, trial->manner == KUSTOMIZE_JSON_PATCH);
  }
}

static void apply(Heap *heap, void *context) {
  Trial *trial = context;
  trial->result = patched(heap, trial, tree_copy(heap, trial->base));
}

/* RFC 7386, as plainly as it can be put. */
static Node *model_merge(Heap *heap, const Node *base, const Node *patch) {
  if (!is_map(patch)) return tree_copy(heap, patch);
  Node *result = is_map(base) ? tree_copy(heap, base) : map_new(heap, NO_ORIGIN);
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *entry = tree_entry(patch, i);
    Text key = entry->key->string;
    Node *value = model_merge(heap, map_get(result, key), entry->value);
    map_delete(result, key);
    if (!is_absent(value)) map_set(heap, result, key, value);
  }
  return result;
}

/* Marks each collection, so that one with two parents is met already marked. */
static void claim_collections(Node *node) {
  if (!is_collection(node)) return;
  expect(node->owner == 0, "no map or list is in two places");
  node->owner = 1;
  for (size_t i = 0; i < node->count; i++)
    claim_collections(tree_value(node, i));
}

static void check_result(Heap *heap, const Trial *trial) {
  const Node *result = trial->result;
  if (trial->manner == MERGE_PATCH)
    expect_tree(heap, result, model_merge(heap, trial->base, trial->patch), "RFC 7386 is followed");
  expect((tree_diff(heap, trial->base, result).count == 0) == tree_equal(heap, trial->base, result),
         "trees have differences exactly if they are not equal");
  expect_round_trip(heap, result);
  claim_collections(trial->result);
  claim_collections((Node *)trial->patch);
}

void fuzz(Heap *heap, Text input) {
  const Node *base = try_yaml(heap, take_part(&input));
  const Node *patch = try_yaml(heap, input);
  if (!base || !patch || !is_portable(base) || !is_portable(patch)) return;
  Catalog *catalog = catalog_new(heap, text_of(SCHEMAS));
  Trial trial = {.schema = {catalog, catalog_find(heap, catalog, TEXT("Pod"))},
                 .keys = list_keys_parse(heap, try_yaml(heap, text_of(KEYS))),
                 .base = base};
  for (; trial.manner < MANNER_COUNT; trial.manner++) {
    trial.patch = tree_copy(heap, patch);
    bool is_applied = accepts(heap, apply, &trial);
    expect_tree(heap, trial.patch, patch, "a patch is not changed by its use");
    if (is_applied && trial.result) check_result(heap, &trial);
  }
}
