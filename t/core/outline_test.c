/* Whatever text the outline takes, libyaml must accept it and find the same events.
 *
 * ROUNDS sets the number of random texts. */
#include <stdio.h>
#include <stdlib.h>

#include "core/utf8.h"
#include "core/yaml/outline.h"
#include "t/core/tap.h"
#include "t/core/yaml_random.h"

enum { DEFAULT_ROUNDS = 100000 };

typedef enum Outcome { LEFT, SAME, DIFFERENT } Outcome;

static bool ends_alike(Text text, const yaml_event_t *ours, const yaml_event_t *theirs) {
  return utf8_count(text_slice(text, 0, ours->end_mark.index)) == theirs->end_mark.index;
}

static Text value_of(const yaml_event_t *event) {
  return (Text){(const char *)event->data.scalar.value, event->data.scalar.length};
}

static bool events_equal(Text text, const yaml_event_t *ours, const yaml_event_t *theirs) {
  if (ours->type != theirs->type) return false;
  switch (ours->type) {
  case YAML_SCALAR_EVENT: {
    bool is_nothing = !value_of(ours).length && ours->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return text_equal(value_of(ours), value_of(theirs)) &&
           ours->data.scalar.style == theirs->data.scalar.style && !theirs->data.scalar.anchor &&
           !theirs->data.scalar.tag && (is_nothing || ends_alike(text, ours, theirs));
  }
  case YAML_MAPPING_START_EVENT:
    return ours->data.mapping_start.style == theirs->data.mapping_start.style;
  case YAML_SEQUENCE_START_EVENT:
    return ours->data.sequence_start.style == theirs->data.sequence_start.style;
  case YAML_DOCUMENT_START_EVENT:
    return ours->data.document_start.implicit == theirs->data.document_start.implicit &&
           ends_alike(text, ours, theirs);
  default:
    return true;
  }
}

static Outcome compare(Heap *heap, Text text) {
  Outline outline;
  if (!outline_scan(heap, text, &outline)) return LEFT;
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.length);
  yaml_event_t ours = {0};
  bool is_same = true;
  while (is_same && ours.type != YAML_STREAM_END_EVENT) {
    yaml_event_t theirs;
    outline_next(&outline, &ours);
    is_same = yaml_parser_parse(&parser, &theirs) && events_equal(text, &ours, &theirs);
    yaml_event_delete(&theirs);
  }
  yaml_parser_delete(&parser);
  if (!is_same) (void)fprintf(stderr, "# the events differ for:\n%.2000s====\n", text.bytes);
  return is_same ? SAME : DIFFERENT;
}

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
    counts[compare(heap, make(&(Random){heap, (uint64_t)seed}))]++;
    if (seed % 256 == 0) heap_sweep(heap);
  }
  ok(counts[SAME] > 0 && !counts[DIFFERENT], "%s: the %ld taken of %ld have libyaml's events", name,
     counts[SAME], rounds);
}

static bool is_taken(Heap *heap, const char *text) {
  return compare(heap, text_of(text)) == SAME;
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
