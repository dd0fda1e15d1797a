/* Chooses how each scalar is written: as it was, where that still means the same, or anew. */
#include "core/base64.h"
#include "core/number.h"
#include "core/yaml/quote.h"
#include "core/yaml/resolve.h"
#include "core/yaml/writer.h"

/* Readers look no further than this for the colon that makes a scalar a key. */
enum { LONGEST_SIMPLE_KEY = 1000 };

static Style slot_style(const Place *place) {
  return place->slot ? place->slot->style : STYLE_NONE;
}

static BlockScalar measure(const Node *scalar, int32_t parent_column) {
  Origin span = scalar->origin;
  return block_scalar_at(span.source->text, span.start, span.end, parent_column);
}

static bool has_line_break(Origin span) {
  for (size_t at = span.start; at < span.end; at++) {
    if (break_length(span.source->text, at)) return true;
  }
  return false;
}

static bool keeps_spelling(const Writer *writer, const Node *scalar, const Place *place) {
  if (place->original) return true;
  if (scalar->style == STYLE_NONE || scalar->style == STYLE_TYPED_KEY || scalar->tagged)
    return false;
  if (!can_reuse(writer, scalar->origin.source)) return false;
  if (is_block_style(scalar->style)) return !place->in_flow && !measure(scalar, 0).has_digit;
  if (has_line_break(scalar->origin)) return false;
  return scalar->style != STYLE_PLAIN || fits_plain(origin_text(scalar->origin), place->in_flow);
}

bool is_block_scalar(const Writer *writer, const Node *scalar, const Place *place) {
  if (place->in_flow) return false;
  if (is_block_style(scalar->style) && keeps_spelling(writer, scalar, place)) return true;
  if (!is_string(scalar) || scalar->string.length == 0) return false;
  Text text = scalar->string;
  if (!is_block_style(slot_style(place)) && !memchr(text.bytes, '\n', text.length)) return false;
  return !keeps_spelling(writer, scalar, place) && !examine_content(text).escaped;
}

/* Block scalars */

/* Where the slot's own block scalar had its content, else one step in. */
static int32_t content_indent(const Writer *writer, const Place *place) {
  const Slot *slot = place->slot;
  if (is_block_style(slot_style(place)) && slot->layout->source == writer->home) {
    BlockScalar old =
        block_scalar_at(slot_text(slot), slot->value_start, slot->value_end, slot->column);
    if (old.indent) return old.indent + place->shift;
  }
  return place->indent + (place->in_list ? 2 : writer->manner.map_step);
}

static void open_block(Writer *writer, const Place *place, int32_t indent, bool keeps) {
  // Without content to show the indentation, any deeper line would become the content.
  if (!indent) indent = place->indent + 1;
  writer->block =
      (OpenBlock){.open = true, .keeps = keeps, .parent = place->indent, .indent = indent};
}

static void copy_block_scalar(Writer *writer, const Node *scalar, const Place *place,
                              Text comment) {
  Origin span = scalar->origin;
  BlockScalar block = measure(scalar, place->indent - place->shift);
  int32_t shift = place->shift;
  if (!block.has_digit && block.indent) shift = content_indent(writer, place) - block.indent;

  size_t header = writer->out.length;
  write_text(writer, text_slice(span.source->text, span.start, block.indicators_end));
  size_t rest = block.indicators_end;
  if (comment.length && !place->original) {
    write_text(writer, comment);
    rest = line_end(span.source->text, rest);
  }
  copy_block_lines(writer, span.source, rest, span.end, shift);

  open_block(writer, place, block.indent ? block.indent + shift : 0, block.keeps);
  if (!is_line_start(span.source->text, span.end)) writer->block.unfinished = header + 1;
  if (place->original && is_in_place(writer, source_plain(span.source), shift))
    resume_at(writer, span.source->text, span.end);
}

static void write_block_lines(Writer *writer, Text text, int32_t indent) {
  for (size_t start = 0; start < text.length;) {
    size_t end = text_find(text, TEXT("\n"), start);
    if (end == TEXT_NOT_FOUND) end = text.length;
    if (end > start) write_spaces(writer, indent);
    write_text(writer, text_slice(text, start, end));
    write_newline(writer);
    start = end + 1;
  }
}

static void write_new_block_scalar(Writer *writer, Text text, const Place *place, Text comment) {
  size_t first = text_span(text, "\n");
  bool has_content = first < text.length;
  bool keeps = !has_content || text_ends_with(text, TEXT("\n\n"));
  bool needs_digit = has_content && is_blank(text.bytes[first]);
  int32_t indent = content_indent(writer, place);
  if (needs_digit && indent - place->indent > 9) indent = place->indent + 2;

  // A folded block stays one only while there is nothing in it to fold.
  bool is_one_line = text_find(text, TEXT("\n"), 0) >= text.length - 1 && has_content;
  write_text(writer, slot_style(place) == STYLE_FOLDED && is_one_line ? TEXT(">") : TEXT("|"));
  if (needs_digit) number_write_integer(&writer->out, indent - place->indent);
  if (keeps) write_text(writer, TEXT("+"));
  if (!text_ends_with(text, TEXT("\n"))) write_text(writer, TEXT("-"));
  write_text(writer, comment);
  write_newline(writer);
  write_block_lines(writer, text, indent);
  open_block(writer, place, has_content ? indent : 0, keeps);
}

void write_block_scalar(Writer *writer, const Node *scalar, const Place *place, Text comment) {
  if (keeps_spelling(writer, scalar, place)) {
    copy_block_scalar(writer, scalar, place, comment);
  } else {
    write_new_block_scalar(writer, scalar->string, place, comment);
  }
}

/* Inline scalars */

static bool reads_better_single_quoted(Text text) {
  return !text_contains(text, TEXT("'")) && !text_contains(text, TEXT("\t")) &&
         (text_contains(text, TEXT("\"")) || text_contains(text, TEXT("\\")));
}

static void write_new_string(Writer *writer, const Node *string, const Place *place) {
  Text text = string->string;
  Content content = examine_content(text);
  Style style = slot_style(place);
  if (content.binary) {
    warn_at(writer->heap, string->origin,
            "Kubernetes will read the bytes here that are not UTF-8 as U+FFFD; encode binary data "
            "as base64");
    write_text(writer,
               has_own_tags(writer) ? TEXT("!<tag:yaml.org,2002:binary> ") : TEXT("!!binary "));
    base64_encode(&writer->out, text);
    return;
  }

  bool needs_double = content.escaped || content.multiline || style == STYLE_DOUBLE_QUOTED;
  if (!needs_double && style != STYLE_SINGLE_QUOTED && fits_plain(text, place->in_flow) &&
      !could_be_retyped(writer->heap, text)) {
    write_text(writer, text);
  } else if (!needs_double && (style == STYLE_SINGLE_QUOTED || reads_better_single_quoted(text))) {
    write_single_quoted(&writer->out, text);
  } else {
    write_double_quoted(&writer->out, text);
  }
}

/* YAML 1.1 takes 1e-07 for a string: a float needs a point. */
static void write_new_number(Writer *writer, const Node *number) {
  size_t start = writer->out.length;
  number_write(&writer->out, number);
  if (number->type != TYPE_FLOAT) return;
  Text written = text_from(buffer_text(&writer->out), start);
  size_t exponent = text_find(written, TEXT("e"), 0);
  if (exponent == TEXT_NOT_FOUND || text_contains(written, TEXT("."))) return;
  Text rest = text_copy(writer->heap, text_from(written, exponent));
  writer->out.length = start + exponent;
  write_text(writer, TEXT(".0"));
  write_text(writer, rest);
}

/* A letter and then visible ASCII, which is printable and fits_plain. `text` ends with a NUL. */
static bool is_word(Text text) {
  const char *at = text.bytes;
  if (!is_letter(*at)) return false;
  while (*at >= '!' && *at <= '~')
    at++;
  return at == text.bytes + text.length && at[-1] != ':';
}

/* Most keys and names need no closer look than this, to be spelt as their own bytes. */
static bool is_bare_word(const Writer *writer, const Node *scalar, const Place *place) {
  if (place->slot || place->in_flow || writer->json) return false;
  if (!is_string(scalar) || !is_word(scalar->string)) return false;
  if (scalar->style == STYLE_NONE) return !could_be_retyped(writer->heap, scalar->string);
  return scalar->style == STYLE_PLAIN && !scalar->tagged;
}

void write_inline_scalar(Writer *writer, const Node *scalar, const Place *place) {
  Origin span = scalar->origin;
  if (is_bare_word(writer, scalar, place)) {
    write_text(writer, scalar->string);
  } else if (keeps_spelling(writer, scalar, place)) {
    write_spaces(writer, would_become_marker(writer, span.source->text, span.start));
    copy_inline(writer, span.source, span.start, span.end, place->shift);
  } else if (is_string(scalar) && !writer->json) {
    write_new_string(writer, scalar, place);
  } else if (is_number(scalar) && !writer->json) {
    write_new_number(writer, scalar);
  } else {
    json_write(&writer->out, scalar, (JsonStyle){0});
  }
}

bool write_key(Writer *writer, const Node *key, Text anchor, bool in_flow) {
  size_t start = writer->out.length;
  write_text(writer, anchor);
  write_spaces(writer, anchor.length > 0);
  if (key->style == STYLE_TYPED_KEY && !writer->json) {
    write_text(writer, origin_text(key->origin));
  } else if (key->style == STYLE_PLAIN && text_is(key->string, "<<")) {
    // It was read as a value, where it merges nothing.
    write_double_quoted(&writer->out, key->string);
  } else {
    // Told that this is a flow, no key is spelt as a block scalar.
    write_inline_scalar(writer, key, &(Place){.in_flow = in_flow || is_block_style(key->style)});
  }
  size_t length = writer->out.length - start;
  if (length <= LONGEST_SIMPLE_KEY || writer->json) return false;

  buffer_extend(&writer->out, 2);
  memmove(writer->out.bytes + start + 2, writer->out.bytes + start, length);
  memcpy(writer->out.bytes + start, "? ", 2);
  return true;
}
