/* Seeded properties of the alignment, the keyed comparison and packing. */
#include "core/diff/keyed.h"
#include "core/diff/lines.h"
#include "core/diff/pack.h"
#include "core/diff/sequence.h"
#include "core/yaml/yaml.h"
#include "t/core/tap.h"
#include "t/core/yaml_random.h"

enum { ROUNDS = 1000, LONG = 50000 };

static Sequence random_sequence(Random *random, size_t count, size_t distinct) {
  size_t *numbers = positions_new(random->heap, count);
  for (size_t i = 0; i < count; i++)
    numbers[i] = random_below(random, distinct);
  return (Sequence){numbers, count};
}

/* The length of the alignment, or NO_VALUE if it is none. */
static size_t matched(Heap *heap, Sequence before, Sequence after, size_t distinct) {
  const size_t *partners = sequence_align(heap, before, after, distinct);
  size_t count = 0;
  for (size_t i = 0, least = 0; i < before.count; i++) {
    size_t j = partners[i];
    if (j == NO_VALUE) continue;
    if (j < least || j >= after.count || before.numbers[i] != after.numbers[j]) return NO_VALUE;
    least = j + 1;
    count++;
  }
  return count;
}

static size_t longest_common(Heap *heap, Sequence a, Sequence b) {
  size_t *row = heap_array(heap, b.count + 1, sizeof *row);
  for (size_t i = 0; i < a.count; i++) {
    for (size_t j = 0, diagonal = 0; j < b.count; j++) {
      size_t above = row[j + 1];
      size_t skipping = above > row[j] ? above : row[j];
      row[j + 1] = a.numbers[i] == b.numbers[j] ? diagonal + 1 : skipping;
      diagonal = above;
    }
  }
  return row[b.count];
}

static void test_alignment(Heap *heap) {
  Random random = {heap, 1};
  bool is_valid = true;
  bool is_shortest = true;
  for (size_t round = 0; round < ROUNDS; round++) {
    size_t distinct = 1 + random_below(&random, 30);
    Sequence before = random_sequence(&random, random_below(&random, 30), distinct);
    Sequence after = random_sequence(&random, random_below(&random, 30), distinct);
    is_valid = is_valid && matched(heap, before, after, distinct) != NO_VALUE;
    // With so few distinct elements, none occurs just once.
    before = random_sequence(&random, 40, 2);
    after = random_sequence(&random, 30 + random_below(&random, 20), 2);
    is_shortest =
        is_shortest && matched(heap, before, after, 2) == longest_common(heap, before, after);
  }
  ok(is_valid, "an alignment rises, and pairs equals");
  ok(is_shortest, "without anchors, it is the longest");
  size_t count =
      matched(heap, random_sequence(&random, LONG, 2), random_sequence(&random, LONG, 2), 2);
  ok(count != NO_VALUE && count > LONG * 3 / 4, "past the bound on edits, it is still good");
}

static void lines_give(Heap *heap, const char *before, const char *after, const char *want) {
  is_text(to_json(heap, diff_lines(heap, text_of(before), text_of(after), 1)), want, want);
}

static void test_lines(Heap *heap) {
  lines_give(heap, "a\nb", "a\nb", "[]");
  lines_give(heap, "", "a\n", "[\"@@ -0,0 +1,1 @@\",\"+a\"]");
  lines_give(heap, "a\nb", "a\nb\nc", "[\"@@ -2,1 +2,2 @@\",\" b\",\"+c\"]");
  lines_give(heap, "a\n1\n2\nb\n", "1\n2\n", "[\"@@ -1,4 +1,2 @@\",\"-a\",\" 1\",\" 2\",\"-b\"]");
  lines_give(heap, "a\n1\n2\n3\nb\n", "1\n2\n3\n",
             "[\"@@ -1,2 +1,1 @@\",\"-a\",\" 1\",\"@@ -4,2 +3,1 @@\",\" 3\",\"-b\"]");
}

typedef struct Sample {
  Random random;
  Node *stream;
} Sample;

static void read_sample(Heap *heap, void *context) {
  Sample *sample = context;
  const Source *source = source_new(heap, TEXT("random.yaml"), random_yaml(&sample->random));
  sample->stream = yaml_read(heap, source, (YamlOptions){.quiet = true});
}

static bool leads_to(Heap *heap, Node *root, Text text, const Node *value) {
  Path path = path_parse(heap, text);
  Matches matches = path_find(heap, root, &path);
  return !value || (matches.count == 1 && matches.items[0].value == value);
}

static void test_trees(Heap *heap) {
  Sample sample = {{heap, 1}, NULL};
  bool survives = true;
  bool agrees = true;
  bool paths_lead = true;
  for (size_t round = 0; round < ROUNDS; round++) {
    if (!attempt(heap, read_sample, &sample) || sample.stream->count == 0) continue;
    Node *before = tree_value(sample.stream, 0);
    Text packed = value_pack(heap, before);
    Node *after = value_unpack(heap, packed);
    survives =
        survives && tree_equal(heap, before, after) && text_equal(packed, value_pack(heap, after));
    for (size_t edits = random_below(&sample.random, 4); edits > 0; edits--)
      random_edit(&sample.random, after, before);
    Differences found = diff_keyed(heap, before, after, (Schema){0}, (ListKeys){0});
    agrees = agrees && (found.count == 0) == tree_equal(heap, before, after);
    for (size_t i = 0; i < found.count; i++) {
      const Difference *one = &found.items[i];
      paths_lead =
          paths_lead && (one->is_order || (leads_to(heap, before, one->before_path, one->before) &&
                                           leads_to(heap, after, one->after_path, one->after)));
    }
  }
  ok(survives, "a value survives packing");
  ok(agrees, "there are differences exactly when two trees are not equal");
  ok(paths_lead, "the paths of a difference lead to its values");
}

void run_tests(Heap *heap) {
  test_alignment(heap);
  test_lines(heap);
  test_trees(heap);
}
