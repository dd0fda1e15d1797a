#include "core/embedded.h"

#include "core/path.h"
#include "core/yaml/yaml.h"

typedef struct Comparison {
  Origin origin;
  const Node *old;
  Versions versions;
} Comparison;

static bool is_scalar_at(const Node *node, const void *origin) {
  return !is_collection(node) && node->origin.start == ((const Origin *)origin)->start;
}

static const Node *first_match(Heap *heap, Node *root, const Path *path) {
  Matches matches = path_find(heap, root, path);
  return matches.count ? matches.items[0].value : NULL;
}

static void compare(Heap *heap, void *context) {
  Comparison *comparison = context;
  const Source *source = source_plain(comparison->origin.source);
  Node *now = yaml_read(heap, source, (YamlOptions){.quiet = true});
  const Node *paths = paths_where(heap, now, is_scalar_at, &comparison->origin);
  if (!paths->count) return;

  Source *earlier = source_new(heap, text_of(source->name), comparison->old->string);
  source_set_host(earlier, comparison->old->origin);
  Node *before = yaml_read(heap, earlier, (YamlOptions){.quiet = true});
  Path path = path_parse(heap, tree_value(paths, 0)->string);
  comparison->versions =
      (Versions){first_match(heap, now, &path), first_match(heap, before, &path)};
}

Versions embedded_versions(Heap *heap, Origin origin, const Node *old) {
  Comparison comparison = {.origin = origin, .old = old};
  if (is_string(old)) (void)attempt(heap, compare, &comparison);
  return comparison.versions;
}
