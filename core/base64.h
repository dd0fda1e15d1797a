/* Standard base64 with padding, as Kubernetes reads it. */
#ifndef CORE_BASE64_H
#define CORE_BASE64_H

#include "core/buffer.h"

void base64_encode(Buffer *out, Text bytes);

/* Line ends are skipped. Returns false, adding nothing, if `text` is not base64. */
bool base64_decode(Buffer *out, Text text);

#endif
