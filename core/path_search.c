#include "core/path.h"

typedef struct Search {
  Heap *heap;
  bool (*test)(const Node *node, const void *context);
  const void *context;
  Node *paths;
} Search;

static void visit(const Search *search, const Node *node, const Trail *trail, int depth) {
  Heap *heap = search->heap;
  if (search->test(node, search->context))
    list_append(heap, search->paths, string_new(heap, node->origin, trail_text(heap, trail)));
  if (!is_collection(node)) return;
  check_depth(heap, node->origin, depth);
  for (size_t i = 0; i < node->count; i++)
    visit(search, tree_value(node, i), &(Trail){trail, tree_entry(node, i)->key, i}, depth + 1);
}

Node *paths_where(Heap *heap, const Node *root, bool (*test)(const Node *node, const void *context),
                  const void *context) {
  Search search = {heap, test, context, list_new(heap, root->origin)};
  visit(&search, root, NULL, 1);
  return search.paths;
}
