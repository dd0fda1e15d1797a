/* Regular expressions with the syntax and meaning of Go's, matched by PCRE2.
 *
 * PCRE2 backtracks where Go does not, so a search fails past LIMIT_REGEX_STEPS or
 * LIMIT_REGEX_READS. A byte of the subject that is not UTF-8 counts as one character, as in Go. */
#ifndef CORE_REGEX_H
#define CORE_REGEX_H

#include "core/buffer.h"

/* Both are heap objects. */
typedef struct RegexCache RegexCache;
typedef struct Regex Regex;

RegexCache *regex_cache_new(Heap *heap);

/* Compiles `pattern`, unless the cache still has it. Returns NULL for a pattern that Go refuses,
 * and sets `*problem` to the reason. */
const Regex *regex_compile(Heap *heap, RegexCache *cache, Text pattern, const char **problem);

/* Whether the pattern matches anywhere in `subject`. Reaching the limit fails at `origin`. */
bool regex_matches(Heap *heap, const Regex *regex, Text subject, Origin origin);

/* A walk over the matches in a subject, which do not overlap. */
typedef struct RegexSearch {
  size_t start, end; /* the latest match */

  Heap *heap;
  const Regex *regex;
  Origin origin;
  Text subject;
  Text valid; /* the subject with a stand-in for each invalid byte */
  size_t next;
  size_t position; /* where PCRE2 was last seen */
  uint64_t cost;   /* in bytes read */
} RegexSearch;

RegexSearch regex_search(Heap *heap, const Regex *regex, Text subject, Origin origin);

/* Moves to the next match, and returns whether there is one. */
bool regex_next(RegexSearch *search);

/* Adds `replacement`, with $1, ${1}, $name and ${name} standing for the groups of the latest match.
 * No other pattern of the same cache may have been matched since. */
void regex_expand(Buffer *out, const RegexSearch *search, Text replacement);

/* Adds a pattern that matches exactly `text`. */
void regex_quote(Buffer *out, Text text);

#endif
