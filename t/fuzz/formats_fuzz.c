/* The smaller languages. The input's first byte chooses one; a NUL divides the rest in two. */
#include "core/base64.h"
#include "core/json/json.h"
#include "core/number.h"
#include "core/regex.h"
#include "core/semver.h"
#include "core/utf8.h"
#include "core/yaml/yaml.h"
#include "t/core/yaml_random.h"
#include "t/fuzz/engine.h"
#include "t/fuzz/fuzz.h"

/* JSON */

typedef struct Reading {
  Text text;
  Node *stream;
} Reading;

static void read_json(Heap *heap, void *context) {
  Reading *reading = context;
  reading->stream = json_read(heap, source_new(heap, TEXT("fuzz.json"), reading->text));
}

static Node *try_json_stream(Heap *heap, Text text) {
  Reading reading = {text, NULL};
  accepts(heap, read_json, &reading);
  return reading.stream;
}

static void check_json_value(Heap *heap, const Node *value) {
  Buffer out = buffer_new(heap);
  json_write(&out, value, (JsonStyle){.escape_html = true, .escape_as_go = true});
  const Node *read_back = try_json_stream(heap, buffer_text(&out));
  expect(read_back && read_back->count == 1, "a value is written as one JSON value");
  expect_tree(heap, tree_value(read_back, 0), value, "a value reads back from its JSON");
  expect_round_trip(heap, value);
}

static void check_json(Heap *heap, Text text) {
  Node *stream = try_json_stream(heap, text);
  if (!stream || !stream->count || utf8_valid_length(text) < text.length) return;
  YamlTarget target = {stream, .json = true};
  Node *values = tree_copy(heap, stream);
  if (keeps_its_text(stream))
    expect_text(yaml_write(heap, values, target), text, "untouched JSON comes back byte for byte");
  Node *first = tree_value(values, 0);
  check_json_value(heap, first);
  if (!is_collection(first)) return;
  random_edit(&(Random){heap, text_hash(text)}, first, tree_value(stream, 0));
  expect_tree(heap, try_json_stream(heap, yaml_write(heap, values, target)), values,
              "edited JSON reads back");
}

/* Helm's TOML and YAML */

static void check_toml(Heap *heap, Text text) {
  const Node *written = try_template(heap, DIALECT_HELM, TEXT("{{ fromToml . | toToml }}"),
                                     string_new(heap, NO_ORIGIN, text));
  if (!written || utf8_valid_length(text) < text.length) return;
  expect_tree(heap, try_template(heap, DIALECT_HELM, TEXT("{{ fromToml . | toToml }}"), written),
              written, "what toToml writes, fromToml reads");
}

/* Helm leaves the key `<<` unquoted, and folds or refuses some control characters. It ends a block
 * with no line feed after a last U+2028 or U+2029, so the template's own becomes content. */
static bool is_changed_by_helm(const Node *node) {
  if (is_string(node) && (text_ends_with(node->string, TEXT("\u2028")) ||
                          text_ends_with(node->string, TEXT("\u2029"))))
    return true;
  for (size_t at = 0; is_string(node) && at < node->string.length;) {
    uint32_t character = utf8_next(node->string, &at);
    if ((character >= 0x7F && character < 0xA0) || (character | 1) == 0xFFFF) return true;
  }
  return string_is(node, "<<");
}

static void check_to_yaml(Heap *heap, Text text) {
  const Node *value = try_yaml(heap, text);
  if (!is_collection(value) || !is_portable(value) || has_node(value, is_changed_by_helm)) return;
  const Node *written = try_template(heap, DIALECT_DEFAULT, TEXT("{{ toYaml . }}\n"), value);
  expect(written != NULL, "toYaml writes any tree");
  expect_tree(heap, try_yaml(heap, written->string), value, "what toYaml writes reads back");
}

/* Regular expressions */

typedef struct Matching {
  const Regex *regex;
  Text subject;
} Matching;

static void walk_matches(Heap *heap, void *context) {
  const Matching *matching = context;
  RegexSearch search = regex_search(heap, matching->regex, matching->subject, NO_ORIGIN);
  size_t count = 0;
  for (size_t end = 0; regex_next(&search); end = search.end, count++) {
    expect(end <= search.start && search.start <= search.end, "matches come in order");
    expect(search.end <= matching->subject.length, "a match lies in the subject");
    Buffer whole = buffer_new(heap);
    regex_expand(&whole, &search, TEXT("${0}"));
    expect_text(buffer_text(&whole), text_slice(matching->subject, search.start, search.end),
                "group 0 is the match");
    regex_expand(&whole, &search, matching->subject);
  }
  expect(regex_matches(heap, matching->regex, matching->subject, NO_ORIGIN) == (count > 0),
         "a test and a search agree");
}

static void check_regex(Heap *heap, Text subject) {
  Text pattern = take_part(&subject);
  RegexCache *cache = regex_cache_new(heap);
  const char *problem = NULL;
  Matching matching = {regex_compile(heap, cache, pattern, &problem), subject};
  expect(matching.regex || problem, "a pattern is compiled, or refused with a reason");
  if (matching.regex) accepts(heap, walk_matches, &matching);

  size_t valid = utf8_valid_length(subject);
  if (valid < subject.length || utf8_valid_length(pattern) < pattern.length) return;
  Buffer quoted = buffer_new(heap);
  regex_quote(&quoted, pattern);
  const Regex *literal = regex_compile(heap, cache, buffer_text(&quoted), &problem);
  expect(literal != NULL, "a quoted text is a pattern");
  expect(regex_matches(heap, literal, subject, NO_ORIGIN) == text_contains(subject, pattern),
         "a quoted text matches where it occurs");
}

/* Versions, base64 and numbers */

static void check_semver(Heap *heap, Text other_text) {
  Version version;
  Version other;
  if (!semver_parse(take_part(&other_text), &version)) return;
  semver_check(other_text, &version);
  if (semver_parse(other_text, &other))
    expect(semver_compare(&version, &other) == -semver_compare(&other, &version),
           "versions have one order");
  Buffer out = buffer_new(heap);
  semver_write(&out, &version);
  expect(semver_parse(buffer_text(&out), &other) && semver_compare(&version, &other) == 0,
         "a version reads back");
  expect(semver_check(buffer_text(&out), &version) == VERDICT_MET, "a version meets itself");
}

static void check_encodings(Heap *heap, Text text) {
  Buffer encoded = buffer_new(heap);
  Buffer decoded = buffer_new(heap);
  base64_encode(&encoded, text);
  expect(base64_decode(&decoded, buffer_text(&encoded)), "base64 is accepted");
  expect_text(buffer_text(&decoded), text, "base64 decodes to what was encoded");
  if (!base64_decode(&decoded, text))
    expect(decoded.length == text.length, "a refusal adds nothing");

  double number;
  double read_back;
  if (!number_parse_decimal(heap, text, &number)) return;
  Buffer digits = buffer_new(heap);
  number_write_float(&digits, number);
  expect(number_parse_decimal(heap, buffer_text(&digits), &read_back) && read_back == number,
         "a float reads back");
}

void fuzz(Heap *heap, Text input) {
  static const struct {
    char letter;
    void (*check)(Heap *heap, Text text);
  } languages[] = {{'j', check_json},  {'t', check_toml},   {'y', check_to_yaml},
                   {'r', check_regex}, {'v', check_semver}, {'e', check_encodings}};
  for (size_t i = 0; i < COUNT_OF(languages); i++) {
    if (input.bytes[0] == languages[i].letter) languages[i].check(heap, text_from(input, 1));
  }
}
