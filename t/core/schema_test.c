#include "core/schema/check.h"
#include "core/schema/formats.h"
#include "t/core/tap.h"

typedef struct Case {
  const char *name, *schema, *value;
  const char *want; /* the findings as "path: message", joined by " | " */
} Case;

static const Case JSON_CASES[] = {
    {"every fault is found", "{properties: {a: {type: string}, b: {minimum: 2}}, required: [c]}",
     "{a: on, b: 1}",
     "a: expected a string, found the boolean on; put it in quotes | "
     "b: expected at least 2, found 1 | c: is required, but missing"},
    {"a whole float is an integer", "{type: integer}", "2.0", ""},
    {"null is a type", "{additionalProperties: {type: [string, 'null']}}", "{a: null}", ""},
    {"null is no absence", "{additionalProperties: {type: string}}", "{a: null}",
     "a: expected a string, found null"},
    {"objects are open", "{type: object, properties: {a: {}}}", "{b: 1}", ""},
    {"a near miss", "{properties: {replicas: {}}, additionalProperties: false}", "{replica: 1}",
     "replica: unknown field; did you mean 'replicas'?"},
    {"patterns of fields", "{patternProperties: {^x: {const: 1}}, additionalProperties: false}",
     "{x1: 1, x2: 2}", "x2: expected 1, found 2"},
    {"a pointer with escapes",
     "{$defs: {a/b c: {enum: [1, 2]}}, items: {$ref: '#/$defs/a~1b%20c'}}", "[3]",
     "[1]: expected 1 or 2, found 3"},
    {"a pointer through a list", "{anyOf: [{maximum: 1}, {}], items: {$ref: '#/anyOf/0'}}", "[2]",
     "[1]: expected at most 1, found 2"},
    {"a multiple", "{items: {multipleOf: 5}}", "[10, 7]", "[2]: expected a multiple of 5, found 7"},
    {"an anchor", "{$defs: {a: {$anchor: here, maxLength: 1}}, $ref: '#here'}", "éé",
     ": expected at most 1 character, found 2"},
    {"keywords beside a $ref count", "{$defs: {a: {}}, $ref: '#/$defs/a', maximum: 1}", "2",
     ": expected at most 1, found 2"},
    {"but not in draft 7",
     "{$schema: 'http://json-schema.org/draft-07/schema#', definitions: {a: {}}, "
     "$ref: '#/definitions/a', maximum: 1}",
     "2", ""},
    {"no form fits", "{anyOf: [{required: [a]}, {type: array}]}", "{}",
     ": fits none of its forms: (1) a: is required, but missing (2) expected a list, found a map"},
    {"several fit", "{oneOf: [{minimum: 1}, {multipleOf: 0.1}]}", "1.3",
     ": fits several forms, but must fit exactly one"},
    {"a condition", "{if: {required: [a]}, then: {required: [b]}, else: false}", "{a: 1}",
     "b: is required, but missing"},
    {"dependent fields", "{dependentRequired: {a: [b]}}", "{a: 1}", "b: is required, but missing"},
    {"a tuple", "{prefixItems: [{type: string}], items: false}", "[a, b]",
     "[2]: is not allowed here"},
    {"repeats", "{uniqueItems: true}", "[{a: 1}, 2, {a: 1.0}]", "[3]: repeats item 1"},
    {"contents", "{contains: {const: 1}, minContains: 2}", "[1, 2]",
     ": expected at least 2 matching items, found 1"},
    {"a form that fails evaluates nothing",
     "{anyOf: [{properties: {a: {}}}, {properties: {b: {const: 0}}}], unevaluatedProperties: "
     "false}",
     "{a: 1, b: 1}", "b: unknown field"},
};

static const Case CUSTOM_CASES[] = {
    {"objects are closed", "{type: object}", "{a: null}", "a: unknown field"},
    {"unless they preserve", "{type: object, x-kubernetes-preserve-unknown-fields: true}", "{a: 1}",
     ""},
    {"a default stands in", "{required: [a, b], properties: {a: {default: 1}, b: {}}}", "{b: null}",
     "b: is required, but null"},
    {"a null item", "{items: {type: string}}", "[null]", "[1]: expected a string, found null"},
    {"an integer or a string", "{items: {x-kubernetes-int-or-string: true}}", "[1, a, []]",
     "[3]: expected a string or an integer, found a list"},
    {"keys with defaults",
     "{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol], "
     "items: {properties: {protocol: {default: TCP}}}}",
     "[{port: 1}, {port: 1, protocol: UDP}, {port: 1, protocol: TCP}]",
     "[3].port: 1 is already used by item 1"},
};

static const Case BUILT_IN_CASES[] = {
    {"null and \"\" are absence", "{items: {type: string, enum: [a]}}", "[null, '']", ""},
    {"so they are missing", "{required: [a, b]}", "{a: '', b: []}",
     "a: is required, but empty | b: is required, but empty"},
    {"times", "{items: {format: date-time}}",
     "['2024-02-29T23:59:59Z', '2025-01-31t08:00:00.25+05:30', '2025-02-29T08:00:00Z']",
     "[3]: expected a time such as 2025-01-31T08:00:00Z, found \"2025-02-29T08:00:00Z\": there is "
     "no such day or time"},
    {"32 bits", "{items: {format: int32}}", "[2147483647, -2147483648, 2147483648]",
     "[3]: expected an integer of 32 bits, found 2147483648"},
    {"a status is only decoded", "{properties: {status: {required: [a], type: object}}}",
     "{status: {}}", ""},
    {"a union", "{x-at-most-one: [a, b, c]}", "{a: 1, b: null, c: 1}",
     ": has both a and c, but may have only one"},
};

static Text findings_of(Heap *heap, const Case *test, SchemaDialect dialect) {
  Checker *checker =
      checker_new(heap, parse(heap, test->schema), (CheckerOptions){.dialect = dialect});
  Verdict verdict = checker_run(heap, checker, parse(heap, test->value), false);
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < verdict.finding_count; i++)
    buffer_format(&out, "%s%s: %s", i ? " | " : "", verdict.findings[i].path.bytes,
                  verdict.findings[i].message.bytes);
  return buffer_text(&out);
}

static void test_cases(Heap *heap, const Case *cases, size_t count, SchemaDialect dialect) {
  for (size_t i = 0; i < count; i++)
    is_text(findings_of(heap, &cases[i], dialect), cases[i].want, cases[i].name);
}

static void check_against(Heap *heap, void *schema) {
  findings_of(heap, &(Case){.schema = schema, .value = "a"}, SCHEMA_JSON);
}

static void test_doubling_references(Heap *heap) {
  Buffer schema = buffer_new(heap);
  buffer_add_string(&schema, "$ref: '#/n0'\nn50: {}\n");
  for (int i = 0; i < 50; i++)
    buffer_format(&schema, "n%d: {anyOf: [$ref: '#/n%d', $ref: '#/n%d']}\n", i, i + 1, i + 1);
  fails_with(heap, check_against, (void *)buffer_text(&schema).bytes, "limit of 5000000 $refs");
}

static void test_quantities(Heap *heap) {
  static const struct {
    const char *text;
    double want; /* -1 if it is refused */
  } cases[] = {{"250m", 0.25}, {"1.5Ki", 1536}, {".5", 0.5}, {"12e3", 12000}, {"1E", 1e18},
               {"512MB", -1},  {"500K", -1},    {"1 k", -1}, {"1e", -1},      {"", -1}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    double value = -1;
    quantity_parse(heap, text_of(cases[i].text), &value);
    ok(value == cases[i].want, "the quantity '%s'", cases[i].text);
  }
}

void run_tests(Heap *heap) {
  test_cases(heap, JSON_CASES, COUNT_OF(JSON_CASES), SCHEMA_JSON);
  test_cases(heap, CUSTOM_CASES, COUNT_OF(CUSTOM_CASES), SCHEMA_CUSTOM);
  test_cases(heap, BUILT_IN_CASES, COUNT_OF(BUILT_IN_CASES), SCHEMA_BUILT_IN);
  fails_with(heap, check_against, "{$ref: '#/a'}", "leads nowhere");
  fails_with(heap, check_against, "{$ref: '#'}", "limit");
  fails_with(heap, check_against, "{pattern: '('}", "pattern is not valid");
  test_doubling_references(heap);
  test_quantities(heap);
}
