/* Writing and reading times by a layout: how Go would write 15:04:05 on 2 January 2006. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/template/time.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef enum Unit {
  UNIT_LITERAL,
  UNIT_YEAR,
  UNIT_SHORT_YEAR,
  UNIT_MONTH,
  UNIT_DAY,
  UNIT_YEAR_DAY,
  UNIT_HOUR,
  UNIT_HOUR_OF_TWELVE,
  UNIT_MINUTE,
  UNIT_SECOND,
  /* Those above are numbers. */
  UNIT_MONTH_NAME,
  UNIT_WEEKDAY_NAME,
  UNIT_HALF_OF_DAY,
  UNIT_FRACTION,
  UNIT_OFFSET,
  UNIT_ZONE_NAME,
} Unit;

/* A part of a layout. Its spelling gives its width and padding. */
typedef struct Element {
  Unit unit;
  Text spelling;
} Element;

static size_t fraction_length(Text layout) {
  if (layout.length < 2 || !is_one_of(layout.bytes[0], ".,") || !is_one_of(layout.bytes[1], "09"))
    return 0;
  Text digits = text_from(layout, 1);
  size_t count = text_span(digits, layout.bytes[1] == '0' ? "0" : "9");
  return count == text_span(digits, DIGITS) ? count + 1 : 0;
}

static Element next_element(Text layout) {
  static const struct {
    const char *spelling;
    Unit unit;
  } known[] = {
      {"January", UNIT_MONTH_NAME},
      {"Jan", UNIT_MONTH_NAME},
      {"Monday", UNIT_WEEKDAY_NAME},
      {"Mon", UNIT_WEEKDAY_NAME},
      {"MST", UNIT_ZONE_NAME},
      {"2006", UNIT_YEAR},
      {"002", UNIT_YEAR_DAY},
      {"__2", UNIT_YEAR_DAY},
      {"01", UNIT_MONTH},
      {"02", UNIT_DAY},
      {"_2", UNIT_DAY},
      {"03", UNIT_HOUR_OF_TWELVE},
      {"04", UNIT_MINUTE},
      {"05", UNIT_SECOND},
      {"06", UNIT_SHORT_YEAR},
      {"15", UNIT_HOUR},
      {"1", UNIT_MONTH},
      {"2", UNIT_DAY},
      {"3", UNIT_HOUR_OF_TWELVE},
      {"4", UNIT_MINUTE},
      {"5", UNIT_SECOND},
      {"PM", UNIT_HALF_OF_DAY},
      {"pm", UNIT_HALF_OF_DAY},
      {"-070000", UNIT_OFFSET},
      {"-07:00:00", UNIT_OFFSET},
      {"-0700", UNIT_OFFSET},
      {"-07:00", UNIT_OFFSET},
      {"-07", UNIT_OFFSET},
      {"Z070000", UNIT_OFFSET},
      {"Z07:00:00", UNIT_OFFSET},
      {"Z0700", UNIT_OFFSET},
      {"Z07:00", UNIT_OFFSET},
      {"Z07", UNIT_OFFSET},
  };
  size_t fraction = fraction_length(layout);
  if (fraction) return (Element){UNIT_FRACTION, text_slice(layout, 0, fraction)};
  for (size_t i = 0; i < COUNT_OF(known) && !text_starts_with(layout, TEXT("_2006")); i++) {
    Text spelling = text_of(known[i].spelling);
    if (!text_starts_with(layout, spelling)) continue;
    bool starts_word = (text_is(spelling, "Jan") || text_is(spelling, "Mon")) &&
                       layout.length > 3 && layout.bytes[3] >= 'a' && layout.bytes[3] <= 'z';
    if (!starts_word) return (Element){known[i].unit, spelling};
  }
  return (Element){UNIT_LITERAL, text_slice(layout, 0, 1)};
}

/* Writing */

static void write_number(Buffer *out, Text spelling, int64_t number) {
  if (number < 0) buffer_add_byte(out, '-');
  buffer_format(out, spelling.bytes[0] == '_' ? "%*" PRId64 : "%0*" PRId64, (int)spelling.length,
                number < 0 ? -number : number);
}

static void write_name(Buffer *out, Text spelling, const char *name) {
  buffer_push(out, name, spelling.length == 3 ? 3 : strlen(name));
}

static void write_fraction(Buffer *out, Text spelling, int32_t nanoseconds) {
  size_t start = out->length;
  buffer_format(out, "%c%09d", spelling.bytes[0], nanoseconds);
  if (spelling.length < 10) out->length = start + spelling.length;
  while (spelling.bytes[1] == '9' && out->length > start &&
         is_one_of(out->bytes[out->length - 1], "0.,"))
    out->length--;
}

static void write_offset(Buffer *out, Text spelling, int32_t offset) {
  if (offset == 0 && spelling.bytes[0] == 'Z') {
    buffer_add_byte(out, 'Z');
    return;
  }
  int parts[] = {abs(offset) / 3600, abs(offset) / 60 % 60, abs(offset) % 60};
  buffer_add_byte(out, offset < 0 ? '-' : '+');
  for (size_t at = 1, part = 0; at < spelling.length && part < COUNT_OF(parts); at += 2) {
    if (spelling.bytes[at] == ':') buffer_add_byte(out, spelling.bytes[at++]);
    buffer_format(out, "%02d", parts[part++]);
  }
}

static void write_element(Buffer *out, Element element, const Time *time, const Civil *civil) {
  const int64_t numbers[] = {[UNIT_YEAR] = civil->year,
                             [UNIT_SHORT_YEAR] = civil->year < 0 ? 0 : civil->year % 100,
                             [UNIT_MONTH] = civil->month,
                             [UNIT_DAY] = civil->day,
                             [UNIT_YEAR_DAY] = civil->year_day,
                             [UNIT_HOUR] = civil->hour,
                             [UNIT_HOUR_OF_TWELVE] = (civil->hour + 11) % 12 + 1,
                             [UNIT_MINUTE] = civil->minute,
                             [UNIT_SECOND] = civil->second};
  Text spelling = element.spelling;
  switch (element.unit) {
  case UNIT_LITERAL:
    buffer_add(out, spelling);
    break;
  case UNIT_MONTH_NAME:
    write_name(out, spelling, MONTH_NAMES[civil->month - 1]);
    break;
  case UNIT_WEEKDAY_NAME:
    write_name(out, spelling, WEEKDAY_NAMES[civil->weekday]);
    break;
  case UNIT_HALF_OF_DAY:
    buffer_add(out, civil->hour >= 12         ? spelling
                    : text_is(spelling, "PM") ? TEXT("AM")
                                              : TEXT("am"));
    break;
  case UNIT_FRACTION:
    write_fraction(out, spelling, time->instant.nanoseconds);
    break;
  case UNIT_OFFSET:
    write_offset(out, spelling, time->zone.offset);
    break;
  case UNIT_ZONE_NAME:
    buffer_add_string(out, time->zone.abbreviation);
    if (!time->zone.abbreviation[0]) write_offset(out, TEXT("-0700"), time->zone.offset);
    break;
  default:
    write_number(out, spelling, numbers[element.unit]);
  }
}

void time_format(Buffer *out, Time time, Text layout) {
  Civil civil = time_to_civil(time);
  while (layout.length) {
    Element element = next_element(layout);
    write_element(out, element, &time, &civil);
    layout = text_from(layout, element.spelling.length);
  }
}

/* Reading */

typedef struct Reader {
  Text rest, layout;
  int values[UNIT_ZONE_NAME]; /* by unit */
  bool has[UNIT_ZONE_NAME];
  Zone zone;
} Reader;

static bool take(Reader *reader, Text text) {
  bool found = text_starts_with(reader->rest, text);
  if (found) reader->rest = text_from(reader->rest, text.length);
  return found;
}

static bool take_digits(Reader *reader, size_t least, size_t most, int *value) {
  size_t count = 0;
  for (*value = 0; count < most && count < reader->rest.length; count++) {
    if (!is_digit(reader->rest.bytes[count])) break;
    *value = *value * 10 + (reader->rest.bytes[count] - '0');
  }
  reader->rest = text_from(reader->rest, count);
  return count >= least;
}

static bool take_name(Reader *reader, Text spelling, const char *const *names, int count,
                      int *position) {
  for (*position = 0; *position < count; ++*position) {
    const char *name = names[*position];
    size_t length = spelling.length == 3 ? 3 : strlen(name);
    size_t same = 0;
    while (same < length && same < reader->rest.length &&
           tolower((unsigned char)reader->rest.bytes[same]) == tolower((unsigned char)name[same]))
      same++;
    if (same == length) return take(reader, text_slice(reader->rest, 0, length));
  }
  return false;
}

/* Takes a fraction of exactly `count` digits, or with 0 one of any length if there is one. */
static bool take_fraction(Reader *reader, size_t count) {
  if (reader->rest.length < 2 || !is_one_of(reader->rest.bytes[0], ".,")) return count == 0;
  Text digits = text_from(reader->rest, 1);
  digits.length = text_span(digits, DIGITS);
  if (!digits.length || digits.length < count) return count == 0;
  if (count) digits.length = count;
  int *nanoseconds = &reader->values[UNIT_FRACTION];
  *nanoseconds = 0;
  for (size_t i = 0; i < 9; i++)
    *nanoseconds = *nanoseconds * 10 + (i < digits.length ? digits.bytes[i] - '0' : 0);
  reader->rest = text_from(reader->rest, digits.length + 1);
  return true;
}

static bool take_number(Reader *reader, Element element) {
  static const int largest[] = {
      [UNIT_YEAR] = 9999,    [UNIT_SHORT_YEAR] = 99, [UNIT_MONTH] = 12,          [UNIT_DAY] = 31,
      [UNIT_YEAR_DAY] = 366, [UNIT_HOUR] = 23,       [UNIT_HOUR_OF_TWELVE] = 12, [UNIT_MINUTE] = 59,
      [UNIT_SECOND] = 59};
  Text spelling = element.spelling;
  for (size_t i = 0; i < text_span(spelling, "_"); i++)
    take(reader, TEXT(" "));
  bool is_fixed = spelling.bytes[0] == '0' || element.unit == UNIT_YEAR;
  int *value = &reader->values[element.unit];
  if (!take_digits(reader, is_fixed ? spelling.length : 1,
                   spelling.length > 2 ? spelling.length : 2, value))
    return false;
  // Seconds may have a fraction that the layout does not mention.
  if (element.unit == UNIT_SECOND && !fraction_length(reader->layout)) take_fraction(reader, 0);
  return *value <= largest[element.unit];
}

static bool take_offset(Reader *reader, Text spelling) {
  static const int units[] = {3600, 60, 1};
  if (spelling.bytes[0] == 'Z' && take(reader, TEXT("Z"))) return true;
  int sign = take(reader, TEXT("-")) ? -1 : 1;
  if (sign > 0 && !take(reader, TEXT("+"))) return false;
  reader->zone.offset = 0;
  for (size_t at = 1, part = 0; at < spelling.length && part < COUNT_OF(units); at += 2) {
    int value;
    if (spelling.bytes[at] == ':' && !take(reader, text_slice(spelling, at, at + 1))) return false;
    at += spelling.bytes[at] == ':';
    if (!take_digits(reader, 2, 2, &value) || value > (part ? 60 : 24)) return false;
    reader->zone.offset += sign * value * units[part++];
  }
  return true;
}

/* As in Go, an abbreviation names the zone but does not move the time. */
static bool take_zone_name(Reader *reader) {
  size_t length = text_span(reader->rest, CAPITALS);
  if (length < 3 || length > 5 || (length > 3 && reader->rest.bytes[length - 1] != 'T'))
    return false;
  memset(reader->zone.abbreviation, 0, sizeof reader->zone.abbreviation);
  memcpy(reader->zone.abbreviation, reader->rest.bytes, length);
  return take(reader, text_slice(reader->rest, 0, length));
}

/* A run of spaces in the layout stands for any run of them. */
static bool take_literal(Reader *reader, Text spelling) {
  if (!text_is(spelling, " ")) return take(reader, spelling);
  size_t spaces = text_span(reader->rest, " ");
  reader->layout = text_from(reader->layout, text_span(reader->layout, " "));
  reader->rest = text_from(reader->rest, spaces);
  return spaces > 0 || !reader->rest.length;
}

static bool take_element(Reader *reader, Element element) {
  Text spelling = element.spelling;
  if (element.unit == UNIT_ZONE_NAME) return take_zone_name(reader);
  int *value = &reader->values[element.unit];
  reader->has[element.unit] = true;
  switch (element.unit) {
  case UNIT_LITERAL:
    return take_literal(reader, spelling);
  case UNIT_MONTH_NAME:
    return take_name(reader, spelling, MONTH_NAMES, COUNT_OF(MONTH_NAMES), value);
  case UNIT_WEEKDAY_NAME:
    return take_name(reader, spelling, WEEKDAY_NAMES, COUNT_OF(WEEKDAY_NAMES), value);
  case UNIT_HALF_OF_DAY:
    *value = take(reader, spelling);
    return *value || take(reader, text_is(spelling, "PM") ? TEXT("AM") : TEXT("am"));
  case UNIT_FRACTION:
    return take_fraction(reader, spelling.bytes[1] == '0' ? spelling.length - 1 : 0);
  case UNIT_OFFSET:
    return take_offset(reader, spelling);
  default:
    return take_number(reader, element);
  }
}

static Civil civil_read(const Reader *reader) {
  const int *values = reader->values;
  const bool *has = reader->has;
  Civil civil = {.year = values[UNIT_YEAR],
                 .month = has[UNIT_MONTH] ? values[UNIT_MONTH] : values[UNIT_MONTH_NAME] + 1,
                 .day = has[UNIT_DAY] ? values[UNIT_DAY] : 1,
                 .hour = values[has[UNIT_HOUR] ? UNIT_HOUR : UNIT_HOUR_OF_TWELVE],
                 .minute = values[UNIT_MINUTE],
                 .second = values[UNIT_SECOND]};
  if (has[UNIT_SHORT_YEAR])
    civil.year = values[UNIT_SHORT_YEAR] + (values[UNIT_SHORT_YEAR] >= 69 ? 1900 : 2000);
  if (has[UNIT_HALF_OF_DAY] && civil.hour <= 12)
    civil.hour = civil.hour % 12 + 12 * values[UNIT_HALF_OF_DAY];
  if (has[UNIT_YEAR_DAY]) {
    civil.month = 1;
    civil.day = values[UNIT_YEAR_DAY];
  }
  return civil;
}

bool time_parse(Text text, Text layout, Time *time) {
  Reader reader = {.rest = text, .layout = layout};
  while (reader.layout.length) {
    Element element = next_element(reader.layout);
    reader.layout = text_from(reader.layout, element.spelling.length);
    if (!take_element(&reader, element)) return false;
  }
  Civil civil = civil_read(&reader);
  bool is_utc = !reader.zone.offset && !reader.zone.abbreviation[0];
  time->zone = is_utc ? ZONE_UTC : reader.zone;
  time->instant =
      (Instant){civil_to_seconds(civil) - time->zone.offset, reader.values[UNIT_FRACTION]};
  // A day that the month does not have has carried over.
  Civil settled = time_to_civil(*time);
  return !reader.rest.length && settled.year == civil.year &&
         (reader.has[UNIT_YEAR_DAY] || settled.month == civil.month);
}
