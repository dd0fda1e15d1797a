/* How a collection was written, which lets the YAML writer give its text back.
 *
 * A layout never changes after reading. Its slots tile the collection's text, so writing every
 * piece of every slot reproduces it, and an edit replaces only the pieces it touched. In a block:
 *
 *     gap    |                      blank lines and detached comments: stay where they are
 *     head   |  # about the key     comments right above: move with the entry, and go with it
 *     line   |  key: &a value # c   start, key_end, value_start and value_end lie on this line
 *     foot   |    # deeper          comments below that are indented further: like the head
 *     end    |
 *
 * In a flow collection a slot runs from `start` to `value_end`; commas and comments lie between
 * slots. A text's documents are the slots of one more layout, its stream. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "core/buffer.h"
#include "core/tree.h"

#define NO_OFFSET UINT32_MAX

enum { STEP_UNKNOWN = -1 };

struct Slot {
  const Layout *layout;
  const Node *key; /* as it was read */
  uint32_t gap, head, line;
  uint32_t start;       /* the key, or the `-`, `?` or `---` that opens the entry */
  uint32_t key_end;     /* the end of the key, `-` or `---` */
  uint32_t body;        /* where the separator ends: `value_start`, or a block's first full line */
  uint32_t value_start; /* after the anchor and the tag */
  uint32_t value_end;
  uint32_t foot, end;
  uint32_t key_anchor, anchor, tag; /* the `&`, `*` or `!`, or NO_OFFSET */
  int32_t column;                   /* of `start`; in a flow, the indentation of its line */
  uint8_t style;                    /* Style of the value that was read here */
  bool explicit_key;                /* written with `?` */
  bool merges;                      /* a `<<` entry; the entries it brings in point to it */
  bool own_tags;                    /* a document with a %TAG line, or a tagged value in one */
};

struct Layout {
  const Source *source;
  const Slot *document; /* set when the collection is a document's root */
  const Node *hidden;   /* a list of the entries that are text only: `<<` and overridden keys */
  uint32_t start, end;  /* in a flow, inside the brackets */
  int32_t column;       /* of a block's entries; for a flow, that of the slot around it */
  int32_t map_step;     /* how much further nested maps are indented here, or STEP_UNKNOWN */
  int32_t list_step;
  bool stream;
  bool flow;
  bool bare; /* a pair in a flow list, written without braces */
  uint32_t count;
  Slot slots[];
};

/* Tells by its address, and so without reading the slot. Accepts a NULL layout. */
static inline bool layout_has_slot(const Layout *layout, const Slot *slot) {
  return layout && (uintptr_t)slot - (uintptr_t)layout->slots < layout->count * sizeof *slot;
}

static inline bool is_block_style(Style style) {
  return style == STYLE_LITERAL || style == STYLE_FOLDED;
}

static inline Slot slot_at(size_t offset) {
  uint32_t at = (uint32_t)offset;
  return (Slot){.gap = at,
                .head = at,
                .line = at,
                .start = at,
                .key_end = at,
                .key_anchor = NO_OFFSET,
                .anchor = NO_OFFSET,
                .tag = NO_OFFSET};
}

/* Gathers the entries of the collections that a reader has open, innermost last. */
typedef struct Builder {
  Heap *heap;
  const Source *source;
  Buffer pending;
  bool quiet;        /* do not warn of repeated keys */
  bool own_keys_win; /* over those of a later `<<` */
} Builder;

static inline Builder builder_new(Heap *heap, const Source *source) {
  return (Builder){.heap = heap, .source = source, .pending = buffer_borrow(heap)};
}

/* Opens a collection. Returns the mark to close it with. */
static inline size_t builder_open(const Builder *builder) {
  return builder->pending.length;
}

void builder_add(Builder *builder, Node *key, Node *value, const Slot *slot);

/* Makes a node of the entries added since `mark`: `<<` is expanded, and of repeated keys the last
 * wins. `shape` gives the layout's own fields, and the span is the node's origin. */
Node *builder_close(Builder *builder, size_t mark, Type type, Origin span, const Layout *shape);

/* Makes the stream of the documents added since `mark`, and ties each to its slot.
 * That ends the builder's work. */
Node *builder_close_stream(Builder *builder, size_t mark);

/* The entries that the value of a `<<` brings in, as a map. Fails if it is no map or list of maps.
 */
Node *merge_key_entries(Heap *heap, const Node *value);

#endif
