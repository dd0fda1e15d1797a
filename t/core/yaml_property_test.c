/* Random edits to random documents: the output must read back as the edited tree.
 *
 * ROUNDS and SEED choose the cases. SAMPLES names a folder that gets some of the outputs, each
 * beside the JSON it should read as, for t/reference/kubectl_reads.t. */
#include <stdio.h>
#include <stdlib.h>

#include "core/yaml/yaml.h"
#include "t/core/tap.h"
#include "t/core/yaml_random.h"

enum { DEFAULT_ROUNDS = 5000 };

typedef struct Round {
  Random random;
  Text text, written;
  Node *stream, *read_back;
} Round;

static Node *read_text(Heap *heap, Text text) {
  return yaml_read(heap, source_new(heap, TEXT("random.yaml"), text), (YamlOptions){.quiet = true});
}

static void read_original(Heap *heap, void *context) {
  Round *round = context;
  round->stream = read_text(heap, round->text);
}

static void read_written(Heap *heap, void *context) {
  Round *round = context;
  round->read_back = read_text(heap, round->written);
}

static Node *random_stream(Heap *heap, Round *round) {
  do {
    round->text = random_yaml(&round->random);
  } while (!attempt(heap, read_original, round) || round->stream->count == 0);
  return round->stream;
}

static Node *random_document(Random *random, const Node *stream) {
  return tree_value(stream, random_below(random, stream->count));
}

static Node *edit_documents(Heap *heap, Round *round, const Node *donors) {
  Random *random = &round->random;
  Node *documents = tree_copy(heap, round->stream);
  for (size_t count = 1 + random_below(random, 5); count > 0; count--)
    random_edit(random, random_document(random, documents), random_document(random, donors));

  size_t change = random_below(random, 12);
  if (change == 0) list_remove(documents, random_below(random, documents->count));
  if (change == 1 || change == 2) {
    Node *added = tree_copy(heap, random_document(random, change == 1 ? donors : documents));
    list_insert(heap, documents, random_below(random, documents->count + 1),
                (Entry){.value = added});
  }
  return documents;
}

static void save(Heap *heap, const char *folder, long seed, const char *extension, Text text) {
  FILE *file = fopen(text_format(heap, "%s/%ld.%s", folder, seed, extension).bytes, "wb");
  if (!file || fwrite(text.bytes, 1, text.length, file) != text.length || fclose(file) != 0)
    fail_at(heap, NO_ORIGIN, "cannot write to %s", folder);
}

static bool report(const Round *round, long seed, const char *problem) {
  (void)fprintf(stderr, "# SEED=%ld: %s\n==== read\n%.*s\n==== written\n%.*s\n====\n", seed,
                problem, TEXT_ARGS(round->text), TEXT_ARGS(round->written));
  return false;
}

static bool play(Heap *heap, long seed, const char *samples) {
  Round round = {.random = {heap, (uint64_t)seed}};
  const Node *donors = random_stream(heap, &round);
  const Node *stream = random_stream(heap, &round);
  YamlTarget target = {.stream = seed % 2 ? stream : NULL};

  round.written = yaml_write(heap, tree_copy(heap, stream), target);
  if (!text_equal(round.written, round.text)) return report(&round, seed, "untouched text changed");

  const Node *edited = edit_documents(heap, &round, donors);
  round.written = yaml_write(heap, edited, target);
  if (!attempt(heap, read_written, &round)) return report(&round, seed, heap->failure.message);
  if (!tree_equal(heap, round.read_back, edited)) {
    (void)fprintf(stderr, "#  got %s\n# want %s\n", to_json(heap, round.read_back).bytes,
                  to_json(heap, edited).bytes);
    return report(&round, seed, "the output reads back differently");
  }
  if (samples) {
    save(heap, samples, seed, "yaml", round.written);
    save(heap, samples, seed, "json", to_json(heap, edited));
  }
  return true;
}

static long setting(const char *name, long otherwise) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : otherwise;
}

void run_tests(Heap *heap) {
  long first = setting("SEED", 1);
  long rounds = setting("ROUNDS", DEFAULT_ROUNDS);
  bool passed = true;
  for (long seed = first; passed && seed < first + rounds; seed++) {
    passed = play(heap, seed, getenv("SAMPLES"));
    heap_sweep(heap);
  }
  ok(passed, "%ld random texts come back whole, and read back as edited", rounds);
}
