#define _DEFAULT_SOURCE /* gmtime_r and timegm, which only do arithmetic */
#include "core/template/time.h"

#include <inttypes.h>
#include <time.h>

#include "core/number.h"

/* Keeps years within an int. */
#define FURTHEST_SECONDS INT64_C(30000000000000000)

const char *const MONTH_NAMES[] = {"January",   "February", "March",    "April",
                                   "May",       "June",     "July",     "August",
                                   "September", "October",  "November", "December"};

const char *const WEEKDAY_NAMES[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                     "Thursday", "Friday", "Saturday"};

Node *time_new(Heap *heap, Origin origin, Time time) {
  if (time.instant.seconds < -FURTHEST_SECONDS || time.instant.seconds > FURTHEST_SECONDS)
    fail_at(heap, origin, "the time is out of range");
  Node *value = string_new(heap, origin, (Text){(const char *)&time, sizeof time});
  return with_go_type(value, GO_TIME);
}

Time time_of(const Node *value) {
  Time time;
  memcpy(&time, value->string.bytes, sizeof time);
  return time;
}

Civil time_to_civil(Time time) {
  time_t seconds = time.instant.seconds + time.zone.offset;
  struct tm fields = {0};
  gmtime_r(&seconds, &fields);
  return (Civil){.year = fields.tm_year + INT64_C(1900),
                 .month = fields.tm_mon + 1,
                 .day = fields.tm_mday,
                 .hour = fields.tm_hour,
                 .minute = fields.tm_min,
                 .second = fields.tm_sec,
                 .weekday = fields.tm_wday,
                 .year_day = fields.tm_yday + 1};
}

int64_t civil_to_seconds(Civil civil) {
  struct tm fields = {.tm_year = (int)(civil.year - 1900),
                      .tm_mon = civil.month - 1,
                      .tm_mday = civil.day,
                      .tm_hour = civil.hour,
                      .tm_min = civil.minute,
                      .tm_sec = civil.second};
  return timegm(&fields);
}

Time time_add(Time time, int64_t duration) {
  int64_t nanoseconds = time.instant.nanoseconds + duration % SECOND + SECOND;
  time.instant.seconds += duration / SECOND + nanoseconds / SECOND - 1;
  time.instant.nanoseconds = (int32_t)(nanoseconds % SECOND);
  return time;
}

int64_t time_between(Instant start, Instant end) {
  int64_t duration;
  if (__builtin_mul_overflow(end.seconds - start.seconds, SECOND, &duration) ||
      __builtin_add_overflow(duration, end.nanoseconds - start.nanoseconds, &duration))
    return end.seconds > start.seconds ? INT64_MAX : INT64_MIN;
  return duration;
}

/* The length of the unit that comes next in nanoseconds, or 0. */
static int64_t take_unit(Text *text) {
  static const struct {
    const char *name;
    int64_t length;
  } units[] = {{"ns", 1},       {"us", 1000},  {"µs", 1000},  {"μs", 1000},
               {"ms", 1000000}, {"s", SECOND}, {"m", MINUTE}, {"h", HOUR}};
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    if (text_take(text, units[i].name)) return units[i].length;
  }
  return 0;
}

/* Takes a number and its unit, and adds them to `total`. */
static bool take_term(Text *text, int64_t *total) {
  Text whole = text_take_span(text, DIGITS);
  text_take(text, ".");
  Text fraction = text_take_span(text, DIGITS);
  int64_t unit = take_unit(text);
  int64_t count = 0;
  if (!unit || (whole.length ? !number_parse_integer(whole, 10, &count) : !fraction.length))
    return false;

  double numerator = 0;
  double scale = 1;
  for (size_t i = 0; i < fraction.length && i < 18; i++) {
    numerator = numerator * 10 + (fraction.bytes[i] - '0');
    scale *= 10;
  }
  return !__builtin_mul_overflow(count, unit, &count) &&
         !__builtin_add_overflow(*total, count, total) &&
         !__builtin_add_overflow(*total, (int64_t)(numerator * ((double)unit / scale)), total);
}

bool duration_parse(Text text, int64_t *duration) {
  bool is_negative = text_take(&text, "-");
  if (!is_negative) text_take(&text, "+");
  int64_t total = 0;
  if (!text_is(text, "0")) {
    do {
      if (!take_term(&text, &total)) return false;
    } while (text.length);
  }
  *duration = is_negative ? -total : total;
  return true;
}

/* Writes `amount` in units of ten to the `decimals`, without final zeros. */
static void write_fractional(Buffer *out, uint64_t amount, int decimals, const char *name) {
  uint64_t unit = 1;
  for (int i = 0; i < decimals; i++)
    unit *= 10;
  buffer_format(out, "%" PRIu64, amount / unit);
  if (amount % unit) {
    buffer_format(out, ".%0*" PRIu64, decimals, amount % unit);
    while (out->bytes[out->length - 1] == '0')
      out->length--;
  }
  buffer_add_string(out, name);
}

void duration_write(Buffer *out, int64_t duration) {
  uint64_t amount = duration < 0 ? 0 - (uint64_t)duration : (uint64_t)duration;
  if (duration < 0) buffer_add_byte(out, '-');
  if (amount >= HOUR) write_fractional(out, amount / HOUR, 0, "h");
  if (amount >= MINUTE) write_fractional(out, amount % HOUR / MINUTE, 0, "m");
  if (amount >= SECOND || amount == 0) {
    write_fractional(out, amount % MINUTE, 9, "s");
  } else if (amount >= 1000000) {
    write_fractional(out, amount, 6, "ms");
  } else {
    write_fractional(out, amount, amount >= 1000 ? 3 : 0, amount >= 1000 ? "µs" : "ns");
  }
}
