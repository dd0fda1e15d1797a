/* History: what each value was made from and what it replaced, for those who ask why.
 *
 * It hangs on origins. An origin with a history has a source of its own, which is a twin of the
 * plain one but for its events. So whatever keeps an origin keeps the history, through copies,
 * conversions and collections, and a node is no larger for it. Nothing is recorded until
 * `heap->keeps_history` is set; trace.h reads the record. */
#ifndef CORE_HISTORY_H
#define CORE_HISTORY_H

#include "core/tree.h"

typedef enum EventKind {
  EVENT_REPLACED,  /* `value` was there before */
  EVENT_OUTRANKED, /* `value` came later, as a default does, and lost */
  EVENT_REMOVED,   /* from this collection; `value` is a null that replaced the entry of `key` */

  /* How the value was made. Each of these ends a history. */
  EVENT_RESTATED, /* the equal `value` was assigned, and only the spelling is the old one's */
  EVENT_DERIVED,  /* at `site`, from the items of `value` */
  EVENT_RENDERED, /* `value` is the output, with its source map, of the template `key` */
} EventKind;

struct Event {
  EventKind kind;
  const Node *value;
  const Node *key; /* may be NULL */
  Origin site;
  const Event *earlier;
};

/* The latest event, or NULL. */
static inline const Event *history_of(Origin origin) {
  return origin.source ? origin.source->history : NULL;
}

/* The event that says how a value was made; NULL if its origin says all. */
const Event *history_making(Origin origin);

/* These record whether or not history is kept, so ask first. One that returns a node returns a new
 * scalar, or the same collection. */

/* `value` under another origin. */
Node *history_move(Heap *heap, Node *value, Origin origin);

/* Notes that `given` was assigned in place of `old`. `kept` is what was stored: equal to `given`,
 * with any parts of `old` that it repeats. In collections, each entry gets its own note. */
Node *history_replace(Heap *heap, Node *kept, const Node *old, const Node *given);

/* Notes that `value` stays, and `loser` does not take its place. */
Node *history_outrank(Heap *heap, Node *value, const Node *loser);

/* Notes that `cause` takes an entry out of `holder`. */
void history_remove(Heap *heap, Node *holder, const Entry *entry, Origin cause);

/* `origin`, for what is made at `site` from some values. */
Origin history_derived(Heap *heap, Origin origin, Origin site, Node *const *inputs, size_t count);

/* The origin for what the string `template` has rendered to. */
Origin history_rendered(Heap *heap, const Node *template, const Node *output);

/* The null that stands for the latest removal of a key from `map`, or NULL. */
Node *history_removal(const Node *map, Text key);

/* Edits that leave a note if history is kept. */

/* Stores `kept` in an entry, for `given`; see history_replace. */
static inline void entry_store(Heap *heap, Entry *entry, Node *kept, const Node *given) {
  entry->value = heap->keeps_history ? history_replace(heap, kept, entry->value, given) : kept;
}

/* Like entry_assign. */
static inline void entry_override(Heap *heap, Entry *entry, Node *value) {
  Entry assigned = *entry;
  entry_assign(&assigned, value);
  entry_store(heap, entry, assigned.value, value);
}

/* Like map_set. */
static inline void map_override(Heap *heap, Node *map, Text key, Node *value) {
  Entry *entry = heap->keeps_history ? map_entry(map, key) : NULL;
  if (entry) {
    entry_override(heap, entry, value);
  } else {
    map_set(heap, map, key, value);
  }
}

/* Like map_delete. */
static inline void map_remove(Heap *heap, Node *map, Text key, Origin cause) {
  const Entry *entry = heap->keeps_history ? map_entry(map, key) : NULL;
  if (entry) history_remove(heap, map, entry, cause);
  map_delete(map, key);
}

/* For an item that is about to go. */
static inline void note_item_removal(Heap *heap, Node *list, size_t position, Origin cause) {
  if (heap->keeps_history) history_remove(heap, list, tree_entry(list, position), cause);
}

#endif
