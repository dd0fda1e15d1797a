/* Semantic versions, and their methods. */
#include "core/semver.h"
#include "core/template/library/library.h"

enum { MAJOR, MINOR, PATCH, PRERELEASE, METADATA, ORIGINAL };

/* A test is the set of orders that it accepts. */
enum { BEFORE = 1, SAME = 2, AFTER = 4 };

static Version version_of(Heap *heap, const Node *string) {
  Version version;
  if (!semver_parse(string->string, &version))
    fail(heap, string, "invalid semantic version \"%s\"", string->string.bytes);
  return version;
}

void describe_version(Buffer *out, const Node *value) {
  Version version = version_of(out->heap, value);
  semver_write(out, &version);
}

static Node *function_semver(Call *call) {
  version_of(call->heap, call->arguments[0]);
  return with_go_type(result_text(call, text_at(call, 0)), GO_VERSION);
}

static Node *function_semver_compare(Call *call) {
  Version version = version_of(call->heap, call->arguments[1]);
  Verdict verdict = semver_check(text_at(call, 0), &version);
  if (verdict == VERDICT_BAD_CONSTRAINT)
    fail(call->heap, call->arguments[0], "improper constraint \"%s\"", text_at(call, 0).bytes);
  return result_boolean(call, verdict == VERDICT_MET);
}

static Node *method_part(Call *call) {
  Version version = version_of(call->heap, call->receiver);
  if (call->variant == ORIGINAL) return result_text(call, call->receiver->string);
  if (call->variant == METADATA) return result_text(call, version.metadata);
  if (call->variant == PRERELEASE) return result_text(call, version.prerelease);
  const uint64_t numbers[] = {version.major, version.minor, version.patch};
  return with_go_type(result_int(call, (int64_t)numbers[call->variant]), GO_UINT64);
}

static int order_of(Call *call) {
  Version mine = version_of(call->heap, call->receiver);
  Version other = version_of(call->heap, call->arguments[0]);
  return semver_compare(&mine, &other);
}

static Node *method_compare(Call *call) {
  return result_int(call, order_of(call));
}

static Node *method_test(Call *call) {
  return result_boolean(call, call->variant & (1 << (order_of(call) + 1)));
}

/* Keeps the receiver's leading `v`. */
static Node *result_version(Call *call, Version version) {
  buffer_repeat(call->out, 'v', call->receiver->string.bytes[0] == 'v');
  semver_write(call->out, &version);
  Node *result = result_written(call);
  version_of(call->heap, result);
  return with_go_type(result, GO_VERSION);
}

/* The patch after a prerelease is its release. */
static Node *method_increment(Call *call) {
  Version old = version_of(call->heap, call->receiver);
  if (call->variant == MAJOR) return result_version(call, (Version){.major = old.major + 1});
  Version next = {.major = old.major, .minor = old.minor + (call->variant == MINOR)};
  if (call->variant == PATCH) next.patch = old.patch + !old.prerelease.length;
  return result_version(call, next);
}

static Node *method_set(Call *call) {
  Version version = version_of(call->heap, call->receiver);
  *(call->variant == METADATA ? &version.metadata : &version.prerelease) = text_at(call, 0);
  return result_version(call, version);
}

const Function VERSION_FUNCTIONS[] = {
    {"semver", "s", function_semver, 0},
    {"semverCompare", "ss", function_semver_compare, 0},
    {0},
};

const Function VERSION_METHODS[] = {
    {"Major", "", method_part, MAJOR},
    {"Minor", "", method_part, MINOR},
    {"Patch", "", method_part, PATCH},
    {"Prerelease", "", method_part, PRERELEASE},
    {"Metadata", "", method_part, METADATA},
    {"Original", "", method_part, ORIGINAL},
    {"String", "", method_string, 0},
    {"Compare", "v", method_compare, 0},
    {"Equal", "v", method_test, SAME},
    {"LessThan", "v", method_test, BEFORE},
    {"LessThanEqual", "v", method_test, BEFORE | SAME},
    {"GreaterThan", "v", method_test, AFTER},
    {"GreaterThanEqual", "v", method_test, AFTER | SAME},
    {"IncMajor", "", method_increment, MAJOR},
    {"IncMinor", "", method_increment, MINOR},
    {"IncPatch", "", method_increment, PATCH},
    {"SetPrerelease", "s", method_set, PRERELEASE},
    {"SetMetadata", "s", method_set, METADATA},
    {0},
};
