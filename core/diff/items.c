#include "core/diff/items.h"

#include "core/diff/sequence.h"

/* How many items are tried as the counterpart of one, which keeps long lists linear. */
enum { MOST_CANDIDATES = 32 };

/* Some of the items of a side. */
typedef struct Run {
  ItemSide *side;
  const size_t *positions;
  size_t count;
} Run;

static ItemSide side_new(Heap *heap, const Node *list) {
  return (ItemSide){list, positions_new(heap, list->count),
                    (const Node **)heap_array(heap, list->count + 1, sizeof(Node *))};
}

static void join(ItemSide *one, size_t position, ItemSide *other, size_t partner) {
  one->partners[position] = partner;
  other->partners[partner] = position;
}

/* By the number of a value of `field`: the only item that has it, NO_VALUE, or the list's length if
 * several have. */
static size_t *holders_of(ValueTable *table, const Node *list, const Node *field, size_t most) {
  size_t *holders = positions_new(table->heap, most);
  for (size_t i = 0; i < list->count; i++) {
    const Node *value = map_get(tree_value(list, i), field->string);
    if (is_absent(value) || is_collection(value)) continue;
    size_t *holder = &holders[value_table_add(table, value)];
    *holder = *holder == NO_VALUE ? i : list->count;
  }
  return holders;
}

static bool is_unpaired(const ItemSide *side, size_t position) {
  return position != NO_VALUE && side->partners[position] == NO_VALUE;
}

static void pair_by_field(Heap *heap, Pairing *pairing, const Node *field) {
  ItemSide *before = &pairing->before;
  ItemSide *after = &pairing->after;
  size_t most = (size_t)before->list->count + after->list->count;
  ValueTable table = value_table_new(heap, most);
  const size_t *old_holders = holders_of(&table, before->list, field, most);
  const size_t *new_holders = holders_of(&table, after->list, field, most);
  for (size_t number = 0; number < table.count; number++) {
    size_t old = old_holders[number];
    size_t new = new_holders[number];
    if (old == before->list->count || new == after->list->count) continue;
    if (is_unpaired(before, old) && is_unpaired(after, new)) {
      join(before, old, after, new);
      before->keys[old] = after->keys[new] = field;
    }
    // An item that only one list has is named by the field too, and is not paired by likeness.
    if (is_unpaired(before, old) && !before->keys[old]) before->keys[old] = field;
    if (is_unpaired(after, new) && !after->keys[new]) after->keys[new] = field;
  }
}

static Run unidentified(Heap *heap, ItemSide *side) {
  size_t *positions = positions_new(heap, side->list->count);
  size_t count = 0;
  for (size_t i = 0; i < side->list->count; i++) {
    if (!side->keys[i]) positions[count++] = i;
  }
  return (Run){side, positions, count};
}

static Run run_slice(Run run, size_t start, size_t end) {
  return (Run){run.side, run.positions + start, end - start};
}

static const Node *run_item(Run run, size_t index) {
  return tree_value(run.side->list, run.positions[index]);
}

static Sequence number_items(ValueTable *table, Run run) {
  size_t *numbers = positions_new(table->heap, run.count);
  for (size_t i = 0; i < run.count; i++)
    numbers[i] = value_table_add(table, run_item(run, i));
  return (Sequence){numbers, run.count};
}

/* The fields that two maps agree on, or the bytes that two strings start with. */
static size_t likeness(Heap *heap, const Node *a, const Node *b) {
  size_t score = 0;
  if (is_string(a) && is_string(b)) {
    while (score < a->string.length && score < b->string.length &&
           a->string.bytes[score] == b->string.bytes[score])
      score++;
  }
  for (size_t i = 0; is_map(a) && i < a->count; i++) {
    const Entry *entry = tree_entry(a, i);
    score += tree_equal(heap, entry->value, map_get(b, entry->key->string));
  }
  return score;
}

/* Gives each item of the shorter run the most alike of the longer, keeping their order. */
static void pair_alike(Heap *heap, Run one, Run other) {
  Run shorter = one.count <= other.count ? one : other;
  Run longer = one.count <= other.count ? other : one;
  size_t next = 0;
  for (size_t i = 0; i < shorter.count; i++) {
    size_t last = longer.count - (shorter.count - i);
    size_t best = next;
    size_t best_score = 0;
    for (size_t j = next; j <= last && j < next + MOST_CANDIDATES; j++) {
      size_t score = likeness(heap, run_item(shorter, i), run_item(longer, j));
      if (score <= best_score) continue;
      best = j;
      best_score = score;
    }
    join(shorter.side, shorter.positions[i], longer.side, longer.positions[best]);
    next = best + 1;
  }
}

static void pair_in_order(Heap *heap, Run before, Run after) {
  ValueTable table = value_table_new(heap, before.count + after.count);
  Sequence old_numbers = number_items(&table, before);
  Sequence new_numbers = number_items(&table, after);
  const size_t *equals = sequence_align(heap, old_numbers, new_numbers, table.count);
  size_t old_start = 0;
  size_t new_start = 0;
  for (size_t i = 0; i <= before.count; i++) {
    size_t j = i < before.count ? equals[i] : after.count;
    if (j == NO_VALUE) continue;
    pair_alike(heap, run_slice(before, old_start, i), run_slice(after, new_start, j));
    if (i < before.count) join(before.side, before.positions[i], after.side, after.positions[j]);
    old_start = i + 1;
    new_start = j + 1;
  }
}

static void pair_equals(Heap *heap, Run before, Run after) {
  ValueTable table = value_table_new(heap, before.count);
  size_t *holders = positions_new(heap, before.count);
  for (size_t i = 0; i < before.count; i++)
    holders[value_table_add(&table, run_item(before, i))] = before.positions[i];
  for (size_t i = 0; i < after.count; i++) {
    size_t number = value_table_find(&table, run_item(after, i));
    if (number != NO_VALUE && is_unpaired(before.side, holders[number]))
      join(before.side, holders[number], after.side, after.positions[i]);
  }
}

Pairing pair_items(Heap *heap, const Node *before, const Node *after, const Node *fields,
                   bool is_set) {
  Pairing pairing = {side_new(heap, before), side_new(heap, after)};
  for (size_t i = 0; i < fields->count; i++)
    pair_by_field(heap, &pairing, tree_value(fields, i));
  Run old_rest = unidentified(heap, &pairing.before);
  Run new_rest = unidentified(heap, &pairing.after);
  if (old_rest.count && new_rest.count)
    (is_set ? pair_equals : pair_in_order)(heap, old_rest, new_rest);
  return pairing;
}
