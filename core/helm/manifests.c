#include "core/helm/manifests.h"

#include "core/source_map.h"
#include "core/unicode.h"
#include "core/yaml/yaml.h"

/* Helm prints a line break after each part, which a block scalar at its end takes in. */
static Node *read_part(Heap *heap, const Node *output, Text part) {
  size_t start = (size_t)(part.bytes - output->string.bytes);
  Source *source = source_of_output(heap, TEXT("template output"), output, start, start);
  source->text = text_join(heap, part, TEXT("\n"));
  const Node *stream = yaml_read(heap, source, (YamlOptions){0});
  return stream->count ? tree_value(stream, 0) : null_new(heap, origin_at(source, 0, 0));
}

/* Only the last part of a file keeps the white space at its end. */
static void add_part(Heap *heap, Manifests *manifests, const Node *output, Text part,
                     bool is_last) {
  Text trimmed = unicode_trim_space(part);
  if (!trimmed.length) return;
  Node *document = read_part(heap, output, trimmed);
  Text untrimmed = text_from(part, (size_t)(trimmed.bytes - part.bytes));
  if (is_last && untrimmed.length > trimmed.length && ends_in_block_scalar(document)) {
    manifests->trimmed_last = document;
    document = read_part(heap, output, untrimmed);
  }
  list_append(heap, manifests->documents, document);
}

/* A separator is three dashes at the start of a line, whatever follows them. Dashes are fewer than
 * lines, and so quicker to search for. */
static size_t find_separator(Text text) {
  size_t at = 0;
  do {
    at = text_find(text, TEXT("---"), at + 1);
  } while (at != TEXT_NOT_FOUND && text.bytes[at - 1] != '\n');
  return at;
}

Manifests manifests_read(Heap *heap, const Node *output) {
  Manifests manifests = {.documents = list_new(heap, output->origin)};
  Text rest = text_from(output->string, text_span(output->string, " \t\n\v\f\r"));
  text_take(&rest, "---");
  for (size_t end; (end = find_separator(rest)) != TEXT_NOT_FOUND;) {
    add_part(heap, &manifests, output, text_slice(rest, 0, end - 1), false);
    rest = text_from(rest, end + strlen("---"));
  }
  add_part(heap, &manifests, output, rest, true);
  return manifests;
}

/* The head */

static const Node *optional_map(Heap *heap, const Node *value, const char *what) {
  if (!is_absent(value) && !is_map(value))
    fail(heap, value, "%s must be a map, not %s; check the indentation", what, type_phrase(value));
  return is_map(value) ? value : NULL;
}

static const Node *optional_scalar(Heap *heap, const Node *value, const char *what) {
  if (is_collection(value))
    fail(heap, value, "%s must be a string, not %s; quote it", what, type_phrase(value));
  return value;
}

ManifestHead manifest_head(Heap *heap, const Node *document) {
  optional_map(heap, document, "a manifest");
  optional_scalar(heap, map_field(document, "apiVersion"), "apiVersion");
  const Node *metadata = optional_map(heap, map_field(document, "metadata"), "metadata");
  optional_scalar(heap, map_field(metadata, "name"), "name");
  const Node *annotations = optional_map(heap, map_field(metadata, "annotations"), "annotations");
  for (size_t i = 0; annotations && i < annotations->count; i++) {
    const Entry *entry = tree_entry(annotations, i);
    optional_scalar(heap, entry->value, entry->key->string.bytes);
  }
  return (ManifestHead){optional_scalar(heap, map_field(document, "kind"), "kind"),
                        map_field(annotations, "helm.sh/hook")};
}
