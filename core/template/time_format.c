/* Writing a time by a layout. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/template/time_layout.h"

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
