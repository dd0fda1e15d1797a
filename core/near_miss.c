#include "core/near_miss.h"

#include <ctype.h>

enum { LONGEST_NEAR_MISS = 255 };

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two words, ignoring case. Swapping two neighbours counts as one. */
static size_t edit_distance(Text a, Text b) {
  size_t rows[3][LONGEST_NEAR_MISS + 1];
  for (size_t j = 0; j <= b.length; j++)
    rows[0][j] = j;
  for (size_t i = 1; i <= a.length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.length; j++) {
      size_t change = above[j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
      row[j] = smaller(change, smaller(above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
          same_letter(a.bytes[i - 2], b.bytes[j - 1]))
        row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
    }
  }
  return rows[a.length % 3][b.length];
}

void near_miss_offer(NearMiss *miss, Text candidate) {
  Text word = miss->word;
  if (word.length > LONGEST_NEAR_MISS || candidate.length > LONGEST_NEAR_MISS) return;
  size_t allowed = word.length == 2 ? 1 : smaller(word.length / 3, 3);
  if (word.length > candidate.length + allowed || candidate.length > word.length + allowed) return;

  size_t distance = edit_distance(word, candidate);
  if (distance > allowed || (miss->best.bytes && distance >= miss->distance)) return;
  miss->best = candidate;
  miss->distance = distance;
}

const char *near_miss_hint(Heap *heap, const NearMiss *miss) {
  if (!miss->best.bytes) return "";
  return text_format(heap, "; did you mean '%.*s'?", TEXT_ARGS(miss->best)).bytes;
}
