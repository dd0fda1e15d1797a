#include "core/embedded.h"

#include "core/path.h"
#include "core/yaml/yaml.h"

Origin origin_in_block(Origin origin) {
  Origin host = origin.source->host;
  Text block = origin_text(host);
  Text value = origin.source->text;
  size_t block_line = text_find(block, TEXT("\n"), 0) + 1;
  size_t value_line = 0;
  for (;;) {
    size_t value_end = value_line + strcspn(value.bytes + value_line, "\n");
    size_t block_end = text_find(block, TEXT("\n"), block_line);
    if (block_end == TEXT_NOT_FOUND) block_end = block.length;
    if (value_end >= origin.start || block_end == block.length) {
      // The two lines differ only in their indentation, so they are aligned at their ends.
      if (value_end < origin.start || value_end - value_line > block_end - block_line) return host;
      size_t start = host.start + block_end - (value_end - origin.start);
      size_t end = origin.end > value_end ? host.end : start + origin.end - origin.start;
      return origin_at(source_plain(host.source), start, end);
    }
    value_line = value_end + 1;
    block_line = block_end + 1;
  }
}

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
