#ifndef CORE_SHA256_H
#define CORE_SHA256_H

#include "core/heap.h"

/* The SHA-256 digest in 64 lower-case hexadecimal digits. */
Text sha256_hex(Heap *heap, Text bytes);

#endif
