/* The parts of the YAML writer. layout.h describes the pieces of text that it reuses.
 *
 * The writer visits every entry. One that is untouched is copied whole. Of another it copies each
 * piece that is still true, moved sideways by a `shift` if the entry now stands in another column,
 * and makes the rest anew.
 *
 * Some text means what it does only because of what stands around it. Three rules cover that:
 * - Text is copied as it is only while it `is_in_place`. Elsewhere its lines start with spaces, as
 *   a tab is valid only past the indentation, and end alike, as a CR could join the next LF.
 * - What follows a token is copied unchecked only after that very token, in place (`resume`).
 * - An anchor, alias or tag is written only where it still names the same thing. */
#ifndef CORE_YAML_WRITER_H
#define CORE_YAML_WRITER_H

#include "core/json/json.h"
#include "core/layout.h"
#include "core/scan.h"

/* The habits of the text around, which new text follows. */
typedef struct Manner {
  int32_t map_step, list_step;
  bool padded; /* { a: 1 } rather than {a: 1} */
  JsonStyle json;
} Manner;

/* A block scalar that was the last thing written, and could swallow what follows it. */
typedef struct OpenBlock {
  bool open, keeps;
  int32_t parent, indent;
  size_t
      unfinished; /* if its last line has no line break: where in the output its `|` is, plus 1 */
} OpenBlock;

/* Source text that may follow unchecked, as it did when it was read, until more is written. */
typedef struct Resume {
  const char *text;
  size_t written;
} Resume;

typedef struct Writer {
  Heap *heap;
  Buffer out;
  bool json;
  bool has_begun; /* once known, so that a long header is not searched for each document */

  const Source *home;   /* the source of the document; text from others is restyled */
  const Slot *document; /* its slot, if it has one */
  Text newline;
  Manner manner;
  int depth;

  Node *anchor_names; /* positions in `anchors`, by name */
  Buffer anchors;

  Resume resume;
  OpenBlock block;
  bool displaced;   /* inside a flow that was read at another place */
  bool compact;     /* a `- ` awaits its first entry on the same line */
  bool after_empty; /* the last entry in a flow ended with its colon, anchor or tag */
  bool after_dash;  /* the last entry in a flow ended with a plain `-` */
} Writer;

/* Where a value goes. */
typedef struct Place {
  const Slot *slot; /* the text to reuse, or NULL */
  int32_t indent;   /* the column of its key or dash */
  int32_t shift;    /* from the slot's column to `indent` */
  bool in_flow, in_list;
  bool original; /* the value is the one that was read in the slot, and keeps its tag */
} Place;

static inline Text slot_text(const Slot *slot) {
  return slot->layout->source->text;
}

/* Whether text from `source` can appear in this output. */
static inline bool can_reuse(const Writer *writer, const Source *source) {
  return source->json == writer->json;
}

/* Whether a %TAG line may have changed what tags mean in the document being written. */
static inline bool has_own_tags(const Writer *writer) {
  return writer->document && writer->document->own_tags;
}

/* Whether text from `source` stands as it did, with the same indentation around it. */
static inline bool is_in_place(const Writer *writer, const Source *source, int32_t shift) {
  return shift == 0 && source == writer->home && !writer->displaced;
}

/* output.c: lines, and the copying of source text */

static inline void write_text(Writer *writer, Text text) {
  buffer_add(&writer->out, text);
}

static inline void write_spaces(Writer *writer, int32_t count) {
  if (count > 0) buffer_repeat(&writer->out, ' ', (size_t)count);
}

static inline void write_newline(Writer *writer) {
  // A copy of unknown length would be a call.
  if (writer->newline.length == 1) {
    buffer_add_byte(&writer->out, writer->newline.bytes[0]);
  } else {
    write_text(writer, writer->newline);
  }
}

/* Notes that the output now ends as `text` does before `at`. */
static inline void resume_at(Writer *writer, Text text, size_t at) {
  writer->resume = (Resume){text.bytes + at, writer->out.length};
}

static inline bool resumes_at(const Writer *writer, Text text, size_t at) {
  return writer->resume.text == text.bytes + at && writer->resume.written == writer->out.length;
}

/* Ends the last line, if the text it came from did not. */
void finish_line(Writer *writer);

/* Prepares for the first token of a line. */
void start_line(Writer *writer, int32_t indent);

/* Whether the text at `at`, written next, would newly start a line with `---` or the like. */
bool would_become_marker(const Writer *writer, Text text, size_t at);

/* A line of the output may start with a scalar such as `---` only while no blank follows it. */
void indent_marker_before(Writer *writer, size_t end);

/* Copies text that starts within a line and is followed by a token. */
void copy_inline(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift);

/* The same for text that may be out of place for another reason than its source or `shift`. */
void move_inline(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift);

/* Copies a block scalar, from within the line of its header. */
void copy_block_lines(Writer *writer, const Source *source, size_t start, size_t end,
                      int32_t shift);

/* Copies comments and blank lines, and keeps them from becoming part of the value before. */
void copy_trivia(Writer *writer, const Source *source, size_t start, size_t end, int32_t shift);

/* Copies the blanks, comment and line break that follow a value. */
void copy_line_rest(Writer *writer, const Source *source, size_t start, size_t end);

/* spelling.c: scalars */

/* Whether a scalar will be written with `|` or `>`. */
bool is_block_scalar(const Writer *writer, const Node *scalar, const Place *place);

/* Writes the header, `comment` and the content. */
void write_block_scalar(Writer *writer, const Node *scalar, const Place *place, Text comment);

void write_inline_scalar(Writer *writer, const Node *scalar, const Place *place);

/* Writes a key anew, after `anchor` if that is not empty. Returns whether it needed a `?`. */
bool write_key(Writer *writer, const Node *key, Text anchor, bool in_flow);

/* anchors.c: aliases, `<<`, and the entries that only the text has */

typedef struct Anchor {
  Text text; /* with its `&`; empty if it is not written */
  size_t position;
} Anchor;

#define NO_ANCHOR ((Anchor){.text = TEXT("")})

/* Defines the anchor at `offset` in a slot, unless that would repeat or shadow another. */
Anchor anchor_open(Writer *writer, const Slot *slot, uint32_t offset);

/* Gives an anchor its value. `as_read` says that it was written with the text of its origin. */
void anchor_close(Writer *writer, Anchor anchor, const Node *value, bool as_read);

/* Whether the alias that is a slot's value still stands for `value`. */
bool alias_holds(const Writer *writer, const Slot *slot, const Node *value);

/* The same for one that is its key. */
bool key_alias_holds(const Writer *writer, const Slot *slot);

/* The entries to write for a collection: with its hidden ones, and less those that `<<` gives. */
typedef struct Walk {
  const Node *node;
  const Layout *layout; /* NULL to write the entries just as they are */
  size_t position, hidden;
  const Slot *merge; /* the last `<<` written, and what it brings in */
  const Node *inherited;
} Walk;

bool walk_next_with_hidden(const Writer *writer, Walk *walk, Entry *entry);

static inline bool walk_next(const Writer *writer, Walk *walk, Entry *entry) {
  if (walk->layout && walk->layout->hidden) return walk_next_with_hidden(writer, walk, entry);
  if (walk->position == walk->node->count) return false;
  *entry = *tree_entry(walk->node, walk->position++);
  return true;
}

/* write_entry.c: what comes before a value */

typedef enum Form { FORM_INLINE, FORM_ALIAS, FORM_BLOCK_SCALAR, FORM_BLOCK } Form;

typedef struct Opening {
  Form form;
  Anchor anchor;
  bool copied;         /* the slot's own text was written, up to its body */
  bool has_properties; /* an anchor or tag was written anew */
} Opening;

/* `slot` is the entry's, or NULL if its text is of no use here. */
Place place_for(const Writer *writer, const Entry *entry, const Slot *slot, int32_t indent);

/* Writes the key or dash, the anchor and the tag. Close `anchor` after the value. */
Opening write_opening(Writer *writer, const Entry *entry, const Place *place);

/* Writes a value of FORM_INLINE or FORM_ALIAS after its opening. */
void write_inline_value(Writer *writer, const Node *value, const Place *place, Opening opening);

Form form_of(const Writer *writer, const Node *value, const Place *place);

/* write_untouched.c */

/* Copies a block's entry from its key or dash to its end, unless any of it must be made anew. */
bool copy_if_untouched(Writer *writer, const Entry *entry, const Place *place);

/* write_block.c and write_flow.c: collections */

/* The layout of `node` if its text can be reused for a collection of that kind. */
static inline const Layout *layout_for(const Writer *writer, const Node *node, bool flow) {
  const Layout *layout = node->layout;
  bool fits = layout && layout->flow == flow && !layout->stream;
  return fits && can_reuse(writer, layout->source) ? layout : NULL;
}

/* The position of an entry among the slots of `layout`, or NO_OFFSET if it is not its own. */
static inline uint32_t own_position(const Layout *layout, const Entry *entry) {
  const Slot *slot = entry->slot;
  if (!slot || slot->layout != layout || (slot->merges && slot->key != entry->key))
    return NO_OFFSET;
  return (uint32_t)(slot - layout->slots);
}

/* Takes on the indentation steps that `layout` has seen. */
void follow_steps(Writer *writer, const Layout *layout);

void write_block(Writer *writer, const Node *node, int32_t indent);
void write_flow(Writer *writer, const Node *node, const Place *place);

#endif
