/* Go's times, durations and layouts such as "2006-01-02". The local zone is always UTC. */
#ifndef CORE_TEMPLATE_TIME_H
#define CORE_TEMPLATE_TIME_H

#include "core/template/value.h"

#define SECOND INT64_C(1000000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

#define ZONE_UTC ((Zone){0, "UTC"})

/* Go's zero time, the first instant of the year 1. */
#define ZERO_SECONDS INT64_C(-62135596800)

typedef struct Time {
  Instant instant;
  Zone zone;
} Time;

/* A time as a calendar and a clock in its zone show it. */
typedef struct Civil {
  int64_t year;
  int month, day, hour, minute, second;
  int weekday, year_day; /* from Sunday as 0, and from 1 */
} Civil;

extern const char *const MONTH_NAMES[12];
extern const char *const WEEKDAY_NAMES[7];

Node *time_new(Heap *heap, Origin origin, Time time);
Time time_of(const Node *value);

Civil time_to_civil(Time time);

/* Fields that are out of their range carry over. */
int64_t civil_to_seconds(Civil civil);

Time time_add(Time time, int64_t duration);

/* The duration from `start` to `end`, or the longest there is. */
int64_t time_between(Instant start, Instant end);

/* Reads a text such as "1h30m" or "-1.5s", into nanoseconds. */
bool duration_parse(Text text, int64_t *duration);
void duration_write(Buffer *out, int64_t duration);

/* These follow a layout; see time_layout.h. */

void time_format(Buffer *out, Time time, Text layout);
bool time_parse(Text text, Text layout, Time *time);

#endif
