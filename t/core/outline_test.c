/* Whatever text the outline takes, libyaml must accept it and find the same events.
 *
 * ROUNDS sets the number of random texts. */
#include <stdlib.h>

#include "t/core/outline_compare.h"
#include "t/core/tap.h"
#include "t/core/yaml_random.h"

enum { DEFAULT_ROUNDS = 100000 };

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

/* Lines of likely parts at unlikely depths, so that many texts are just valid or just invalid. */
static Text random_lines(Random *random) {
  static const char *const starts[] = {
      "a:", "a:",  "b: ",  "b: ", "c d: ",   "- ",   "- ",  "-",   "- e: ", "- - ", "",
      "",   "---", "--- ", "...", "\"k\": ", "'k':", "a :", "# c", "g: |",  "",     "-   f:"};
  static const char *const parts[] = {"x",
                                      "y z",
                                      " ",
                                      "  ",
                                      "|",
                                      "|-",
                                      "|+",
                                      " #",
                                      "#",
                                      ":",
                                      ": ",
                                      "\"",
                                      "'",
                                      "''",
                                      "\\",
                                      "\\n",
                                      "\\ ",
                                      "\\\"",
                                      "\"q\"",
                                      "'q'",
                                      "{}",
                                      "[]",
                                      "-",
                                      "- ",
                                      "é",
                                      "?",
                                      "&",
                                      "%",
                                      ",",
                                      ">",
                                      "1",
                                      "😀",
                                      "\t",
                                      "\r",
                                      "\xC2\x85",
                                      "\xFF",
                                      "\xE2\x80\xA8",
                                      "\xED\xA0\x80"};
  Buffer text = buffer_new(random->heap);
  size_t indent = 0;
  for (size_t lines = 1 + random_below(random, 6); lines > 0; lines--) {
    buffer_repeat(&text, ' ', indent);
    buffer_add_string(&text, PICK(random, starts));
    for (size_t count = random_below(random, 3); count > 0; count--)
      buffer_add_string(&text, PICK(random, parts));
    buffer_add_byte(&text, '\n');
    if (random_below(random, 2)) indent = random_below(random, 5);
  }
  text.length -= random_below(random, 4) == 0;
  return buffer_text(&text);
}

static Text random_flow(Random *random) {
  static const char *const parts[] = {"[", "]",   "]",     "{",   "}",   "}", ",",  ", ", " ",
                                      "a", "b c", "k: ",   "k: ", ":",   "-", "- ", "#",  " #",
                                      "?", "'q'", "\"q\"", "\n",  "\n ", "&", "!",  "|"};
  Buffer text = buffer_new(random->heap);
  bool is_map = random_below(random, 2);
  buffer_add_string(&text, is_map ? "a: {" : "- [");
  for (size_t count = random_below(random, 7); count > 0; count--)
    buffer_add_string(&text, PICK(random, parts));
  buffer_add_string(&text, is_map ? "}\n" : "]\n");
  return buffer_text(&text);
}

static void compare_random(Heap *heap, const char *name, Text (*make)(Random *), long rounds) {
  long counts[DIFFERENT + 1] = {0};
  for (long seed = 1; seed <= rounds && !counts[DIFFERENT]; seed++) {
    counts[outline_compare(heap, make(&(Random){heap, (uint64_t)seed}))]++;
    if (seed % 256 == 0) heap_sweep(heap);
  }
  ok(counts[SAME] > 0 && !counts[DIFFERENT], "%s: the %ld taken of %ld have libyaml's events", name,
     counts[SAME], rounds);
}

static bool is_taken(Heap *heap, const char *text) {
  return outline_compare(heap, text_of(text)) == SAME;
}

void run_tests(Heap *heap) {
  ok(is_taken(heap, "# c\n---\na:\n- b: |-\n    one\n\n     two\n  \"c\": {} # d\n-\n  - []\n"),
     "maps, lists, literal blocks and comments are taken");
  ok(is_taken(heap, "a: one\n  two\n\n  é\nb: 'it''s\n  so'\nc: \"x\\n\\\n  \\ y\"\n"),
     "so are scalars of several lines");
  ok(is_taken(heap, "a: { b: [1, '2', {}], c: d e }"),
     "and flows of one line, even without a break");

  const char *setting = getenv("ROUNDS");
  long rounds = setting ? strtol(setting, NULL, 10) : DEFAULT_ROUNDS;
  compare_random(heap, "random lines", random_lines, rounds);
  compare_random(heap, "random flows", random_flow, rounds);
  compare_random(heap, "random documents", random_yaml, rounds / 20);
}
