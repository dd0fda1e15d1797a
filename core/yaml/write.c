/* Documents, and the markers, directives and comments between them. */
#include "core/yaml/writer.h"
#include "core/yaml/yaml.h"

static const Manner USUAL_MANNER = {
    .map_step = 2, .padded = true, .json = {.indent = {"  ", 2}, .spaced = true}};

static Text newline_of(const Source *source) {
  size_t end = strcspn(source->text.bytes, "\r\n");
  if (source->text.bytes[end] != '\r') return TEXT("\n");
  return source->text.bytes[end + 1] == '\n' ? TEXT("\r\n") : TEXT("\r");
}

static void set_home(Writer *writer, const Source *source) {
  if (source != writer->home) writer->newline = source ? newline_of(source) : TEXT("\n");
  writer->home = source;
}

/* Whether the output holds more than comments. */
static bool has_begun(Writer *writer) {
  if (writer->has_begun) return true;
  Text written = buffer_text(&writer->out);
  writer->has_begun = skip_trivia(written, skip_byte_order_mark(written, 0)) < written.length;
  return writer->has_begun;
}

static void write_marker(Writer *writer, Text marker) {
  start_line(writer, 0);
  write_text(writer, marker);
  write_newline(writer);
}

/* A directive is known as one only after the end of a document. A null document needed no marker
 * while it opened its file. */
static void end_document_before(Writer *writer, Text next) {
  if (text_starts_with(next, TEXT("%"))) {
    write_marker(writer, TEXT("..."));
  } else if (!text_starts_with(next, TEXT("---")) && !text_starts_with(next, TEXT("..."))) {
    write_marker(writer, TEXT("---"));
  }
}

/* Copies lines from between documents. */
static void copy_between(Writer *writer, const Source *source, size_t start, size_t end) {
  if (start == end) return;
  Text text = source->text;
  if (writer->out.length == 0) resume_at(writer, text, start);
  size_t token = skip_trivia(text, skip_byte_order_mark(text, start));
  if (token < end && !resumes_at(writer, text, start) && has_begun(writer))
    end_document_before(writer, text_from(text, token));
  copy_trivia(writer, source, start, end, 0);
}

static bool has_marker(const Slot *document) {
  return document->key_end > document->start;
}

/* Where a document's opening starts. One that has become the first needs no bare `---`. */
static size_t opening_start(const Writer *writer, const Slot *document) {
  Text text = slot_text(document);
  bool is_bare = has_marker(document) && document->head == document->start &&
                 break_length(text, document->key_end);
  bool is_needless = is_bare && writer->out.length == 0 && !has_marker(document->layout->slots);
  return is_needless ? next_line(text, document->key_end) : document->head;
}

/* Writes the marker, comments and properties before the root. */
static void write_opening_of(Writer *writer, const Slot *document) {
  const Source *source = document->layout->source;
  size_t start = opening_start(writer, document);
  // Past a marker, nothing depends on the document before.
  size_t marker = has_marker(document) && start <= document->start ? document->start : start;
  copy_between(writer, source, start, marker);
  if (!writer->json || !resumes_at(writer, source->text, marker)) start_line(writer, 0);
  write_text(writer, text_slice(source->text, marker, document->body));
  resume_at(writer, source->text, document->body);
}

/* A root that was read as a block. Once it has no entries, `{}` follows its comments. */
static void write_block_root(Writer *writer, const Node *root, Form form) {
  write_block(writer, root, root->layout->column);
  if (form == FORM_BLOCK) return;
  start_line(writer, 0);
  write_flow(writer, root, &(Place){0});
  write_newline(writer);
}

/* A root that was read as a flow. An empty one may have grown into a block. */
static void write_flow_root(Writer *writer, const Node *root, Form form) {
  const Slot *document = writer->document;
  Text text = slot_text(document);
  if (form == FORM_BLOCK) {
    size_t rest = skip_blanks(text, document->value_end);
    if (text.bytes[rest] == '#') copy_trivia(writer, writer->home, rest, document->foot, 0);
    write_block(writer, root, 0);
    return;
  }
  write_flow(writer, root, &(Place){.original = true});
  resume_at(writer, text, document->value_end);
  copy_line_rest(writer, writer->home, document->value_end, document->foot);
}

static void write_new_root(Writer *writer, const Node *root, Form form) {
  const Place place = {0};
  start_line(writer, 0);
  if (form == FORM_BLOCK) {
    write_block(writer, root, 0);
  } else if (form == FORM_BLOCK_SCALAR) {
    write_block_scalar(writer, root, &place, TEXT(""));
  } else {
    write_inline_value(writer, root, &place, (Opening){.copied = true});
  }
  finish_line(writer);
}

static void enter_document(Writer *writer, const Node *root, const Layout *stream) {
  const Layout *layout = is_collection(root) ? root->layout : NULL;
  if (layout && (layout->stream || !can_reuse(writer, layout->source))) layout = NULL;
  writer->document = layout ? layout->document : NULL;
  writer->anchor_names = NULL;
  writer->manner = USUAL_MANNER;
  if (writer->document) stream = writer->document->layout;
  if (stream) follow_steps(writer, stream);
  set_home(writer, layout ? layout->source : stream ? stream->source : NULL);
}

static size_t closing_gap(const Layout *stream) {
  return stream->count ? stream->slots[stream->count - 1].end : 0;
}

/* Copies the gaps of `stream` from slot `*next` through slot `last`, or to its end. */
static void copy_gaps(Writer *writer, const Layout *stream, uint32_t *next, uint32_t last) {
  for (; *next <= last; ++*next) {
    const Source *source = stream->source;
    if (*next < stream->count) {
      copy_between(writer, source, stream->slots[*next].gap, stream->slots[*next].head);
    } else {
      copy_between(writer, source, closing_gap(stream), source->text.length);
    }
  }
}

static void write_document(Writer *writer, const Node *root) {
  const Slot *document = writer->document;
  if (has_begun(writer) && !writer->json && !(document && has_marker(document)))
    write_marker(writer, TEXT("---"));

  Form form = form_of(writer, root, &(Place){.in_flow = writer->json});
  if (!document) {
    write_new_root(writer, root, form);
    return;
  }
  write_opening_of(writer, document);
  if (document->style == STYLE_BLOCK) {
    write_block_root(writer, root, form);
  } else {
    write_flow_root(writer, root, form);
  }
  copy_trivia(writer, writer->home, document->foot, document->end, 0);
}

/* More than the documents took when they were read, so that the output seldom moves. */
static size_t expected_size(const Node *documents) {
  size_t size = 0;
  for (size_t i = 0; i < documents->count; i++) {
    const Node *root = tree_value(documents, i);
    if (root->style != STYLE_NONE) size += root->origin.end - root->origin.start;
  }
  return size + size / 2;
}

enum { SAMPLE_RATIO = 16 };

/* Documents that were never text have no such size. A sample of them then stands for the rest. */
static void make_room_for_rest(Writer *writer, size_t expected) {
  size_t written = writer->out.length;
  if (written > expected && heap_has_room(writer->heap, 2 * written * SAMPLE_RATIO))
    buffer_grow(&writer->out, written * SAMPLE_RATIO + written);
}

Text yaml_write(Heap *heap, const Node *documents, YamlTarget target) {
  Writer writer = {.heap = heap, .json = target.json, .newline = TEXT("\n")};
  writer.out = writer.anchors = buffer_new(heap);
  size_t expected = expected_size(documents);
  buffer_grow(&writer.out, expected);
  const Layout *stream = target.stream ? target.stream->layout : NULL;
  uint32_t next_gap = 0;
  if (stream) {
    set_home(&writer, stream->source);
    copy_gaps(&writer, stream, &next_gap, 0);
  }

  for (size_t i = 0; i < documents->count; i++) {
    if (i > 0 && i == documents->count / SAMPLE_RATIO) make_room_for_rest(&writer, expected);
    const Node *root = tree_value(documents, i);
    enter_document(&writer, root, stream);
    const Layout *own = writer.document ? writer.document->layout : NULL;
    uint32_t position = own ? (uint32_t)(writer.document - own->slots) : 0;
    // Outside the text being rewritten, a document brings the gaps next to it.
    uint32_t own_gap = position;
    if (own) copy_gaps(&writer, own, own == stream ? &next_gap : &own_gap, position);
    write_document(&writer, root);
    if (own && own != stream && own_gap == own->count)
      copy_gaps(&writer, own, &own_gap, own->count);
  }
  if (stream) copy_gaps(&writer, stream, &next_gap, stream->count);
  return buffer_text(&writer.out);
}
