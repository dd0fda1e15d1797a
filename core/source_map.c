#include "core/source_map.h"

#include "core/buffer.h"
#include "core/limits.h"

struct SourceMap {
  size_t indent, count;
  Piece pieces[];
};

/* What is known of one byte of a string. */
typedef struct Provenance {
  Origin maker, value;
  size_t extent; /* at least this many bytes, from that one on, are of the same piece */
} Provenance;

static void trace_map(Heap *heap, const void *object) {
  const SourceMap *map = object;
  for (size_t i = 0; i < map->count; i++) {
    heap_mark(heap, map->pieces[i].maker.source);
    heap_mark(heap, map->pieces[i].value);
  }
}

static const ObjectType MAP_TYPE = {.trace = trace_map};

void source_map_attach(Heap *heap, Node *string, const Piece *pieces, size_t count, size_t indent) {
  if (!count) return;
  SourceMap *map = heap_new(heap, &MAP_TYPE, sizeof *map + count * sizeof *pieces);
  map->indent = indent;
  map->count = count;
  memcpy(map->pieces, pieces, count * sizeof *pieces);
  string->map = map;
}

Source *source_of_output(Heap *heap, Text name, const Node *output, size_t start, size_t end) {
  Source *source = source_new(heap, name, text_slice(output->string, start, end));
  source->string = output;
  source->string_start = (uint32_t)start;
  source->is_output = true;
  return source;
}

Source *source_of_string(Heap *heap, Text name, const Node *string) {
  Source *source = source_new(heap, name, string->string);
  source->string = string;
  return source;
}

static const Piece *find_piece(const SourceMap *map, size_t offset) {
  size_t low = 0;
  size_t high = map->count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (map->pieces[middle].start <= offset) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return &map->pieces[low];
}

/* The length that `text` had before each of its lines was indented. */
static size_t length_unindented(Text text, size_t indent) {
  size_t length = 0;
  size_t line = 0;
  for (size_t end; (end = text_find(text, TEXT("\n"), line)) != TEXT_NOT_FOUND; line = end + 1)
    length += end + 1 - line - indent;
  return length + (text.length - line > indent ? text.length - line - indent : 0);
}

/* A literal block has its header on one line and each line of its value on another. */
Origin origin_within(const Node *value, size_t offset) {
  if (!is_string(value) || value->style != STYLE_LITERAL) return value->origin;
  Text block = origin_text(value->origin);
  Text before = {value->string.bytes,
                 offset < value->string.length ? offset : value->string.length};
  size_t line = 0;
  size_t at = 0;
  do {
    size_t end = text_find(block, TEXT("\n"), line);
    if (end != TEXT_NOT_FOUND && end + 1 < block.length) line = end + 1;
    at = text_find(before, TEXT("\n"), at);
  } while (at++ != TEXT_NOT_FOUND);
  size_t start = value->origin.start + line + text_span(text_from(block, line), " ");
  return origin_at(value->origin.source, start, start);
}

/* Text that `tpl` was given counts as a value, so that the maker stays a line of the chart. */
static bool can_be_maker(const Provenance *found, Origin origin) {
  return origin.source && (!origin.source->string || !found->maker.source);
}

static void note_template_text(Provenance *found, Origin text, size_t offset) {
  if (offset < text.end - text.start) text.start += (uint32_t)offset;
  *(can_be_maker(found, text) ? &found->maker : &found->value) = text;
}

/* A helper that only prints is the same for all its callers, so their lines say more than its. */
static bool has_own_text(const SourceMap *map) {
  for (const Piece *piece = map->pieces; piece < map->pieces + map->count; piece++) {
    if (piece->value) continue;
    Text text = origin_text(piece->maker);
    if (text_span(text, " \t\r\n") < text.length) return true;
  }
  return false;
}

static Provenance find_provenance(const Node *node, size_t offset) {
  Provenance found = {.extent = SIZE_MAX};
  while (is_string(node) && node->map) {
    const SourceMap *map = node->map;
    if (offset > node->string.length) offset = node->string.length;
    const Piece *piece = find_piece(map, offset);
    size_t end = piece + 1 < map->pieces + map->count ? piece[1].start : node->string.length;
    if (end - offset < found.extent) found.extent = end - offset;

    offset = offset > piece->start ? offset - piece->start : 0;
    if (map->indent)
      offset = length_unindented((Text){node->string.bytes + piece->start, offset}, map->indent);
    if (!piece->value) {
      note_template_text(&found, piece->maker, offset);
      return found;
    }
    if (can_be_maker(&found, piece->maker) && (!found.maker.source || has_own_text(map)))
      found.maker = piece->maker;
    node = piece->value;
    if (piece->skipped >= PIECE_PASSED_OVER) {
      found.value = node->origin;
      return found;
    }
    offset += piece->skipped;
  }
  found.value = origin_within(node, offset);
  return found;
}

static Provenance provenance_at(const Source *source, size_t offset) {
  return find_provenance(source->string, source->string_start + offset);
}

Origin origin_of_text(Origin origin) {
  while (origin.source && origin.source->string) {
    Provenance found = provenance_at(origin.source, origin.start);
    bool wants_maker = origin.source->is_output || !found.value.source;
    Origin next = wants_maker && found.maker.source ? found.maker : found.value;
    if (!next.source) break;
    origin = next;
  }
  return origin;
}

/* The first value printed in a span. A scalar may open with a quote or a prefix of its own. */
static Origin first_value(Origin span, bool is_scalar) {
  for (size_t at = span.start;;) {
    Provenance found = provenance_at(span.source, at);
    if (found.value.source || !is_scalar || found.extent >= span.end - at) return found.value;
    at += found.extent ? found.extent : 1;
  }
}

/* For text in a block that a template wrote, such as `helm.values` in a chart of Applications. */
static Origin origin_in_output(Origin span) {
  const Source *source = span.source;
  if (!source || source->string || !source->host_has_same_lines) return span;
  return source->host.source->string ? origin_in_block(span) : span;
}

static Origin printed_value(Origin span, bool is_scalar) {
  Origin value = NO_ORIGIN;
  // A value may itself have been read from output, by fromYaml.
  for (span = origin_in_output(span); span.source && span.source->string;) {
    span = origin_in_output(first_value(span, is_scalar));
    if (span.source) value = span;
  }
  return origin_of_text(value);
}

Origin origin_of_printed_value(const Node *node) {
  return printed_value(node->origin, !is_collection(node));
}

Origin origin_of_printed_byte(Origin origin) {
  return origin.source && origin.source->is_output ? printed_value(origin, false) : NO_ORIGIN;
}

/* Parts */

static Origin visible_text(Origin text, size_t start, size_t end) {
  if (end > text.end - text.start) end = text.end - text.start;
  if (start < end) start += text_span(text_slice(origin_text(text), start, end), " \t\r\n");
  return start < end ? origin_at(text.source, text.start + start, text.start + end) : NO_ORIGIN;
}

/* `start` and `end` count from the start of the piece. */
static Part part_of(const Node *string, const Piece *piece, size_t start, size_t end) {
  if (!piece->value) return (Part){.maker = visible_text(piece->maker, start, end)};
  Part part = {piece->maker, piece->value, .is_skip = piece->skipped == PIECE_PASSED_OVER};
  if (!is_string(piece->value)) return part;
  part.end = piece->value->string.length;
  if (piece->skipped == PIECE_RESPELT) return part;

  size_t indent = string->map->indent;
  const char *bytes = string->string.bytes + piece->start;
  part.start = piece->skipped + (indent ? length_unindented((Text){bytes, start}, indent) : start);
  part.end = piece->skipped + (indent ? length_unindented((Text){bytes, end}, indent) : end);
  return part;
}

Parts source_map_parts(Heap *heap, const Node *string, size_t start, size_t end) {
  const SourceMap *map = string->map;
  const Piece *last = map->pieces + map->count - 1;
  Buffer parts = buffer_new(heap);
  for (const Piece *piece = start ? find_piece(map, start - 1) : map->pieces;
       piece <= last && piece->start <= end; piece++) {
    size_t piece_end = piece < last ? piece[1].start : string->string.length;
    size_t from = start > piece->start ? start : piece->start;
    size_t to = end < piece_end ? end : piece_end;
    if (from > to || (from == to && piece_end > piece->start)) continue;
    Part part = part_of(string, piece, from - piece->start, to - piece->start);
    buffer_push(&parts, &part, sizeof part);
  }
  return (Parts){buffer_items(&parts), parts.length / sizeof(Part), map->indent};
}

/* Comparison */

/* A string that prints another twice, which does the same, has more ways down than can be walked.
 * So the bytes compared come out of `budget`, and without it the two count as different. */
static bool made_alike(const Node *a, const Node *b, int depth, size_t *budget) {
  if (a == b) return true;
  if (!a || !b || a->type != b->type || !origins_equal(a->origin, b->origin)) return false;
  if (!is_string(a)) return true;
  if (depth > LIMIT_DEPTH || a->style != b->style || !text_equal(a->string, b->string))
    return false;
  if (!a->map || !b->map) return a->map == b->map;
  if (a->map->count != b->map->count || a->map->indent != b->map->indent) return false;
  size_t cost = a->string.length + a->map->count * sizeof(Piece);
  if (cost > *budget) return false;
  *budget -= cost;
  for (size_t i = 0; i < a->map->count; i++) {
    const Piece *mine = &a->map->pieces[i];
    const Piece *theirs = &b->map->pieces[i];
    if (mine->start != theirs->start || mine->skipped != theirs->skipped ||
        !origins_equal(mine->maker, theirs->maker) ||
        !made_alike(mine->value, theirs->value, depth + 1, budget))
      return false;
  }
  return true;
}

bool outputs_are_alike(const Node *a, const Node *b) {
  return made_alike(a, b, 1, &(size_t){LIMIT_TEMPLATE_TEXT});
}

uint64_t output_hash(const Node *output) {
  uint64_t hash = text_hash(output->string) + output->origin.start;
  for (size_t i = 0; output->map && i < output->map->count; i++) {
    const Node *value = output->map->pieces[i].value;
    if (value) hash = hash * 31 + value->origin.start;
  }
  return hash;
}
