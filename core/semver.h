/* Semantic versions and constraints on them, as Helm and Argo CD read them. */
#ifndef CORE_SEMVER_H
#define CORE_SEMVER_H

#include "core/buffer.h"

/* The texts are slices of what was parsed, without the `-` and `+`. */
typedef struct Version {
  uint64_t major, minor, patch;
  Text prerelease, metadata;
} Version;

/* Also accepts a leading `v`, leading zeros, and a missing minor or patch number. */
bool semver_parse(Text text, Version *version);

/* -1, 0 or 1. Metadata does not count. */
int semver_compare(const Version *a, const Version *b);

void semver_write(Buffer *out, const Version *version);

typedef enum Verdict { VERDICT_UNMET, VERDICT_MET, VERDICT_BAD_CONSTRAINT } Verdict;

/* Checks a constraint such as ">=1.19-0 <2 || ~3.1", "^1.2", "1.x" or "1.2 - 1.4". A prerelease
 * only meets an alternative in which some bound has a prerelease. */
Verdict semver_check(Text constraint, const Version *version);

#endif
