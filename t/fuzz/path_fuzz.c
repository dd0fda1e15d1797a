/* The input is a path, a NUL and a YAML document. */
#include "core/path.h"
#include "t/fuzz/fuzz.h"

typedef struct Trial {
  Text text;
  Path path;
  Node *root;
  Matches matches;
} Trial;

static void parse_path(Heap *heap, void *context) {
  Trial *trial = context;
  trial->path = path_parse(heap, trial->text);
}

static void explain_miss(Heap *heap, void *context) {
  const Trial *trial = context;
  fail_unmatched(heap, &trial->path, &trial->matches);
}

static void make_path(Heap *heap, void *context) {
  Trial *trial = context;
  trial->matches = path_make(heap, trial->root, &trial->path, NO_ORIGIN);
}

static size_t count_nodes(const Node *node) {
  size_t count = 1;
  for (size_t i = 0; is_collection(node) && i < node->count; i++)
    count += count_nodes(tree_value(node, i));
  return count;
}

static void check_trail(Heap *heap, Node *root, const Match *match) {
  Path spelt = path_parse(heap, trail_text(heap, match->trail));
  Matches again = path_find(heap, root, &spelt);
  expect(again.count == 1 && again.items[0].value == match->value &&
             again.items[0].parent == match->parent,
         "the path that is printed for a match leads to it alone");
  expect(trail_matches(match->trail, &spelt), "a trail matches its own path");
}

static void check_delete(Heap *heap, Node *root, const Path *path) {
  Matches matches = path_find(heap, root, path);
  size_t left = count_nodes(root);
  for (size_t i = 0; i < matches.count; i++)
    left -= count_nodes(matches.items[i].value);
  matches_delete(heap, &matches, NO_ORIGIN);
  expect(count_nodes(root) == left, "a delete takes the matches and nothing else");
  expect_round_trip(heap, root);
}

static void check_make(Heap *heap, Trial *trial) {
  size_t existing = trial->matches.count;
  if (!accepts(heap, make_path, trial)) return;
  expect(trial->matches.count >= existing, "making a path finds what was there");
  for (size_t i = 0; i < trial->matches.count; i++)
    check_trail(heap, trial->root, &trial->matches.items[i]);
  expect_round_trip(heap, trial->root);
}

void fuzz(Heap *heap, Text input) {
  Trial trial = {.text = take_part(&input)};
  if (!accepts(heap, parse_path, &trial)) return;
  trial.root = try_yaml(heap, input);
  if (!trial.root) return;

  trial.matches = path_find(heap, trial.root, &trial.path);
  for (size_t i = 0; i < trial.matches.count; i++)
    check_trail(heap, trial.root, &trial.matches.items[i]);
  if (!trial.matches.count) accepts(heap, explain_miss, &trial);
  if (trial.path.count) check_delete(heap, tree_copy(heap, trial.root), &trial.path);
  check_make(heap, &trial);
}
