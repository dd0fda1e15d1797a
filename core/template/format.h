/* Go's fmt package, for the values that templates have. */
#ifndef CORE_TEMPLATE_FORMAT_H
#define CORE_TEMPLATE_FORMAT_H

#include "core/template/value.h"

/* As %v writes it. */
void format_value(Buffer *out, const Node *value);

/* Like Sprintf, which writes its complaints into the text: %!d(string=a). */
void format_printf(Buffer *out, Text format, Node *const *arguments, size_t count);

/* Like Sprint: a space goes between two values if neither is a string. */
void format_print(Buffer *out, Node *const *arguments, size_t count);

#endif
