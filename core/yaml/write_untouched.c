/* Most entries of an edited document are just as they were read, and are copied in one piece.
 *
 * An entry above an edit is looked through once for each block around it. That stays in proportion
 * to the text, which is indented once for each of them too. */
#include "core/yaml/writer.h"
#include "core/yaml/yaml.h"

bool ends_in_block_scalar(const Node *value) {
  while (is_collection(value) && value->count)
    value = tree_value(value, value->count - 1);
  return is_block_style(value->style);
}

/* Anchors and tags depend on the text around them, so the writer must see each one. */
static bool has_only_key_and_value(const Slot *slot) {
  return slot->anchor == NO_OFFSET && slot->key_anchor == NO_OFFSET && slot->tag == NO_OFFSET &&
         !slot->explicit_key && !slot->merges;
}

static bool is_untouched(const Source *source, const Entry *entry, const Slot *slot) {
  const Node *key = entry->key;
  const Node *value = entry->value;
  if (entry->slot != slot || key != slot->key || !has_only_key_and_value(slot)) return false;
  if (key && (key->misleading || key->tagged)) return false;
  if (value->style != slot->style || value->origin.source != source ||
      value->origin.start != slot->value_start)
    return false;
  if (!is_collection(value)) return true;

  const Layout *layout = value->layout;
  if (!layout || layout->hidden || layout->count != value->count) return false;
  for (size_t i = 0; i < value->count; i++) {
    if (!is_untouched(source, tree_entry(value, i), &layout->slots[i])) return false;
  }
  return true;
}

bool copy_if_untouched(Writer *writer, const Entry *entry, const Place *place) {
  const Slot *slot = place->slot;
  if (!place->original || place->shift != 0 || slot->layout->source != writer->home) return false;
  // What follows a block scalar could become part of it, so the writer must see that too.
  if (ends_in_block_scalar(entry->value) || !is_untouched(writer->home, entry, slot)) return false;
  Text text = writer->home->text;
  write_text(writer, text_slice(text, slot->start, slot->end));
  resume_at(writer, text, slot->end);
  return true;
}
