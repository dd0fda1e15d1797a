/* The parts of a layout, which is how Go would write 15:04:05 on 2 January 2006. */
#ifndef CORE_TEMPLATE_TIME_LAYOUT_H
#define CORE_TEMPLATE_TIME_LAYOUT_H

#include "core/template/time.h"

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

/* The length of the `.000` or `,999` that `layout` starts with, or 0. */
size_t fraction_length(Text layout);

/* The part that `layout`, which is not empty, starts with. */
Element next_element(Text layout);

#endif
