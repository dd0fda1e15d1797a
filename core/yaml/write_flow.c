/* Flow maps and lists, and so JSON too.
 *
 * Joint i is the text before slot i: a comma, blanks and comments. The joint after the last slot
 * closes the collection. Entries that are still neighbours keep their joint. Others get a new one,
 * made of the comments that each of them had and the spacing of a joint nearby. */
#include "core/yaml/writer.h"

typedef struct Flow {
  const Layout *layout;
  int32_t indent; /* of the entry around */
  int32_t shift;
  int32_t line;    /* the indentation of the current line */
  uint32_t before; /* the joint that followed the last entry written, or NO_OFFSET */
} Flow;

static Origin joint_at(const Layout *layout, uint32_t position) {
  return origin_at(layout->source, position ? layout->slots[position - 1].value_end : layout->start,
                   position < layout->count ? layout->slots[position].start : layout->end);
}

/* The blanks that end a joint. */
static Text spacing_of(Origin joint) {
  size_t start = skip_blanks_backward(joint.source->text, joint.end);
  return text_slice(joint.source->text, start > joint.start ? start : joint.start, joint.end);
}

static bool breaks_line(Origin joint) {
  return is_line_start(joint.source->text, joint.end - spacing_of(joint).length);
}

/* The comment after the comma, on the line where the joint starts. */
static Text trailing_comment(Origin joint) {
  Text text = joint.source->text;
  size_t start = joint.start;
  size_t at = skip_blanks(text, start);
  if (text.bytes[at] == ',') at = skip_blanks(text, start = at + 1);
  return text.bytes[at] == '#' ? text_slice(text, start, line_end(text, at)) : TEXT("");
}

/* Writes the joint's whole lines of comment, and says whether there were any. */
static bool write_leading_comments(Writer *writer, const Flow *flow, Origin joint) {
  Text text = joint.source->text;
  bool found = false;
  size_t line = joint.start;
  while (line < joint.end && !break_length(text, line))
    line++;
  while (line < joint.end && (line += break_length(text, line)) < joint.end) {
    size_t content = skip_blanks(text, line);
    if (content >= joint.end) break;
    size_t end = content;
    while (end < joint.end && !break_length(text, end))
      end++;
    if (text.bytes[content] == '#') {
      write_newline(writer);
      write_spaces(writer, (int32_t)(content - line) + flow->shift);
      write_text(writer, text_slice(text, content, end));
      found = true;
    }
    line = end;
  }
  return found;
}

/* The joint whose spacing a new one copies, or NO_OFFSET if there is none like it. */
static uint32_t model_joint(const Flow *flow, uint32_t after) {
  uint32_t count = flow->layout->count;
  if (flow->before == 0) return 0;
  if (after == count || (after > 0 && after < count)) return after;
  if (flow->before < count) return flow->before;
  if (count > 1) return count - 1;
  return breaks_line(joint_at(flow->layout, 0)) ? 0 : NO_OFFSET;
}

static void write_spacing(Writer *writer, Flow *flow, uint32_t after, bool must_break) {
  uint32_t position = model_joint(flow, after);
  bool has_model = position != NO_OFFSET;
  Origin model = has_model ? joint_at(flow->layout, position) : NO_ORIGIN;
  if (has_model && breaks_line(model)) {
    Text spacing = spacing_of(model);
    flow->line = (int32_t)spacing.length + flow->shift;
    write_newline(writer);
    if (writer->json && flow->shift == 0) {
      write_text(writer, spacing);
    } else {
      write_spaces(writer, flow->line);
    }
  } else if (must_break) {
    write_newline(writer);
    write_spaces(writer, flow->line = flow->indent + writer->manner.map_step);
  } else if (has_model) {
    write_text(writer, spacing_of(model));
  } else {
    write_spaces(writer, !writer->json || writer->manner.json.spaced);
  }
}

static bool has_final_comma(const Layout *layout) {
  Origin joint = joint_at(layout, layout->count);
  return layout->source->text.bytes[skip_trivia(layout->source->text, joint.start)] == ',';
}

static void write_new_joint(Writer *writer, Flow *flow, uint32_t after) {
  const Layout *layout = flow->layout;
  // A comma or bracket right after `key:` would be read as part of it.
  if (flow->before != 0) write_spaces(writer, writer->after_empty);
  if (flow->before != 0 && (after != layout->count || (!layout->bare && has_final_comma(layout))))
    write_text(writer, TEXT(","));

  Text comment = TEXT("");
  if (flow->before != NO_OFFSET && !layout->bare)
    comment = trailing_comment(joint_at(layout, flow->before));
  write_spaces(writer, comment.length && comment.bytes[0] == '#');
  write_text(writer, comment);
  bool has_lines =
      after != NO_OFFSET && write_leading_comments(writer, flow, joint_at(layout, after));
  write_spacing(writer, flow, after, comment.length || has_lines);
}

static void copy_joint(Writer *writer, Flow *flow, uint32_t position) {
  Origin joint = joint_at(flow->layout, position);
  const char *first = joint.source->text.bytes + joint.start;
  bool follows_new_text = position > 0 && !resumes_at(writer, joint.source->text, joint.start);
  if (follows_new_text && (*first == '#' || (writer->after_empty && !is_blank(*first))))
    write_spaces(writer, 1);
  // A line may start with a tab after a quote or a comma, but not after a new plain scalar.
  if (follows_new_text && *first != ',' && !writer->json) {
    move_inline(writer, joint.source, joint.start, joint.end, flow->shift);
  } else {
    copy_inline(writer, joint.source, joint.start, joint.end, flow->shift);
  }
  if (position < flow->layout->count)
    flow->line = flow->layout->slots[position].column + flow->shift;
}

/* A `-` is a scalar only while a comma or a bracket touches it. */
static void quote_dash_before(Writer *writer, size_t end) {
  Text text = buffer_text(&writer->out);
  if (!is_blank(text.bytes[end]) && !break_length(text, end)) return;
  const Text quoted = TEXT("\"-\"");
  buffer_extend(&writer->out, quoted.length - 1);
  char *dash = writer->out.bytes + end - 1;
  memmove(dash + quoted.length, dash + 1, text.length - end);
  memcpy(dash, quoted.bytes, quoted.length);
}

/* `after` is the joint that came before the next entry, or NO_OFFSET. */
static void write_joint(Writer *writer, Flow *flow, uint32_t after) {
  size_t start = writer->out.length;
  if (after != NO_OFFSET && after == flow->before && !(flow->layout->bare && after > 0)) {
    copy_joint(writer, flow, after);
  } else {
    write_new_joint(writer, flow, after);
  }
  indent_marker_before(writer, start);
  if (flow->before != 0 && writer->after_dash) quote_dash_before(writer, start);
}

static bool ends_in_dash(const Writer *writer, const Entry *entry, Form form) {
  Text text = {writer->out.bytes, writer->out.length};
  if (form == FORM_ALIAS || !text_ends_with(text, TEXT("-"))) return false;
  if (is_collection(entry->value)) return writer->after_dash;
  if (!is_absent(entry->value)) return string_is(entry->value, "-");
  const Slot *slot = entry->slot;
  return string_is(entry->key, "-") && slot && slot->value_end == slot->key_end &&
         entry->key->style == STYLE_PLAIN;
}

static void write_entry(Writer *writer, const Entry *entry, const Slot *slot, const Flow *flow) {
  Place place = place_for(writer, entry, slot, flow->line);
  place.in_flow = true;
  write_spaces(writer, slot && would_become_marker(writer, slot_text(slot), slot->start));
  Opening opening = write_opening(writer, entry, &place);
  write_inline_value(writer, entry->value, &place, opening);
  anchor_close(writer, opening.anchor, entry->value, place.original);
  writer->after_dash = ends_in_dash(writer, entry, opening.form);
}

static void learn_manner(Writer *writer, const Layout *layout) {
  const Slot *first = layout->slots;
  Origin opening = joint_at(layout, 0);
  Text spacing = spacing_of(opening);
  Manner *manner = &writer->manner;
  bool is_indented = breaks_line(opening) && spacing.length > (size_t)layout->column;
  manner->json.indent = is_indented ? text_from(spacing, (size_t)layout->column) : TEXT("");
  if (!first->key) return;
  manner->padded = opening.start < opening.end;
  manner->json.spaced = first->body > first->key_end + 1;
}

static void write_entries(Writer *writer, const Node *node, Flow *flow) {
  if (flow->layout->count) learn_manner(writer, flow->layout);
  Walk walk = {.node = node, .layout = flow->layout};
  Entry entry;
  while (walk_next(writer, &walk, &entry)) {
    uint32_t position = own_position(flow->layout, &entry);
    write_joint(writer, flow, position);
    write_entry(writer, &entry, position == NO_OFFSET ? NULL : entry.slot, flow);
    flow->before = position == NO_OFFSET ? NO_OFFSET : position + 1;
  }
  if (flow->before != 0 || flow->layout->count == 0) write_joint(writer, flow, flow->layout->count);
}

static void write_new_entries(Writer *writer, const Node *node, const Flow *flow) {
  bool is_padded = is_map(node) && node->count > 0 && writer->manner.padded;
  write_spaces(writer, is_padded);
  for (size_t i = 0; i < node->count; i++) {
    if (i > 0) write_text(writer, TEXT(", "));
    write_entry(writer, tree_entry(node, i), NULL, flow);
  }
  write_spaces(writer, is_padded);
}

static void write_new_json(Writer *writer, const Node *node) {
  JsonStyle style = writer->manner.json;
  if (style.indent.length) {
    Text written = buffer_text(&writer->out);
    size_t line = line_start(written, written.length);
    Text margin = text_slice(written, line, skip_blanks(written, line));
    style.margin =
        text_format(writer->heap, "%.*s%.*s", TEXT_ARGS(writer->newline), TEXT_ARGS(margin));
  }
  json_write(&writer->out, node, style);
}

/* A pair in a flow list, as in [a: 1], needs no braces while it is that one pair. */
static bool find_bare_pair(const Writer *writer, Walk walk, const Place *place, Entry *pair) {
  return walk.layout && walk.layout->bare && place->original && walk_next(writer, &walk, pair) &&
         own_position(walk.layout, pair) == 0 && !walk_next(writer, &walk, &(Entry){0});
}

void write_flow(Writer *writer, const Node *node, const Place *place) {
  const Layout *layout = layout_for(writer, node, true);
  if (layout && layout->count == 0 && node->count > 0) layout = NULL;
  if (!layout && writer->json) {
    write_new_json(writer, node);
    return;
  }

  check_depth(writer->heap, node->origin, ++writer->depth);
  Manner outer = writer->manner;
  bool was_displaced = writer->displaced;
  if (!writer->json && (!place->original || place->shift != 0)) writer->displaced = true;
  Flow flow = {.layout = layout, .indent = place->indent, .line = place->indent};
  if (layout) flow.shift = place->indent - layout->column;
  Entry pair;
  if (find_bare_pair(writer, (Walk){.node = node, .layout = layout}, place, &pair)) {
    write_entry(writer, &pair, layout->slots, &flow);
  } else {
    write_text(writer, is_map(node) ? TEXT("{") : TEXT("["));
    if (layout) write_entries(writer, node, &flow);
    if (!layout) write_new_entries(writer, node, &flow);
    write_text(writer, is_map(node) ? TEXT("}") : TEXT("]"));
    writer->after_empty = false;
  }
  writer->manner = outer;
  writer->displaced = was_displaced;
  writer->depth--;
}
