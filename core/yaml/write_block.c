/* Block maps and lists, with the comments and blank lines between their entries. */
#include "core/yaml/writer.h"

/* The gaps of a layout stay in their order, whatever happens to its entries. */
typedef struct Gaps {
  const Layout *layout;
  int32_t shift;
  uint32_t next;             /* the first slot whose gap has not been passed */
  const uint32_t *survivors; /* if the entries were reordered: their old positions, ascending */
  bool started;              /* an entry has been written */
} Gaps;

static const uint32_t *find_survivors(Heap *heap, const Node *list, const Layout *layout) {
  bool in_order = true;
  uint32_t last = 0;
  for (size_t i = 0; i < list->count; i++) {
    uint32_t position = own_position(layout, tree_entry(list, i));
    if (position == NO_OFFSET) continue;
    in_order = in_order && position >= last;
    last = position;
  }
  if (in_order) return NULL;

  uint32_t *uses = heap_array(heap, layout->count, sizeof *uses);
  for (size_t i = 0; i < list->count; i++) {
    uint32_t position = own_position(layout, tree_entry(list, i));
    if (position != NO_OFFSET) uses[position]++;
  }
  uint32_t *survivors = heap_array(heap, list->count, sizeof *survivors);
  size_t count = 0;
  for (uint32_t position = 0; position < layout->count; position++) {
    for (uint32_t use = 0; use < uses[position]; use++)
      survivors[count++] = position;
  }
  return survivors;
}

static bool has_comment(const Slot *slot) {
  return memchr(slot_text(slot).bytes + slot->gap, '#', slot->head - slot->gap) != NULL;
}

static void copy_gap(Writer *writer, const Gaps *gaps, const Slot *slot) {
  copy_trivia(writer, gaps->layout->source, slot->gap, slot->head, gaps->shift);
}

/* Passes the slots of deleted entries up to `position`, and keeps their detached comments.
 * Returns one whose gap was blank and has not been written, or NULL. */
static const Slot *pass_deleted(Writer *writer, Gaps *gaps, uint32_t position) {
  const Slot *blank = NULL;
  for (; gaps->next < position; gaps->next++) {
    const Slot *slot = &gaps->layout->slots[gaps->next];
    if (has_comment(slot)) {
      copy_gap(writer, gaps, slot);
      blank = NULL;
    } else if (slot->gap < slot->head) {
      blank = slot;
    }
    // Nobody asked for the comments of a `<<` to go, when its entries are written out instead.
    if (slot->merges)
      copy_trivia(writer, gaps->layout->source, slot->head, slot->line, gaps->shift);
  }
  return blank;
}

/* Deleting entries neither joins two paragraphs nor doubles the blank line between them. */
static void write_gaps_before(Writer *writer, Gaps *gaps, uint32_t position) {
  if (gaps->survivors) position = *gaps->survivors++;
  if (!gaps->layout || position < gaps->next) return;
  const Slot *blank = pass_deleted(writer, gaps, position);
  const Slot *slot = &gaps->layout->slots[gaps->next++];
  if (slot->gap == slot->head && blank) slot = blank;
  if (gaps->started || has_comment(slot)) copy_gap(writer, gaps, slot);
}

/* Comments above a document's first entry are about the document, and stay at its top. */
static bool is_header(const Writer *writer, const Slot *slot) {
  const Layout *layout = slot->layout;
  return writer->document && layout->document == writer->document && slot == layout->slots &&
         writer->depth == 1;
}

static Gaps open_gaps(Writer *writer, const Node *node, const Layout *layout, int32_t indent) {
  if (!layout) return (Gaps){0};
  Gaps gaps = {.layout = layout, .shift = indent - layout->column, .next = 1};
  if (is_list(node)) gaps.survivors = find_survivors(writer->heap, node, layout);
  const Slot *first = layout->slots;
  copy_trivia(writer, layout->source, first->gap,
              is_header(writer, first) ? first->line : first->head, gaps.shift);
  return gaps;
}

static Text comment_from(Text text, size_t start, size_t end) {
  for (size_t at = start; at < end; at++) {
    if (text.bytes[at] == '#' && (at == start || is_blank(text.bytes[at - 1])))
      return text_slice(text, skip_blanks_backward(text, at), line_end(text, at));
  }
  return TEXT("");
}

/* The comment on the slot's own line, with the blanks before it. */
static Text line_comment(Writer *writer, const Slot *slot) {
  if (!slot) return TEXT("");
  Text text = slot_text(slot);
  Text comment = comment_from(text, slot->key_end, slot->body);
  if (!comment.length && is_block_style(slot->style)) {
    size_t header = block_scalar_at(text, slot->value_start, slot->value_start, 0).indicators_end;
    comment = comment_from(text, header, line_end(text, header));
  }
  if (!comment.length) comment = comment_from(text, slot->value_end, slot->foot);
  // It may have touched a quote, and a tab cannot follow a dash.
  size_t blanks = text_span(comment, " \t");
  if (!comment.length || (blanks > 0 && text_span(comment, " ") == blanks)) return comment;
  return text_join(writer->heap, TEXT(" "), text_from(comment, blanks));
}

static void write_nested(Writer *writer, const Node *node, const Place *place, Opening opening) {
  const Slot *slot = place->slot;
  if (opening.copied) {
    writer->compact = !is_line_start(slot_text(slot), slot->body);
    if (!writer->compact && place->shift == 0) resume_at(writer, slot_text(slot), slot->body);
    write_block(writer, node, node->layout->column + place->shift);
    return;
  }
  Text comment = line_comment(writer, slot);
  writer->compact = place->in_list && !opening.has_properties && !comment.length;
  write_text(writer, comment);
  write_spaces(writer, writer->compact);
  if (!writer->compact) write_newline(writer);
  const Manner *manner = &writer->manner;
  int32_t step = place->in_list ? 2 : is_map(node) ? manner->map_step : manner->list_step;
  write_block(writer, node, place->indent + step);
}

static void write_inline(Writer *writer, const Node *value, const Place *place, Opening opening) {
  const Slot *slot = place->slot;
  write_inline_value(writer, value, place, opening);
  if (opening.copied) {
    copy_line_rest(writer, slot->layout->source, slot->value_end, slot->foot);
    return;
  }
  write_text(writer, line_comment(writer, slot));
  write_newline(writer);
  // A block that has lost all of its entries still has its detached comments.
  if (place->original && slot->style == STYLE_BLOCK)
    write_block(writer, value, value->layout->column + place->shift);
}

static const Slot *reusable_slot(const Writer *writer, const Entry *entry) {
  const Layout *layout = entry->slot ? entry->slot->layout : NULL;
  if (!layout || layout->flow || layout->stream || !entry->slot->key != !entry->key) return NULL;
  return can_reuse(writer, layout->source) && own_position(layout, entry) != NO_OFFSET ? entry->slot
                                                                                       : NULL;
}

static void write_entry(Writer *writer, const Entry *entry, int32_t indent) {
  const Slot *slot = reusable_slot(writer, entry);
  Place place = place_for(writer, entry, slot, indent);
  if (slot && !is_header(writer, slot))
    copy_trivia(writer, slot->layout->source, slot->head, slot->line, place.shift);
  start_line(writer, indent);
  if (slot && copy_if_untouched(writer, entry, &place)) return;

  Opening opening = write_opening(writer, entry, &place);
  if (opening.form == FORM_BLOCK) {
    write_nested(writer, entry->value, &place, opening);
  } else if (opening.form == FORM_BLOCK_SCALAR) {
    write_spaces(writer, !opening.copied);
    write_block_scalar(writer, entry->value, &place, line_comment(writer, slot));
  } else {
    write_inline(writer, entry->value, &place, opening);
  }
  anchor_close(writer, opening.anchor, entry->value, place.original);
  if (slot) copy_trivia(writer, slot->layout->source, slot->foot, slot->end, place.shift);
}

void follow_steps(Writer *writer, const Layout *layout) {
  if (layout->map_step != STEP_UNKNOWN) writer->manner.map_step = layout->map_step;
  if (layout->list_step != STEP_UNKNOWN) writer->manner.list_step = layout->list_step;
}

void write_block(Writer *writer, const Node *node, int32_t indent) {
  tree_prefetch(node);
  check_depth(writer->heap, node->origin, ++writer->depth);
  Manner outer = writer->manner;
  const Layout *layout = layout_for(writer, node, false);
  if (layout && layout->source == writer->home) follow_steps(writer, layout);

  Gaps gaps = open_gaps(writer, node, layout, indent);
  Walk walk = {.node = node, .layout = layout};
  Entry entry;
  while (walk_next(writer, &walk, &entry)) {
    uint32_t position = own_position(layout, &entry);
    if (position != NO_OFFSET) write_gaps_before(writer, &gaps, position);
    write_entry(writer, &entry, indent);
    gaps.started = true;
  }
  if (layout) pass_deleted(writer, &gaps, layout->count);
  writer->manner = outer;
  writer->depth--;
}
