/* Reading a time by a layout. */
#include <ctype.h>

#include "core/template/time_layout.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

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
