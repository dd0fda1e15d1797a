/* The input is a YAML stream. */
#include <stdio.h>

#include "core/yaml/yaml.h"
#include "t/core/outline_compare.h"
#include "t/core/yaml_random.h"
#include "t/fuzz/fuzz.h"

enum { EDITED_COPIES = 8 };

static bool has_stray_origin(const Node *node) {
  Origin origin = node->origin;
  return !origin.source || origin.start > origin.end || origin.end > origin.source->text.length;
}

static Node *random_document(Random *random, const Node *stream) {
  return tree_value(stream, random_below(random, stream->count));
}

/* A random entry at any depth, or NULL if `node` has none. */
static Entry *random_place(Random *random, const Node *node) {
  if (!is_collection(node) || !node->count) return NULL;
  Entry *entry = tree_entry(node, random_below(random, node->count));
  Entry *deeper = random_below(random, 2) ? random_place(random, entry->value) : NULL;
  return deeper ? deeper : entry;
}

/* Gives a node another role: a value becomes a document, or a key a value. */
static void recast(Random *random, Node *documents, const Node *donor) {
  Entry *place = random_place(random, random_document(random, documents));
  const Entry *taken = random_place(random, donor);
  if (!place || !taken) return;
  if (taken->key && random_below(random, 2)) {
    place->value = taken->key;
  } else if (!is_absent(taken->value)) {
    list_insert(random->heap, documents, random_below(random, documents->count + 1),
                (Entry){.value = tree_copy(random->heap, taken->value)});
  }
}

static void edit(Random *random, Node *documents, const Node *donors) {
  Node *document = random_document(random, documents);
  const Node *donor = random_document(random, donors);
  if (!random_below(random, 8)) {
    recast(random, documents, donor);
  } else if (is_collection(document) && is_collection(donor) && random_below(random, 8)) {
    random_edit(random, document, donor);
  } else if (documents->count > 1 && random_below(random, 2)) {
    list_remove(documents, random_below(random, documents->count));
  } else {
    list_insert(random->heap, documents, random_below(random, documents->count + 1),
                (Entry){.value = tree_copy(random->heap, donor)});
  }
}

/* `twin` is the same text, read as another file. */
static void check_edits(Random *random, const Node *stream, const Node *twin) {
  Heap *heap = random->heap;
  Node *documents = tree_copy(heap, stream);
  for (size_t count = 1 + random_below(random, 3); count > 0; count--)
    edit(random, documents, random_below(random, 4) ? stream : twin);
  YamlTarget target = {.stream = random_below(random, 2) ? stream : NULL};
  Text written = yaml_write(heap, documents, target);
  const Node *read_back = try_yaml_stream(heap, written);
  if (!tree_equal(heap, read_back, documents)) (void)fprintf(stderr, "%s\n", written.bytes);
  expect_tree(heap, read_back, documents, "edited documents read back from their text");
}

static void read_as_kustomize(Heap *heap, void *source) {
  yaml_read(heap, source, (YamlOptions){.as_kustomize = true});
}

void fuzz(Heap *heap, Text input) {
  expect(outline_compare(heap, input) != DIFFERENT, "the outline has libyaml's events");
  accepts(heap, read_as_kustomize, source_new(heap, TEXT("fuzz.yaml"), input));
  const Node *stream = try_yaml_stream(heap, input);
  if (!stream) return;
  expect(!has_node(stream, has_stray_origin), "each node has a place in the text");
  Text written = yaml_write(heap, tree_copy(heap, stream), (YamlTarget){.stream = stream});
  if (keeps_its_text(stream))
    expect_text(written, input, "untouched text comes back byte for byte");
  if (!stream->count || !is_portable(stream)) return;
  Random random = {heap, text_hash(input)};
  const Node *twin = try_yaml_stream(heap, input);
  for (int i = 0; i < EDITED_COPIES; i++)
    check_edits(&random, stream, twin);
}
