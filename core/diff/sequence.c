/* Elements that occur once on each side are matched first, as in patience diff. What lies between
 * them is left to Myers's algorithm, which gives up on the shortest script after MOST_EDITS. */
#include "core/diff/sequence.h"

enum { MOST_EDITS = 256 };

typedef struct Point {
  size_t before, after;
} Point;

typedef struct Aligner {
  Heap *heap;
  Sequence before, after;
  size_t *partners;
  Point *reach; /* a triangle: the furthest point by edits made, and by insertions among them */
} Aligner;

static const Point NOWHERE = {NO_VALUE, NO_VALUE};

size_t *positions_new(Heap *heap, size_t count) {
  size_t *positions = heap_array(heap, count + 1, sizeof *positions);
  for (size_t i = 0; i < count; i++)
    positions[i] = NO_VALUE;
  return positions;
}

Sequence sequence_of(ValueTable *table, const Node *list) {
  size_t *numbers = positions_new(table->heap, list->count);
  for (size_t i = 0; i < list->count; i++)
    numbers[i] = value_table_add(table, tree_value(list, i));
  return (Sequence){numbers, list->count};
}

static bool agrees(const Aligner *aligner, size_t before, size_t after) {
  return aligner->before.numbers[before] == aligner->after.numbers[after];
}

static Point *reach_at(const Aligner *aligner, size_t edits, size_t insertions) {
  return &aligner->reach[edits * (edits + 1) / 2 + insertions];
}

/* Where the last edit of the best such script ends. Takes that edit off `insertions`. */
static Point after_edit(const Aligner *aligner, size_t edits, size_t *insertions, Point end) {
  Point deleting = *insertions < edits ? *reach_at(aligner, edits - 1, *insertions) : NOWHERE;
  Point inserting = *insertions > 0 ? *reach_at(aligner, edits - 1, *insertions - 1) : NOWHERE;
  bool can_delete = deleting.before < end.before;
  if (inserting.after < end.after && (!can_delete || inserting.before > deleting.before)) {
    --*insertions;
    return (Point){inserting.before, inserting.after + 1};
  }
  return can_delete ? (Point){deleting.before + 1, deleting.after} : NOWHERE;
}

static Point slide(const Aligner *aligner, Point at, Point end) {
  while (at.before < end.before && at.after < end.after && agrees(aligner, at.before, at.after))
    at = (Point){at.before + 1, at.after + 1};
  return at;
}

/* Fills a row of the triangle, and returns the insertions of the script that gets furthest. */
static size_t extend(Aligner *aligner, size_t edits, Point end) {
  size_t best = 0;
  size_t furthest = 0;
  for (size_t insertions = 0; insertions <= edits; insertions++) {
    size_t earlier = insertions;
    Point at = slide(aligner, after_edit(aligner, edits, &earlier, end), end);
    *reach_at(aligner, edits, insertions) = at;
    if (at.before == NO_VALUE || at.before + at.after <= furthest) continue;
    furthest = at.before + at.after;
    best = insertions;
  }
  return best;
}

static void match_run(Aligner *aligner, Point from, Point to) {
  for (; from.before < to.before; from.before++)
    aligner->partners[from.before] = from.after++;
}

/* Matches from `start` as far towards `end` as MOST_EDITS reach, and returns that point. */
static Point advance(Aligner *aligner, Point start, Point end) {
  Point at = *reach_at(aligner, 0, 0) = slide(aligner, start, end);
  match_run(aligner, start, at);
  size_t edits = 0;
  size_t insertions = 0;
  while (edits < MOST_EDITS && (at.before < end.before || at.after < end.after)) {
    insertions = extend(aligner, ++edits, end);
    at = *reach_at(aligner, edits, insertions);
  }
  for (; edits > 0; edits--) {
    Point to = *reach_at(aligner, edits, insertions);
    match_run(aligner, after_edit(aligner, edits, &insertions, end), to);
  }
  return at;
}

static void align_between(Aligner *aligner, Point start, Point end) {
  while (start.before < end.before && start.after < end.after)
    start = advance(aligner, start, end);
}

/* By number: its position if it occurs exactly once, or else a position past the end. */
static size_t *single_positions(Heap *heap, Sequence sequence, size_t distinct) {
  size_t *positions = positions_new(heap, distinct);
  for (size_t i = 0; i < sequence.count; i++) {
    size_t *position = &positions[sequence.numbers[i]];
    *position = *position == NO_VALUE ? i : sequence.count;
  }
  return positions;
}

/* Matches the longest rising chain of the elements that each side has once. */
static void match_anchors(Aligner *aligner, size_t distinct) {
  Sequence before = aligner->before;
  const size_t *in_before = single_positions(aligner->heap, before, distinct);
  const size_t *in_after = single_positions(aligner->heap, aligner->after, distinct);
  size_t *ends = positions_new(aligner->heap, before.count); // Of the best chain of each length.
  size_t *previous = positions_new(aligner->heap, before.count);
  size_t longest = 0;
  for (size_t i = 0; i < before.count; i++) {
    size_t partner = in_after[before.numbers[i]];
    if (in_before[before.numbers[i]] != i || partner >= aligner->after.count) continue;
    size_t low = 0;
    for (size_t high = longest; low < high;) {
      size_t middle = (low + high) / 2;
      if (in_after[before.numbers[ends[middle]]] < partner) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    previous[i] = low ? ends[low - 1] : NO_VALUE;
    ends[low] = i;
    longest += low == longest;
  }
  for (size_t i = longest ? ends[longest - 1] : NO_VALUE; i != NO_VALUE; i = previous[i])
    aligner->partners[i] = in_after[before.numbers[i]];
}

size_t *sequence_align(Heap *heap, Sequence before, Sequence after, size_t distinct) {
  size_t total = before.count + after.count;
  size_t rows = (total < MOST_EDITS ? total : MOST_EDITS) + 1;
  Aligner aligner = {heap, before, after, positions_new(heap, before.count),
                     heap_bytes(heap, rows * (rows + 1) / 2 * sizeof(Point))};
  match_anchors(&aligner, distinct);
  Point start = {0, 0};
  for (size_t i = 0; i < before.count; i++) {
    if (aligner.partners[i] == NO_VALUE) continue;
    align_between(&aligner, start, (Point){i, aligner.partners[i]});
    start = (Point){i + 1, aligner.partners[i] + 1};
  }
  align_between(&aligner, start, (Point){before.count, after.count});
  return aligner.partners;
}
