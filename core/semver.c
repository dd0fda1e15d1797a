#include "core/semver.h"

#include <inttypes.h>

#include "core/number.h"

#define SPACES " \t\n\f\r"

/* A version in a constraint, whose numbers from the `stated`th on are missing or wildcards. */
typedef struct Bound {
  Version version;
  int stated;
} Bound;

static Text take_identifier(Text *text) {
  return text_take_span(text, DIGITS "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool is_numeric(Text identifier, uint64_t *value) {
  Magnitude magnitude;
  if (text_span(identifier, DIGITS) < identifier.length) return false;
  if (!number_parse_magnitude(identifier, 10, &magnitude)) return false;
  *value = magnitude.value;
  return true;
}

/* Takes `marker` and the dotted identifiers after it, if the marker comes next. */
static bool take_suffix(Text *text, const char *marker, Text *suffix) {
  *suffix = TEXT("");
  if (!text_take(text, marker)) return true;
  Text start = *text;
  do {
    Text identifier = take_identifier(text);
    bool is_padded = identifier.length > 1 && identifier.bytes[0] == '0' &&
                     text_span(identifier, DIGITS) == identifier.length;
    if (!identifier.length || (is_padded && marker[0] == '-')) return false;
  } while (text_take(text, "."));
  *suffix = text_slice(start, 0, start.length - text->length);
  return true;
}

static bool take_bound(Text *text, const char *symbols, Bound *bound) {
  *bound = (Bound){0};
  uint64_t *numbers[] = {&bound->version.major, &bound->version.minor, &bound->version.patch};
  text_take(text, "v");
  for (int i = 0; i < 3 && (i == 0 || text_take(text, ".")); i++) {
    Text part = text_take_span(text, symbols);
    if (!part.length) return false;
    if (bound->stated < i || (part.length == 1 && !is_digit(part.bytes[0]))) continue;
    if (!is_numeric(part, numbers[i])) return false;
    bound->stated++;
  }
  return take_suffix(text, "-", &bound->version.prerelease) &&
         take_suffix(text, "+", &bound->version.metadata);
}

bool semver_parse(Text text, Version *version) {
  Bound bound;
  bool is_valid = take_bound(&text, DIGITS, &bound) && !text.length;
  *version = bound.version;
  return is_valid;
}

static int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int compare_identifiers(Text a, Text b) {
  if (!a.length || !b.length) return compare_numbers(a.length, b.length);
  uint64_t first;
  uint64_t second;
  bool a_is_numeric = is_numeric(a, &first);
  bool b_is_numeric = is_numeric(b, &second);
  if (a_is_numeric && b_is_numeric) return compare_numbers(first, second);
  if (a_is_numeric != b_is_numeric) return a_is_numeric ? -1 : 1;
  int order = text_compare(a, b);
  return (order > 0) - (order < 0);
}

static int compare_prereleases(Text a, Text b) {
  if (!a.length || !b.length) return compare_numbers(b.length, a.length);
  while (a.length || b.length) {
    int order = compare_identifiers(take_identifier(&a), take_identifier(&b));
    if (order) return order;
    text_take(&a, ".");
    text_take(&b, ".");
  }
  return 0;
}

/* Compares the first `count` numbers. */
static int compare_leading(const Version *a, const Version *b, int count) {
  if (count > 0 && a->major != b->major) return compare_numbers(a->major, b->major);
  if (count > 1 && a->minor != b->minor) return compare_numbers(a->minor, b->minor);
  return count > 2 ? compare_numbers(a->patch, b->patch) : 0;
}

int semver_compare(const Version *a, const Version *b) {
  int order = compare_leading(a, b, 3);
  return order ? order : compare_prereleases(a->prerelease, b->prerelease);
}

void semver_write(Buffer *out, const Version *version) {
  buffer_format(out, "%" PRIu64 ".%" PRIu64 ".%" PRIu64, version->major, version->minor,
                version->patch);
  if (version->prerelease.length) buffer_format(out, "-%.*s", TEXT_ARGS(version->prerelease));
  if (version->metadata.length) buffer_format(out, "+%.*s", TEXT_ARGS(version->metadata));
}

/* Constraints. A lone wildcard after most operators stands for 0.0.0, as it does in Helm. */

typedef bool Test(const Version *version, const Bound *bound);

static bool is_at_least(const Version *version, const Bound *bound) {
  return semver_compare(version, &bound->version) >= 0;
}

static bool is_below(const Version *version, const Bound *bound) {
  return !is_at_least(version, bound);
}

static bool is_above(const Version *version, const Bound *bound) {
  if (bound->stated % 3 == 0) return semver_compare(version, &bound->version) > 0;
  return compare_leading(version, &bound->version, bound->stated) > 0;
}

static bool is_at_most(const Version *version, const Bound *bound) {
  if (bound->stated == 0) return compare_leading(version, &bound->version, 2) <= 0;
  return !is_above(version, bound);
}

static bool meets_tilde(const Version *version, const Bound *bound) {
  bool is_open = bound->stated % 3 == 0 && compare_leading(&bound->version, &(Version){0}, 3) == 0;
  int fixed = is_open ? 0 : bound->stated == 1 ? 1 : 2;
  return is_at_least(version, bound) && compare_leading(version, &bound->version, fixed) == 0;
}

static bool meets_caret(const Version *version, const Bound *bound) {
  int fixed = bound->version.major || bound->stated == 1   ? 1
              : bound->version.minor || bound->stated == 2 ? 2
                                                           : 3;
  return is_at_least(version, bound) && compare_leading(version, &bound->version, fixed) == 0;
}

static bool is_equal(const Version *version, const Bound *bound) {
  if (bound->stated < 3) return meets_tilde(version, bound);
  return semver_compare(version, &bound->version) == 0;
}

static bool is_unequal(const Version *version, const Bound *bound) {
  if (compare_leading(version, &bound->version, bound->stated ? bound->stated : 3)) return true;
  return bound->stated != 1 && compare_prereleases(version->prerelease, bound->version.prerelease);
}

static Test *take_operator(Text *text) {
  static const struct {
    const char *symbol;
    Test *test;
  } operators[] = {
      {"!=", is_unequal}, {">=", is_at_least}, {"=>", is_at_least}, {"<=", is_at_most},
      {"=<", is_at_most}, {"~>", meets_tilde}, {">", is_above},     {"<", is_below},
      {"~", meets_tilde}, {"^", meets_caret},  {"=", is_equal},
  };
  for (size_t i = 0; i < COUNT_OF(operators); i++) {
    if (text_take(text, operators[i].symbol)) return operators[i].test;
  }
  return NULL;
}

/* Takes the hyphen of a range, with the spaces that it needs on both sides. */
static bool take_hyphen(Text *text) {
  Text rest = *text;
  bool found = text_take_span(&rest, SPACES).length && text_take(&rest, "-") &&
               text_take_span(&rest, SPACES).length;
  if (found) *text = rest;
  return found;
}

/* Checks bounds that must all be met. */
static Verdict check_alternative(Text text, const Version *version) {
  bool is_met = true;
  bool admits_prerelease = false;
  bool ends_range = false;
  for (;;) {
    text_take_span(&text, SPACES);
    Test *test = ends_range ? is_at_most : take_operator(&text);
    text_take_span(&text, SPACES);
    Bound bound;
    if (!take_bound(&text, DIGITS "xX*", &bound)) return VERDICT_BAD_CONSTRAINT;
    ends_range = !test && take_hyphen(&text);
    if (!test) test = ends_range ? is_at_least : is_equal;
    is_met = is_met && test(version, &bound);
    admits_prerelease = admits_prerelease || bound.version.prerelease.length;
    if (ends_range) continue;

    bool is_spaced = text_take_span(&text, SPACES).length;
    if (!text.length) break;
    if (!text_take(&text, ",") && !is_spaced) return VERDICT_BAD_CONSTRAINT;
  }
  return is_met && (admits_prerelease || !version->prerelease.length) ? VERDICT_MET : VERDICT_UNMET;
}

Verdict semver_check(Text constraint, const Version *version) {
  Verdict verdict = VERDICT_UNMET;
  for (size_t start = 0; start <= constraint.length;) {
    size_t end = text_find(constraint, TEXT("||"), start);
    if (end == TEXT_NOT_FOUND) end = constraint.length;
    Verdict alternative = check_alternative(text_slice(constraint, start, end), version);
    if (alternative > verdict) verdict = alternative;
    start = end + 2;
  }
  return verdict;
}
