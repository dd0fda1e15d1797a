/* Numbers to and from text, as Go spells them. */
#ifndef CORE_NUMBER_H
#define CORE_NUMBER_H

#include "core/buffer.h"
#include "core/tree.h"

typedef enum Precision { PRECISION_SINGLE, PRECISION_DOUBLE } Precision;

typedef struct Magnitude {
  uint64_t value;
  bool negative;
} Magnitude;

/* Reads an optional sign and digits, and nothing else. With `base` 0, a prefix of 0x, 0o, 0b or 0
 * chooses it. Returns false for other text, and past 64 bits. */
bool number_parse_magnitude(Text text, unsigned base, Magnitude *result);

/* The same, within the range of an int64. */
bool number_parse_integer(Text text, unsigned base, int64_t *result);

/* Whether `text` is a decimal such as 1, -1.5, .5, 2. or 1e3. */
bool number_is_decimal(Text text);

/* Reads such a decimal. Returns false for other text, and when it is too large for a double. */
bool number_parse_decimal(Heap *heap, Text text, double *result);

void number_write_integer(Buffer *out, int64_t value);

/* The shortest digits that read back as the finite `value`, like Go's 'g': 1.5, 1e+06, 1e-05. */
void number_write_general(Buffer *out, double value, Precision precision);

/* The same digits as JSON has them: an exponent only below 1e-6 and from 1e21. */
void number_write_float(Buffer *out, double value);

/* An integer or float node. An integer that was too large for 64 bits keeps its digits. */
void number_write(Buffer *out, const Node *number);

#endif
