/* The functions that templates can call, in a table for each subject, and what they share.
 *
 * Sprig has many functions twice, as `name` and `mustName`. Where the first fails too, which is
 * most often, they are one function here. */
#ifndef CORE_TEMPLATE_LIBRARY_LIBRARY_H
#define CORE_TEMPLATE_LIBRARY_LIBRARY_H

#include "core/template/call.h"

/* Each table ends with an entry without a name. */
extern const Function ARGO_FUNCTIONS[], BUILTIN_FUNCTIONS[], CERTIFICATE_FUNCTIONS[],
    COMPARISON_FUNCTIONS[], DATE_FUNCTIONS[], DECIMAL_FUNCTIONS[], DICT_FUNCTIONS[],
    ENCODING_FUNCTIONS[], ESCAPE_FUNCTIONS[], HELM_FUNCTIONS[], JSON_FUNCTIONS[], LIST_FUNCTIONS[],
    NUMBER_FUNCTIONS[], PASSWORD_FUNCTIONS[], PATH_FUNCTIONS[], RANDOM_FUNCTIONS[],
    REGEX_FUNCTIONS[], STRING_FUNCTIONS[], TYPE_FUNCTIONS[], URL_FUNCTIONS[], VERSION_FUNCTIONS[],
    WORD_FUNCTIONS[];

extern const Function CAPABILITIES_METHODS[], DURATION_METHODS[], FILES_METHODS[],
    KUBE_VERSION_METHODS[], NAMED_NUMBER_METHODS[], TIME_METHODS[], VALUES_METHODS[],
    VERSION_METHODS[], VERSION_SET_METHODS[];

void describe_duration(Buffer *out, const Node *value);
void describe_kube_version(Buffer *out, const Node *value);
void describe_month(Buffer *out, const Node *value);
void describe_time(Buffer *out, const Node *value);
void describe_version(Buffer *out, const Node *value);
void describe_weekday(Buffer *out, const Node *value);

/* The String method of those types. */
Node *method_string(Call *call);

/* The variant of a function that fails where its twin hides the fault. */
enum { MUST = 1 };

#define call_fail(call, ...) fail_at((call)->heap, (call)->origin, __VA_ARGS__)

/* Arguments */

static inline Text text_at(const Call *call, size_t position) {
  return call->arguments[position]->string;
}

static inline int64_t integer_at(const Call *call, size_t position) {
  return call->arguments[position]->integer;
}

/* Sprig's conversions, which never fail: what is no number is 0. */
Node *to_string(Call *call, Node *value);
Node *to_strings(Call *call, Node *value);
int64_t to_integer(const Call *call, const Node *value);
double to_float(const Call *call, const Node *value);

/* Like reflect.DeepEqual, which tells 1 from 1.0, except in the default dialect. */
bool values_equal(Call *call, const Node *a, const Node *b);

/* Results */

static inline Node *result_boolean(const Call *call, bool value) {
  return call->run->engine->booleans[value];
}

static inline Node *result_int(const Call *call, int64_t value) {
  return integer_new(call->heap, call->origin, value);
}

/* The default dialect has only one type of integer. */
static inline Node *result_int64(const Call *call, int64_t value) {
  bool is_distinct = call->run->dialect != DIALECT_DEFAULT;
  return with_go_type(result_int(call, value), is_distinct ? GO_INT64 : GO_PLAIN);
}

static inline Node *result_float(const Call *call, double value) {
  return float_new(call->heap, call->origin, value);
}

static inline Node *result_text(const Call *call, Text text) {
  return string_new(call->heap, call->origin, text);
}

/* What has been written to `call->out`. */
static inline Node *result_written(const Call *call) {
  return run_take_string(call->run, call->mark, call->origin);
}

/* A slice of `string`, whose lines keep their origins. */
Node *result_slice(const Call *call, Node *string, Text slice);

/* An empty list or map with room for `capacity` entries. */
Node *result_list(const Call *call, GoType type, size_t capacity);
Node *result_map(const Call *call, GoType type, size_t capacity);

/* A list of the parts of `text` between separators; with `most` above 0, no more than that. */
Node *result_split(const Call *call, Text text, Text separator, int64_t most);

/* The world outside. These warn that the result will not be the same next time. */

void call_warn_of_chance(Call *call);
void call_fill_random(Call *call, void *bytes, size_t count);
Instant call_now(Call *call);

/* What several subjects use */

/* Like strconv.Atoi with its error ignored: 0, or past 64 bits the nearest integer there is. */
int64_t parse_decimal_clamped(Text text);

/* Like path.Base. */
Text path_base(Text path);

/* Like url.QueryEscape. */
void write_query_escaped(Buffer *out, Text text);

#endif
