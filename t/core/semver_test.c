#include "core/semver.h"
#include "t/core/tap.h"

static Version version_of(const char *text) {
  Version version;
  semver_parse(text_of(text), &version);
  return version;
}

static void test_order(void) {
  static const char *const ascending[] = {"0.9",        "1.0.0-1",     "1.0.0-a", "1.0.0-a.1",
                                          "1.0.0-rc.2", "1.0.0-rc.10", "v1",      "1.10.0+b"};
  for (size_t i = 1; i < COUNT_OF(ascending); i++) {
    Version a = version_of(ascending[i - 1]);
    Version b = version_of(ascending[i]);
    ok(semver_compare(&a, &b) == -1 && semver_compare(&b, &a) == 1, "%s is before %s",
       ascending[i - 1], ascending[i]);
  }
}

static void test_invalid(void) {
  static const char *const texts[] = {"", "latest", "1.2.3.4", "1.x", "1.2.3-", "1.2.3-01", " 1"};
  Version version;
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    ok(!semver_parse(text_of(texts[i]), &version), "'%s' is no version", texts[i]);
}

static void test_constraints(void) {
  static const struct {
    const char *constraint, *version;
    Verdict want;
  } cases[] = {
      {">=1.19", "v1.34.2-gke.100", VERDICT_UNMET}, {">=1.19-0", "v1.34.2-gke.100", VERDICT_MET},
      {"~1.2.3", "1.3.0", VERDICT_UNMET},           {"^0.2.3", "0.2.9", VERDICT_MET},
      {"^0.2.3", "0.3.0", VERDICT_UNMET},           {"2.x.x", "2.31.4", VERDICT_MET},
      {"1.2 - 1.4", "1.4.9", VERDICT_MET},          {">1.2", "1.2.9", VERDICT_UNMET},
      {"<1 || >= 2, != 2.1", "2.2.0", VERDICT_MET}, {"* || nope", "1.0.0", VERDICT_BAD_CONSTRAINT},
      {"", "1.0.0", VERDICT_BAD_CONSTRAINT},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Version version = version_of(cases[i].version);
    ok(semver_check(text_of(cases[i].constraint), &version) == cases[i].want, "%s against '%s'",
       cases[i].version, cases[i].constraint);
  }
}

void run_tests(Heap *heap) {
  (void)heap;
  test_order();
  test_invalid();
  test_constraints();
}
