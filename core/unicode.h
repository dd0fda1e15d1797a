/* The classes and cases of characters, as Go's unicode package has them. */
#ifndef CORE_UNICODE_H
#define CORE_UNICODE_H

#include "core/text.h"

bool unicode_is_letter(uint32_t character);
bool unicode_is_upper(uint32_t character);
bool unicode_is_lower(uint32_t character);
bool unicode_is_digit(uint32_t character);
bool unicode_is_number(uint32_t character);
bool unicode_is_punctuation(uint32_t character);
bool unicode_is_space(uint32_t character);

/* A letter, mark, number, punctuation or symbol, or the ASCII space. */
bool unicode_is_printable(uint32_t character);

uint32_t unicode_to_upper(uint32_t character);
uint32_t unicode_to_lower(uint32_t character);
uint32_t unicode_to_title(uint32_t character);

/* `text` without the characters at its ends for which `is_cut` holds. */
Text unicode_trim(Text text, bool (*is_cut)(uint32_t character, Text set), Text set);

Text unicode_trim_space(Text text);

#endif
