/* Dates and durations, and their methods. */
#include <inttypes.h>

#include "core/number.h"
#include "core/template/library/library.h"
#include "core/template/time.h"

#define DAY (24 * HOUR)

enum { WITH_LAYOUT, AS_HTML };
enum {
  YEAR,
  MONTH,
  DAY_OF_MONTH,
  HOUR_OF_DAY,
  MINUTE_OF_HOUR,
  SECOND_OF_MINUTE,
  NANOSECOND_OF_SECOND,
  YEAR_DAY,
  WEEKDAY
};
enum { HOURS, MINUTES, SECONDS, MILLISECONDS, MICROSECONDS, NANOSECONDS };
enum { BEFORE, SAME, AFTER };
enum { DOWN, TO_NEAREST };

static const int64_t UNITS[] = {HOUR, MINUTE, SECOND, 1000000, 1000, 1};

void describe_time(Buffer *out, const Node *value) {
  time_format(out, time_of(value), TEXT("2006-01-02 15:04:05.999999999 -0700 MST"));
}

void describe_duration(Buffer *out, const Node *value) {
  duration_write(out, value->integer);
}

/* `range` makes these of any number from 0. */
void describe_month(Buffer *out, const Node *value) {
  buffer_add_string(out, value->integer ? MONTH_NAMES[value->integer - 1] : "%!Month(0)");
}

void describe_weekday(Buffer *out, const Node *value) {
  buffer_add_string(out, WEEKDAY_NAMES[value->integer]);
}

static Node *result_time(const Call *call, Time time) {
  return time_new(call->heap, call->origin, time);
}

static Node *result_duration_text(Call *call, int64_t duration) {
  duration_write(call->out, duration);
  return result_written(call);
}

/* Sprig takes whatever is neither a time nor an integer, a float included, for the present. */
static Instant instant_of(Call *call, const Node *value) {
  if (value->go_type == GO_TIME) return time_of(value).instant;
  if (value->type != TYPE_INTEGER || value->go_type > GO_INT64) return call_now(call);
  return time_of(result_time(call, (Time){{value->integer, 0}, ZONE_UTC})).instant;
}

static bool is_int64(const Call *call, const Node *value) {
  return value->go_type == GO_INT64 ||
         (value->type == TYPE_INTEGER && call->run->dialect == DIALECT_DEFAULT);
}

/* Functions */

static Node *function_now(Call *call) {
  return result_time(call, (Time){call_now(call), ZONE_UTC});
}

/* Takes a layout unless it is for HTML, a time, and perhaps a zone. An unknown zone is UTC. */
static Node *function_date(Call *call) {
  size_t position = call->variant == WITH_LAYOUT;
  Time time = {instant_of(call, call->arguments[position]), ZONE_UTC};
  const Surroundings *surroundings = call->run->engine->surroundings;
  Zone zone;
  if (position + 1 < call->count &&
      surroundings->find_zone(surroundings->context, text_at(call, position + 1),
                              time.instant.seconds, &zone))
    time.zone = zone;
  time_format(call->out, time, position ? text_at(call, 0) : TEXT("2006-01-02"));
  return result_written(call);
}

static Node *function_to_date(Call *call) {
  Time time;
  if (time_parse(text_at(call, 1), text_at(call, 0), &time)) return result_time(call, time);
  if (call->variant != MUST) return result_time(call, (Time){{ZERO_SECONDS, 0}, ZONE_UTC});
  call_fail(call, "cannot parse \"%s\" as \"%s\"", text_at(call, 1).bytes, text_at(call, 0).bytes);
}

static Node *function_date_modify(Call *call) {
  int64_t duration = 0;
  if (!duration_parse(text_at(call, 0), &duration) && call->variant == MUST)
    call_fail(call, "invalid duration \"%s\"; the units are h, m, s, ms, us and ns",
              text_at(call, 0).bytes);
  return result_time(call, time_add(time_of(call->arguments[1]), duration));
}

static Node *function_unix_epoch(Call *call) {
  number_write_integer(call->out, time_of(call->arguments[0]).instant.seconds);
  return result_written(call);
}

static Node *function_ago(Call *call) {
  int64_t duration = time_between(instant_of(call, call->arguments[0]), call_now(call));
  int64_t rounded;
  if (__builtin_add_overflow(duration, duration < 0 ? -SECOND / 2 : SECOND / 2, &rounded))
    return result_duration_text(call, duration);
  return result_duration_text(call, rounded - rounded % SECOND);
}

static Node *function_duration(Call *call) {
  const Node *value = call->arguments[0];
  int64_t seconds = is_int64(call, value) ? value->integer : 0;
  if (value_kind(value) == KIND_STRING) seconds = parse_decimal_clamped(value->string);
  return result_duration_text(call, (int64_t)((uint64_t)seconds * SECOND));
}

static Node *function_duration_round(Call *call) {
  static const struct {
    uint64_t length;
    const char *name;
  } units[] = {{365 * DAY, "y"}, {30 * DAY, "mo"}, {DAY, "d"},
               {HOUR, "h"},      {MINUTE, "m"},    {SECOND, "s"}};
  const Node *value = call->arguments[0];
  int64_t duration = is_int64(call, value) ? value->integer : 0;
  if (value_kind(value) == KIND_STRING) duration_parse(value->string, &duration);
  if (value->go_type == GO_TIME) duration = time_between(time_of(value).instant, call_now(call));
  uint64_t amount = duration < 0 ? 0 - (uint64_t)duration : (uint64_t)duration;
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    if (amount <= units[i].length) continue;
    buffer_format(call->out, "%" PRIu64 "%s", amount / units[i].length, units[i].name);
    return result_written(call);
  }
  return result_text(call, TEXT("0s"));
}

/* Methods */

static Node *method_part(Call *call) {
  Time time = time_of(call->receiver);
  Civil civil = time_to_civil(time);
  const int64_t parts[] = {civil.year,
                           civil.month,
                           civil.day,
                           civil.hour,
                           civil.minute,
                           civil.second,
                           time.instant.nanoseconds,
                           civil.year_day,
                           civil.weekday};
  GoType type = call->variant == MONTH     ? GO_MONTH
                : call->variant == WEEKDAY ? GO_WEEKDAY
                                           : GO_PLAIN;
  return with_go_type(result_int(call, parts[call->variant]), type);
}

static Node *method_unix(Call *call) {
  Instant instant = time_of(call->receiver).instant;
  int64_t unit = UNITS[call->variant];
  uint64_t whole = (uint64_t)instant.seconds * (uint64_t)(SECOND / unit);
  return result_int64(call, (int64_t)(whole + (uint64_t)(instant.nanoseconds / unit)));
}

static Node *method_format(Call *call) {
  time_format(call->out, time_of(call->receiver), text_at(call, 0));
  return result_written(call);
}

static Node *method_utc(Call *call) {
  return result_time(call, (Time){time_of(call->receiver).instant, ZONE_UTC});
}

static Node *method_is_zero(Call *call) {
  Instant instant = time_of(call->receiver).instant;
  return result_boolean(call, instant.seconds == ZERO_SECONDS && !instant.nanoseconds);
}

static Node *method_add(Call *call) {
  return result_time(call, time_add(time_of(call->receiver), integer_at(call, 0)));
}

static Node *method_add_date(Call *call) {
  for (size_t i = 0; i < call->count; i++) {
    if (integer_at(call, i) < -INT32_MAX / 4 || integer_at(call, i) > INT32_MAX / 4)
      call_fail(call, "the time is out of range");
  }
  Time time = time_of(call->receiver);
  Civil civil = time_to_civil(time);
  civil.year += integer_at(call, 0);
  civil.month += (int)integer_at(call, 1);
  civil.day += (int)integer_at(call, 2);
  time.instant.seconds = civil_to_seconds(civil) - time.zone.offset;
  return result_time(call, time);
}

/* To a multiple of the duration since the zero time. */
static Node *method_round(Call *call) {
  Time time = time_of(call->receiver);
  int64_t unit = integer_at(call, 0);
  if (unit <= 0) return call->receiver;
  __int128 elapsed = (__int128)(time.instant.seconds - ZERO_SECONDS) * SECOND;
  int64_t excess = (int64_t)(((elapsed + time.instant.nanoseconds) % unit + unit) % unit);
  bool goes_up = call->variant == TO_NEAREST && excess >= unit - excess;
  return result_time(call, time_add(time, goes_up ? unit - excess : -excess));
}

static int64_t since_argument(const Call *call) {
  return time_between(time_of(call->arguments[0]).instant, time_of(call->receiver).instant);
}

static int order_of(const Call *call) {
  return (since_argument(call) > 0) - (since_argument(call) < 0);
}

static Node *method_sub(Call *call) {
  return with_go_type(result_int(call, since_argument(call)), GO_DURATION);
}

static Node *method_compare(Call *call) {
  return result_int(call, order_of(call));
}

static Node *method_is_ordered(Call *call) {
  return result_boolean(call, order_of(call) + SAME == call->variant);
}

static Node *method_in_units(Call *call) {
  int64_t unit = UNITS[call->variant];
  int64_t whole = call->receiver->integer / unit;
  if (unit < SECOND) return result_int64(call, whole);
  return result_float(call,
                      (double)whole + (double)(call->receiver->integer % unit) / (double)unit);
}

const Function DATE_FUNCTIONS[] = {
    {"now", "", function_now, 0},
    {"date", "sa", function_date, WITH_LAYOUT},
    {"dateInZone", "sas", function_date, WITH_LAYOUT},
    {"date_in_zone", "sas", function_date, WITH_LAYOUT},
    {"htmlDate", "a", function_date, AS_HTML},
    {"htmlDateInZone", "as", function_date, AS_HTML},
    {"toDate", "ss", function_to_date, 0},
    {"mustToDate", "ss", function_to_date, MUST},
    {"dateModify", "st", function_date_modify, 0},
    {"date_modify", "st", function_date_modify, 0},
    {"mustDateModify", "st", function_date_modify, MUST},
    {"must_date_modify", "st", function_date_modify, MUST},
    {"unixEpoch", "t", function_unix_epoch, 0},
    {"ago", "a", function_ago, 0},
    {"duration", "a", function_duration, 0},
    {"durationRound", "a", function_duration_round, 0},
    {0},
};

const Function TIME_METHODS[] = {
    {"Year", "", method_part, YEAR},
    {"Month", "", method_part, MONTH},
    {"Day", "", method_part, DAY_OF_MONTH},
    {"Hour", "", method_part, HOUR_OF_DAY},
    {"Minute", "", method_part, MINUTE_OF_HOUR},
    {"Second", "", method_part, SECOND_OF_MINUTE},
    {"Nanosecond", "", method_part, NANOSECOND_OF_SECOND},
    {"YearDay", "", method_part, YEAR_DAY},
    {"Weekday", "", method_part, WEEKDAY},
    {"Unix", "", method_unix, SECONDS},
    {"UnixMilli", "", method_unix, MILLISECONDS},
    {"UnixMicro", "", method_unix, MICROSECONDS},
    {"UnixNano", "", method_unix, NANOSECONDS},
    {"Format", "s", method_format, 0},
    {"String", "", method_string, 0},
    {"UTC", "", method_utc, 0},
    {"Local", "", method_utc, 0},
    {"IsZero", "", method_is_zero, 0},
    {"Add", "n", method_add, 0},
    {"AddDate", "iii", method_add_date, 0},
    {"Truncate", "n", method_round, DOWN},
    {"Round", "n", method_round, TO_NEAREST},
    {"Sub", "t", method_sub, 0},
    {"Compare", "t", method_compare, 0},
    {"Before", "t", method_is_ordered, BEFORE},
    {"Equal", "t", method_is_ordered, SAME},
    {"After", "t", method_is_ordered, AFTER},
    {0},
};

const Function DURATION_METHODS[] = {
    {"Hours", "", method_in_units, HOURS},
    {"Minutes", "", method_in_units, MINUTES},
    {"Seconds", "", method_in_units, SECONDS},
    {"Milliseconds", "", method_in_units, MILLISECONDS},
    {"Microseconds", "", method_in_units, MICROSECONDS},
    {"Nanoseconds", "", method_in_units, NANOSECONDS},
    {"String", "", method_string, 0},
    {0},
};

const Function NAMED_NUMBER_METHODS[] = {
    {"String", "", method_string, 0},
    {0},
};
