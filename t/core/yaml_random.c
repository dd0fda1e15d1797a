#include "t/core/yaml_random.h"

#include "core/replace.h"
#include "core/utf8.h"

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

size_t random_below(Random *random, size_t bound) {
  random->state = random->state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(random->state >> 33) % bound;
}

static bool one_in(Random *random, size_t count) {
  return random_below(random, count) == 0;
}

/* Texts */

typedef struct Author {
  Random *random;
  Buffer out;
  int step;
  int anchors;    /* a0 to a(anchors - 1) are defined */
  int map_anchor; /* one of them that names a map, or -1 */
} Author;

static const char *const KEYS[] = {"a",   "b",     "name",  "\"q k\"", "'s'",  "on",
                                   "010", "größe", "x.y/z", "!!str t", "image"};
static const char *const SCALARS[] = {"1",
                                      "0x1F",
                                      "1.10",
                                      "yes",
                                      "~",
                                      "null",
                                      "word",
                                      "two words",
                                      "a:b",
                                      "é🚀",
                                      "\"\"",
                                      "'it''s'",
                                      "\"a\\tb\\n\"",
                                      "!!str 1",
                                      "!Ref name",
                                      "2024-01-15",
                                      "-x",
                                      "1:30",
                                      "a#b",
                                      "1e3",
                                      "'#'",
                                      "\"yes\"",
                                      "12345678901234567890123"};

static void put(Author *author, const char *text) {
  buffer_add_string(&author->out, text);
}

static void put_indent(Author *author, int indent) {
  buffer_repeat(&author->out, ' ', (size_t)indent);
}

static void put_line_end(Author *author) {
  static const char *const ends[] = {"\n", "\n", "\n", "\n", " # note\n", "   # far\n", " \n"};
  put(author, PICK(author->random, ends));
}

static void put_trivia(Author *author, int indent) {
  while (one_in(author->random, 5)) {
    size_t kind = random_below(author->random, 5);
    put_indent(author, kind == 0 ? 0 : kind == 1 ? (int)random_below(author->random, 12) : indent);
    put(author, kind == 0 || one_in(author->random, 6) ? "\n" : "# comment\n");
  }
}

static void put_flow(Author *author, int indent, int depth);

static void put_flow_value(Author *author, int indent, int depth) {
  if (depth < 4 && one_in(author->random, 4)) {
    put_flow(author, indent, depth + 1);
  } else if (author->anchors && one_in(author->random, 8)) {
    buffer_format(&author->out, "*a%zu", random_below(author->random, (size_t)author->anchors));
  } else {
    put(author, PICK(author->random, SCALARS));
  }
}

static void put_flow_space(Author *author, int indent, size_t manner) {
  if (manner == 1) put(author, " ");
  if (manner < 2) return;
  put_line_end(author);
  put_trivia(author, indent);
  put_indent(author, indent);
}

static void put_flow(Author *author, int indent, int depth) {
  bool is_map = one_in(author->random, 2);
  size_t manner = random_below(author->random, 3);
  size_t count = random_below(author->random, 4);
  put(author, is_map ? "{" : "[");
  for (size_t i = 0; i < count; i++) {
    put_flow_space(author, indent + 2, i > 0 && manner == 0 ? 1 : manner);
    bool has_key = is_map || one_in(author->random, 10);
    if (has_key) buffer_format(&author->out, "%s: ", PICK(author->random, KEYS));
    if (!has_key || !one_in(author->random, 10)) put_flow_value(author, indent + 2, depth);
    if (i + 1 < count || one_in(author->random, 6)) put(author, ",");
  }
  put_flow_space(author, indent, manner);
  put(author, is_map ? "}" : "]");
}

static void put_block_scalar(Author *author, int indent) {
  static const char *const headers[] = {" |", " |-", " |+", " >", " >-", " >+", " |2", " |+2"};
  static const char *const lines[] = {"text", "trailing ", "# hash", "k: v", "", "  deeper", " "};
  const char *header = PICK(author->random, headers);
  put(author, header);
  put_line_end(author);
  int step = strchr(header, '2') ? 2 : author->step;
  for (size_t i = 0, count = random_below(author->random, 4); i < count; i++) {
    const char *line = lines[random_below(author->random, i ? COUNT_OF(lines) : 4)];
    if (*line) put_indent(author, indent + step);
    buffer_format(&author->out, "%s\n", line);
  }
}

static void put_multiline_scalar(Author *author, int indent) {
  static const char *const quotes[] = {"", "'", "\""};
  const char *quote = PICK(author->random, quotes);
  buffer_format(&author->out, " %sfirst\n%s%*ssecond%s", quote,
                one_in(author->random, 3) ? "\n" : "", indent + author->step, "", quote);
}

static void put_inline(Author *author, int indent, int depth) {
  size_t kind = random_below(author->random, 12);
  if (kind == 1) put_multiline_scalar(author, indent);
  if (kind == 2) buffer_format(&author->out, "\n%*s", indent + author->step, "");
  if (kind > 2) put(author, one_in(author->random, 10) ? "   " : " ");
  if (kind > 1 && kind < 5) put_flow(author, indent, depth);
  if (kind >= 5) put(author, PICK(author->random, SCALARS));
  put_line_end(author);
}

static void put_block(Author *author, bool is_map, int indent, int depth, bool compact);

/* Writes what follows a key's colon or a dash. Returns whether it was a block map. */
static bool put_content(Author *author, int indent, int depth, bool in_list, bool may_be_compact) {
  size_t kind = random_below(author->random, depth < 4 ? 10 : 6);
  if (kind == 0) put_block_scalar(author, indent);
  if (kind > 0 && kind < 6) put_inline(author, indent, depth);
  if (kind < 6) return false;

  bool is_map = kind > 7;
  bool compact = may_be_compact && !one_in(author->random, 5);
  int step = compact ? 2 : !is_map && !in_list && one_in(author->random, 2) ? 0 : author->step;
  if (compact) put(author, " ");
  if (!compact) put_line_end(author);
  put_block(author, is_map, indent + step, depth + 1, compact);
  return is_map;
}

static void put_value(Author *author, int indent, int depth, bool in_list) {
  if (author->anchors && one_in(author->random, 10)) {
    buffer_format(&author->out, " *a%zu", random_below(author->random, (size_t)author->anchors));
    put_line_end(author);
  } else if (one_in(author->random, 8)) {
    int name = author->anchors;
    buffer_format(&author->out, " &a%d", name);
    bool is_map = put_content(author, indent, depth, in_list, false);
    if (is_map && name == author->anchors) author->map_anchor = name;
    if (name == author->anchors) author->anchors++;
  } else {
    put_content(author, indent, depth, in_list, in_list);
  }
}

static void put_map_entry(Author *author, int indent, int depth) {
  const char *key = PICK(author->random, KEYS);
  if (author->map_anchor >= 0 && one_in(author->random, 4)) {
    buffer_format(&author->out, one_in(author->random, 3) ? "<<: [*a%d, {a: 0}]" : "<<: *a%d",
                  author->map_anchor);
    put_line_end(author);
    return;
  }
  if (one_in(author->random, 25)) {
    buffer_format(&author->out, "? %s\n%*s:", key, indent, "");
  } else {
    buffer_format(&author->out, "%s%s:", key, one_in(author->random, 20) ? " " : "");
  }
  put_value(author, indent, depth, false);
}

static void put_block(Author *author, bool is_map, int indent, int depth, bool compact) {
  for (size_t i = 0, count = 1 + random_below(author->random, 4); i < count; i++) {
    if (i > 0 || !compact) {
      put_trivia(author, indent);
      put_indent(author, indent);
    }
    if (is_map) {
      put_map_entry(author, indent, depth);
    } else {
      put(author, "-");
      put_value(author, indent, depth, true);
    }
  }
}

static void put_document(Author *author, bool is_first) {
  static const char *const markers[] = {"---\n",        "---\n",
                                        "--- # next\n", "---\n# none\n---\n",
                                        "...\n---\n",   "...\n%YAML 1.1\n---\n"};
  author->anchors = 0;
  author->map_anchor = -1;
  if (!is_first || one_in(author->random, 3))
    put(author, markers[random_below(author->random, is_first ? 4 : COUNT_OF(markers))]);
  if (one_in(author->random, 10)) {
    put_flow(author, 0, 1);
    put_line_end(author);
  } else {
    put_block(author, !one_in(author->random, 6), one_in(author->random, 20) ? 2 : 0, 0, false);
  }
  put_trivia(author, 0);
}

static Text with_carriage_returns(Heap *heap, Text text) {
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == '\n') buffer_add_byte(&out, '\r');
    buffer_add_byte(&out, text.bytes[i]);
  }
  return buffer_text(&out);
}

Text random_yaml(Random *random) {
  Author author = {.random = random, .out = buffer_new(random->heap)};
  author.step = 1 + (int)random_below(random, 4);
  if (one_in(random, 10)) put(&author, UTF8_BOM);
  put_trivia(&author, 0);
  for (size_t i = 0, count = 1 + random_below(random, 3); i < count; i++)
    put_document(&author, i == 0);
  if (one_in(random, 10)) put(&author, "---\n");
  if (one_in(random, 5)) author.out.length--;
  Text text = buffer_text(&author.out);
  return one_in(random, 6) ? with_carriage_returns(random->heap, text) : text;
}

/* Edits */

static Node *random_string(Random *random) {
  static const char *const parts[] = {
      "a",  "b",  "name", " ", "\n",  "\n",       "\t",           ": ",    " #",   "-", "'",
      "\"", "\\", "no",   "1", "e3",  ".",        "0x",           "~",     "{",    "]", ",",
      "?",  "*",  "&",    "|", "---", "<<",       "\r",           "🚀",     "\x1b", ":", "_",
      "%",  "!",  "=",    "",  "...", "\xC2\x85", "\xE2\x80\xA8", UTF8_BOM};
  Buffer out = buffer_new(random->heap);
  for (size_t count = 1 + random_below(random, 4); count > 0; count--)
    buffer_add_string(&out, PICK(random, parts));
  if (one_in(random, 100)) buffer_repeat(&out, 'k', 1100);
  return string_new(random->heap, NO_ORIGIN, buffer_text(&out));
}

static const Node *random_collection(Random *random, const Node *node) {
  for (int tries = 0; tries < 6 && node->count; tries++) {
    const Node *child = tree_value(node, random_below(random, node->count));
    if (is_collection(child) && !one_in(random, 4)) node = child;
  }
  return node;
}

static Node *random_value(Random *random, int depth) {
  static const double reals[] = {0.5, -1e-7, 1e21, 3, 1.5e300};
  Heap *heap = random->heap;
  size_t kind = random_below(random, depth < 2 ? 9 : 7);
  if (kind == 0) return null_new(heap, NO_ORIGIN);
  if (kind == 1) return boolean_new(heap, NO_ORIGIN, one_in(random, 2));
  if (kind == 2) return number_new(heap, NO_ORIGIN, PICK(random, reals));
  if (kind < 7) return random_string(random);

  Node *node = kind == 7 ? map_new(heap, NO_ORIGIN) : list_new(heap, NO_ORIGIN);
  for (size_t count = random_below(random, 4); count > 0; count--) {
    Node *value = random_value(random, depth + 1);
    if (is_map(node)) map_put(heap, node, random_string(random), value);
    if (is_list(node)) list_append(heap, node, value);
  }
  return node;
}

/* A new entry, or a copy of one from `donor` with its comments. */
static Entry random_entry(Random *random, const Node *donor, bool for_map) {
  Entry entry = {for_map ? random_string(random) : NULL, random_value(random, 0), NULL};
  const Node *from = random_collection(random, donor);
  if (one_in(random, 2)) return entry;
  if (!from->count || one_in(random, 10))
    return (Entry){entry.key, tree_copy(random->heap, from), NULL};
  Entry taken = entry_copy(random->heap, tree_entry(from, random_below(random, from->count)));
  return is_map(from) == for_map ? taken : (Entry){entry.key, taken.value, NULL};
}

void random_edit(Random *random, Node *root, const Node *donor) {
  Heap *heap = random->heap;
  Node *node = (Node *)random_collection(random, root);
  Entry entry = random_entry(random, one_in(random, 2) ? root : donor, is_map(node));
  size_t kind = node->count ? random_below(random, 4) : 0;
  size_t position = random_below(random, node->count + (kind == 0));
  if (kind == 1) {
    entry_replace(heap, tree_entry(node, position), entry.value);
  } else if (is_map(node) && kind == 2) {
    map_delete(node, tree_entry(node, position)->key->string);
  } else if (is_map(node)) {
    map_delete(node, entry.key->string);
    tree_append(heap, node, entry);
  } else if (kind == 0) {
    list_insert(heap, node, position, entry);
  } else {
    Entry removed = list_remove(node, position);
    if (kind == 3) list_insert(heap, node, random_below(random, node->count + 1), removed);
  }
}
