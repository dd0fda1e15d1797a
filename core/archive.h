/* Gzipped tar archives, read in memory. Nothing is extracted, so no name or link is followed. */
#ifndef CORE_ARCHIVE_H
#define CORE_ARCHIVE_H

#include "core/tree.h"

typedef struct ArchiveLimits {
  size_t file;  /* bytes in one file */
  size_t total; /* bytes that may still be unpacked, headers included */
} ArchiveLimits;

/* Returns a map from names, as the archive spells them, to contents. Folders are left out, a link
 * is an empty file, and of a repeated name the last wins. Takes what it unpacks off
 * `limits->total`, so that archives inside archives can share it. Fails at `origin`. */
Node *archive_read(Heap *heap, Origin origin, Text gzip, ArchiveLimits *limits);

#endif
