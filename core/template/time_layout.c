#include "core/template/time_layout.h"

/* The first that fits counts. */
static const struct {
  const char *spelling;
  Unit unit;
} KNOWN[] = {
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

size_t fraction_length(Text layout) {
  if (layout.length < 2 || !is_one_of(layout.bytes[0], ".,") || !is_one_of(layout.bytes[1], "09"))
    return 0;
  Text digits = text_from(layout, 1);
  size_t count = text_span(digits, layout.bytes[1] == '0' ? "0" : "9");
  return count == text_span(digits, DIGITS) ? count + 1 : 0;
}

Element next_element(Text layout) {
  size_t fraction = fraction_length(layout);
  if (fraction) return (Element){UNIT_FRACTION, text_slice(layout, 0, fraction)};
  for (size_t i = 0; i < COUNT_OF(KNOWN) && !text_starts_with(layout, TEXT("_2006")); i++) {
    Text spelling = text_of(KNOWN[i].spelling);
    if (!text_starts_with(layout, spelling)) continue;
    bool starts_word = (text_is(spelling, "Jan") || text_is(spelling, "Mon")) &&
                       layout.length > 3 && layout.bytes[3] >= 'a' && layout.bytes[3] <= 'z';
    if (!starts_word) return (Element){KNOWN[i].unit, spelling};
  }
  return (Element){UNIT_LITERAL, text_slice(layout, 0, 1)};
}
