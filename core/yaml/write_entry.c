/* The opening of an entry, in a block or a flow: key or dash, separator, anchor and tag. */
#include "core/yaml/resolve.h"
#include "core/yaml/writer.h"

static bool is_in_its_document(const Writer *writer, const Slot *slot) {
  const Slot *document = writer->document;
  return document && slot->layout->source == writer->home && slot->start >= document->head &&
         slot->start < document->end;
}

static Text tag_of(const Slot *slot) {
  return tag_text(slot_text(slot), slot->tag, slot->layout->flow);
}

/* A %TAG line says what !app!port means in its own document, and can redefine ! and !! too. */
static bool tag_is_valid(const Writer *writer, const Slot *slot) {
  return slot->tag == NO_OFFSET || (!slot->own_tags && !has_own_tags(writer)) ||
         is_in_its_document(writer, slot);
}

static bool was_read_in(const Node *value, const Slot *slot) {
  Origin span = value->origin;
  if (span.start != slot->value_start || span.end != slot->value_end) return false;
  // A key that is only a tag has the same empty span as the value that it lacks.
  return value->style == slot->style && value != slot->key &&
         source_plain(span.source) == slot->layout->source;
}

Place place_for(const Writer *writer, const Entry *entry, const Slot *slot, int32_t indent) {
  Place place = {.slot = slot, .indent = indent, .in_list = !entry->key};
  if (!slot) return place;
  place.shift = indent - slot->column;
  place.original = was_read_in(entry->value, slot) && tag_is_valid(writer, slot);
  return place;
}

static bool had_flow_entries(const Slot *slot) {
  return slot && slot->style == STYLE_FLOW &&
         skip_trivia(slot_text(slot), slot->value_start + 1) + 1 < slot->value_end;
}

static bool has_only_short_scalars(const Node *collection) {
  for (size_t i = 0; i < collection->count; i++) {
    const Node *value = tree_value(collection, i);
    if (is_collection(value) || (is_string(value) && text_contains(value->string, TEXT("\n"))))
      return false;
  }
  return true;
}

/* A flow stays one, but `{}` and `[]` grow into blocks. */
static bool is_block(const Writer *writer, const Node *node, const Place *place) {
  const Layout *flow = layout_for(writer, node, true);
  if (flow && flow->count > 0) return false;
  if (!node->layout && had_flow_entries(place->slot) && has_only_short_scalars(node)) return false;
  Walk walk = {.node = node, .layout = layout_for(writer, node, false)};
  return node->count > 0 || walk_next(writer, &walk, &(Entry){0});
}

Form form_of(const Writer *writer, const Node *value, const Place *place) {
  const Slot *slot = place->slot;
  if (slot && slot->style == STYLE_ALIAS && alias_holds(writer, slot, value)) return FORM_ALIAS;
  if (place->in_flow) return FORM_INLINE;
  if (is_collection(value)) return is_block(writer, value, place) ? FORM_BLOCK : FORM_INLINE;
  return is_block_scalar(writer, value, place) ? FORM_BLOCK_SCALAR : FORM_INLINE;
}

static Form slot_form(const Slot *slot) {
  if (slot->style == STYLE_BLOCK) return FORM_BLOCK;
  if (is_block_style(slot->style)) return FORM_BLOCK_SCALAR;
  return FORM_INLINE;
}

static bool key_is_intact(const Writer *writer, const Entry *entry, const Slot *slot,
                          Anchor anchor) {
  if (slot->key != entry->key || (entry->key && entry->key->misleading)) return false;
  if (!entry->key) return true;
  if (would_become_marker(writer, slot_text(slot), slot->start)) return false;
  if (entry->key->tagged && !is_in_its_document(writer, slot)) return false;
  if (slot->key_anchor == NO_OFFSET || anchor.text.length) return true;
  return slot_text(slot).bytes[slot->key_anchor] == '*' && key_alias_holds(writer, slot);
}

/* Whether the text from the key to the value suits the value that is there now. */
static bool separator_is_intact(const Writer *writer, const Place *place, const Opening *opening) {
  const Slot *slot = place->slot;
  if (opening->form == FORM_ALIAS) return true;
  if (opening->form != slot_form(slot)) return false;
  if (slot->style != STYLE_ALIAS && slot->anchor != NO_OFFSET && !opening->anchor.text.length)
    return false;
  // A key that is a block scalar cannot move, and without a colon takes in the lines that follow.
  if (slot->key && is_block_style(slot->key->style) &&
      (slot->body == slot->key_end || !is_in_place(writer, slot->layout->source, place->shift)))
    return false;
  if (place->original) return opening->form != FORM_BLOCK || slot->layout->source == writer->home;
  // In `&a:b`, only the old value keeps itself apart from the anchor.
  if (opening->anchor.text.length && !is_blank(slot_text(slot).bytes[slot->body - 1])) return false;
  return opening->form == FORM_INLINE && slot->tag == NO_OFFSET &&
         slot->value_start < slot->value_end;
}

static void write_property(Writer *writer, Text property, Opening *opening, const Place *place) {
  if (!property.length) return;
  if (opening->has_properties || !(place->in_flow && place->in_list)) write_spaces(writer, 1);
  write_text(writer, property);
  opening->has_properties = true;
}

static void write_new_key(Writer *writer, const Entry *entry, const Place *place, Anchor anchor) {
  const Slot *slot = place->slot;
  if (slot && slot->merges) {
    write_text(writer, TEXT("<<"));
  } else if (write_key(writer, entry->key, anchor.text, place->in_flow)) {
    if (place->in_flow) {
      write_spaces(writer, 1);
    } else {
      start_line(writer, place->indent);
    }
  }
}

static void write_indicator(Writer *writer, const Entry *entry, const Place *place, Anchor anchor) {
  const Slot *slot = place->slot;
  if (!entry->key) {
    if (!place->in_flow) write_text(writer, TEXT("-"));
    return;
  }
  // A key that is nothing but a tag would take in the colon.
  bool is_spelt = entry->key->origin.start < entry->key->origin.end;
  if (slot && !slot->explicit_key && slot->key_anchor == NO_OFFSET && !place->in_flow && is_spelt &&
      key_is_intact(writer, entry, slot, anchor)) {
    copy_inline(writer, slot->layout->source, slot->start, slot->key_end, place->shift);
  } else {
    write_new_key(writer, entry, place, anchor);
  }
  write_text(writer, TEXT(":"));
}

/* What an alias of the key reads as, or NULL if that is unknown. For `on`, it is a boolean. */
static const Node *value_of_key(Heap *heap, const Node *key) {
  if (!key || key->style == STYLE_NONE) return NULL;
  if (key->style != STYLE_TYPED_KEY) return key;
  return resolve_plain(heap, key->origin, origin_text(key->origin));
}

Opening write_opening(Writer *writer, const Entry *entry, const Place *place) {
  const Slot *slot = place->slot;
  if (!slot) {
    write_indicator(writer, entry, place, NO_ANCHOR);
    return (Opening){.form = form_of(writer, entry->value, place), .anchor = NO_ANCHOR};
  }
  Anchor key_anchor = anchor_open(writer, slot, slot->key_anchor);
  if (key_anchor.text.length)
    anchor_close(writer, key_anchor, value_of_key(writer->heap, entry->key), true);
  bool has_key = key_is_intact(writer, entry, slot, key_anchor);

  Opening opening = {.anchor = anchor_open(writer, slot, slot->anchor)};
  opening.form = form_of(writer, entry->value, place);
  opening.copied = has_key && separator_is_intact(writer, place, &opening);
  if (!opening.copied) {
    write_indicator(writer, entry, place, key_anchor);
    write_property(writer, opening.anchor.text, &opening, place);
    if (place->original && slot->tag != NO_OFFSET)
      write_property(writer, tag_of(slot), &opening, place);
  } else {
    // When a block follows on a new line, its first entry drops the indentation that this adds.
    copy_inline(writer, slot->layout->source, slot->start, slot->body, place->shift);
  }
  return opening;
}

/* Whether the value just written ends with the token that ended its slot, in the same place. */
static bool ends_as_read(const Writer *writer, const Node *value, const Place *place,
                         Opening opening) {
  const Slot *slot = place->slot;
  if (!opening.copied || !is_in_place(writer, slot->layout->source, place->shift)) return false;
  if (opening.form == FORM_ALIAS) return true;
  // A pair without braces ends with its own value.
  bool is_bare = is_collection(value) && value->layout && value->layout->bare;
  return place->original && (!is_bare || resumes_at(writer, slot_text(slot), slot->value_end));
}

/* Whether the opening of an empty value was a scalar alone, as in {a, b}. */
static bool is_lone_key(const Slot *slot, Opening opening) {
  return opening.copied && slot->value_end == slot->key_end && slot->key &&
         slot->key->origin.start < slot->key->origin.end;
}

void write_inline_value(Writer *writer, const Node *value, const Place *place, Opening opening) {
  const Slot *slot = place->slot;
  bool is_empty = slot && place->original && slot->value_start == slot->value_end;
  bool is_first_token = place->in_flow && place->in_list && !opening.has_properties;
  bool is_tight = is_empty || is_first_token || (writer->json && !writer->manner.json.spaced);
  write_spaces(writer, !opening.copied && !is_tight);

  writer->after_empty = false;
  if (slot && opening.form == FORM_ALIAS) {
    write_text(writer, text_slice(slot_text(slot), slot->value_start, slot->value_end));
  } else if (is_collection(value)) {
    write_flow(writer, value, place);
  } else if (!is_empty) {
    write_inline_scalar(writer, value, place);
  } else if (is_first_token && !opening.copied) {
    // An item cannot be nothing at all, now that its anchor is gone.
    write_text(writer, TEXT("null"));
  } else {
    writer->after_empty = !is_lone_key(slot, opening);
  }
  if (slot && ends_as_read(writer, value, place, opening))
    resume_at(writer, slot_text(slot), slot->value_end);
}
