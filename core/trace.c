#include "core/trace.h"

#include "core/embedded.h"
#include "core/history.h"
#include "core/source_map.h"

/* Templates can use one value many times over, and a loop can replace one without end. */
enum { DEEPEST_LINK = 100, MOST_STEPS = 20000 };

typedef struct Tracer {
  Heap *heap;
  int depth;
  size_t steps;
} Tracer;

static void describe(Tracer *tracer, Link *link, Origin origin);
static void follow_span(Tracer *tracer, Link *link, const Node *string, size_t start, size_t end);

/* Returns whether to go on, in which case `depth` must be decreased afterwards. */
static bool descend(Tracer *tracer, Link *link) {
  if (tracer->depth == DEEPEST_LINK || ++tracer->steps > MOST_STEPS) {
    link->is_cut = true;
    return false;
  }
  tracer->depth++;
  return true;
}

static Link *link_new(Heap *heap, const Node *value) {
  Link *link = heap_array(heap, 1, sizeof *link);
  *link = (Link){.value = value, .inputs = buffer_new(heap), .replaced = buffer_new(heap)};
  return link;
}

static Link *append(Buffer *links, Link *link) {
  buffer_push(links, (const void *)&link, sizeof(Link *));
  return link;
}

/* Places */

/* The entry as it was typed, without the neighbours that it has in a flow collection. */
static Text entry_text(Heap *heap, Origin origin) {
  Text line = origin_line(heap, origin);
  if (!line.length) return line;
  size_t at = (size_t)(origin.source->text.bytes + origin.start - line.bytes);
  if (at > line.length) return line;
  size_t start = at;
  while (start > 0 && !is_one_of(line.bytes[start - 1], "{[,"))
    start--;
  size_t end = origin.end > origin.start ? at + origin.end - origin.start : line.length;
  if (end > line.length) end = at + strcspn(line.bytes + at, "{[\r\n");
  if (end == at) end = line.length;
  Text text = text_slice(line, start, end);
  size_t comma = text_find(text, TEXT(","), 0);
  if (!is_one_of(line.bytes[at], "{[") || comma == TEXT_NOT_FOUND) return text;
  return text_format(heap, "%.*s, ...", (int)comma, text.bytes);
}

static void place_at_entry(Heap *heap, Link *link, Origin origin) {
  link->position = origin_position(heap, origin);
  link->text = entry_text(heap, origin);
}

static void place_at_site(Heap *heap, Link *link, Origin site) {
  link->position = origin_position(heap, site);
  link->text = origin_line(heap, site);
}

static bool is_at(Heap *heap, const Link *link, Origin origin) {
  Position position = origin_position(heap, origin);
  return position.file && link->position.file && position.line == link->position.line &&
         strcmp(position.file, link->position.file) == 0;
}

/* The link that shows a template's line: `link` if it is there or nowhere, or else an input. */
static Link *enter_line(Heap *heap, Link *link, Origin site) {
  if (!link->position.file) place_at_site(heap, link, site);
  Link *line = is_at(heap, link, site) ? link : NULL;
  Link **inputs = (Link **)buffer_items(&link->inputs);
  size_t count = link->inputs.length / sizeof(Link *);
  if (!line && count && !inputs[count - 1]->value && is_at(heap, inputs[count - 1], site))
    line = inputs[count - 1];
  if (!line) {
    line = append(&link->inputs, link_new(heap, NULL));
    place_at_site(heap, line, site);
  }
  line->site = site;
  return line;
}

/* Values */

static bool is_mapped(const Node *node) {
  return is_string(node) && node->map;
}

static void describe_node(Tracer *tracer, Link *link, const Node *node) {
  if (is_mapped(node)) {
    follow_span(tracer, link, node, 0, node->string.length);
  } else if (is_collection(node) && node->count && !history_making(node->origin)) {
    place_at_entry(tracer->heap, link, origin_of_text(node->origin));
  } else {
    describe(tracer, link, node->origin);
  }
}

static Link *trace(Tracer *tracer, const Node *node) {
  Link *link = link_new(tracer->heap, node);
  describe_node(tracer, link, node);
  if (!link->position.file) place_at_entry(tracer->heap, link, origin_of_text(node->origin));
  return link;
}

static bool has_input(const Link *link, const Node *value) {
  Link *const *inputs = (Link *const *)buffer_items(&link->inputs);
  for (size_t i = 0; i < link->inputs.length / sizeof(Link *); i++) {
    if (inputs[i]->value == value) return true;
  }
  return false;
}

static bool is_in_line(Heap *heap, const Link *link, Origin origin) {
  return origin.source && origin.source == link->site.source && is_at(heap, link, origin);
}

static void add_input(Tracer *tracer, Link *link, const Node *value, size_t offset);

static void add_inputs(Tracer *tracer, Link *link, const Node *list) {
  for (size_t i = 0; i < list->count; i++)
    add_input(tracer, link, tree_value(list, i), TEXT_NOT_FOUND);
}

/* The constants and calls of a line show in its text, so they get no links of their own. `offset`
 * is that of the part of a string that was used, if it was only a part. */
static void add_input(Tracer *tracer, Link *link, const Node *value, size_t offset) {
  Heap *heap = tracer->heap;
  bool is_unknown = !value->origin.source && (is_absent(value) || is_collection(value));
  if (is_unknown || has_input(link, value) || !descend(tracer, link)) return;
  const Event *latest = history_of(value->origin);
  if (is_mapped(value)) {
    follow_span(tracer, link, value, 0, value->string.length);
  } else if (latest && latest->kind == EVENT_DERIVED && is_in_line(heap, link, latest->site)) {
    add_inputs(tracer, link, latest->value);
  } else if (!is_in_line(heap, link, value->origin)) {
    Link *input = append(&link->inputs, trace(tracer, value));
    if (offset != TEXT_NOT_FOUND && value->style == STYLE_LITERAL && !input->inputs.length)
      place_at_site(heap, input, origin_within(value, offset));
  }
  tracer->depth--;
}

/* Template output */

/* Such as the text that `tpl` was given. */
static bool is_value_run_as_template(const Link *link, Origin maker) {
  const Node *text = maker.source->string;
  return text && text->origin.source && link->site.source && link->site.source != maker.source;
}

/* Whether a condition chose within one line, as in `{{ if .a }}1{{ else }}2{{ end }}`. */
static bool is_choice_in_line(Heap *heap, const Part *skip) {
  Origin block = skip->value->origin;
  Text line = origin_line(heap, skip->maker);
  const char *start = block.source->text.bytes + block.start;
  return start >= line.bytes && start + (block.end - block.start) <= line.bytes + line.length;
}

static void follow_span(Tracer *tracer, Link *link, const Node *string, size_t start, size_t end) {
  if (!is_mapped(string)) {
    bool is_part = is_string(string) && (start > 0 || end < string->string.length);
    add_input(tracer, link, string, is_part ? start : TEXT_NOT_FOUND);
    return;
  }
  if (!descend(tracer, link)) return;
  Parts parts = source_map_parts(tracer->heap, string, start, end);
  // The link of a rendered string is at that string already.
  Link *first_line = link->position.file && !link->site.source ? link : NULL;
  for (const Part *part = parts.items; part < parts.items + parts.count; part++) {
    bool is_shown =
        part->is_skip ? is_choice_in_line(tracer->heap, part) : part->value || part->maker.source;
    if (!is_shown) continue;
    Origin maker = part->maker;
    Link *line = first_line ? first_line : link;
    if (maker.source && is_value_run_as_template(line, maker)) {
      follow_span(tracer, line, maker.source->string, maker.start, maker.end);
    } else if (maker.source && (part->value || !first_line)) {
      line = enter_line(tracer->heap, line, maker);
      if (!first_line) first_line = line;
    }
    if (part->is_skip) {
      add_inputs(tracer, line, part->value);
    } else if (part->value) {
      follow_span(tracer, line, part->value, part->start, part->end);
    }
  }
  tracer->depth--;
}

/* The null of `key:` has no text, and stands for what the rest of its line failed to print. */
static void follow_output(Tracer *tracer, Link *link, Origin origin, const Node *output,
                          size_t shift) {
  size_t start = shift + origin.start;
  size_t end = shift + origin.end;
  if (start == end && start <= output->string.length) {
    end += text_span(text_from(output->string, end), " ");
    start -= start > 0;
  }
  follow_span(tracer, link, output, start, end);
}

/* Text that a string holds */

static void describe_text(Tracer *tracer, Link *link, Origin origin);
static void describe_making(Tracer *tracer, Link *link, Origin origin);

/* Such as a file that a generator has put into a ConfigMap. */
static bool is_whole_of_host(const Source *source) {
  const Source *outer = source->host.source;
  return source_is_file(outer) && text_equal(outer->text, source->text);
}

static void describe_in_host(Tracer *tracer, Link *link, Origin origin) {
  const Source *source = origin.source;
  const Source *outer = source->host.source;
  const Event *making = history_making(source->host);
  bool was_rendered = making && making->kind == EVENT_RENDERED;
  size_t shift = was_rendered ? text_find(making->value->string, source->text, 0) : TEXT_NOT_FOUND;
  if (shift != TEXT_NOT_FOUND) {
    follow_output(tracer, link, origin, making->value, shift);
  } else if (making) {
    describe_making(tracer, link, source->host);
  } else if (!outer->text.bytes) {
    place_at_entry(tracer->heap, link, source->host);
  } else if (is_whole_of_host(source)) {
    place_at_entry(tracer->heap, link, origin_at(source_plain(outer), origin.start, origin.end));
  } else if (!source_is_file(outer)) {
    describe_text(tracer, link,
                  source->host_has_same_lines ? origin_in_block(origin) : source->host);
  } else {
    place_at_entry(tracer->heap, link, origin);
  }
}

/* The string that the host has replaced, or NULL. */
static const Node *earlier_text(Origin host) {
  const Event *latest = history_of(host);
  return latest && latest->kind == EVENT_REPLACED ? latest->value : NULL;
}

/* A recipe writes the whole text anew to change one value, and is not the source of the others. */
static void describe_hosted(Tracer *tracer, Link *link, Origin origin) {
  Origin host = origin.source->host;
  Versions versions = embedded_versions(tracer->heap, origin, earlier_text(host));
  bool is_by_recipe = !host.source->text.bytes;
  if (is_by_recipe && versions.now && tree_equal(tracer->heap, versions.now, versions.before)) {
    describe_node(tracer, link, versions.before);
    return;
  }
  if (versions.before) append(&link->replaced, trace(tracer, versions.before));
  describe_in_host(tracer, link, origin);
}

static void describe_text(Tracer *tracer, Link *link, Origin origin) {
  const Source *source = origin.source;
  if (!source) return;
  if (source->host.source) {
    describe_hosted(tracer, link, origin);
  } else if (source->string) {
    follow_output(tracer, link, origin, source->string, source->string_start);
  } else {
    place_at_entry(tracer->heap, link, origin);
  }
}

/* Histories */

static void describe_making(Tracer *tracer, Link *link, Origin origin) {
  const Event *making = history_making(origin);
  if (!making) {
    describe_text(tracer, link, origin);
  } else if (making->kind == EVENT_RESTATED) {
    describe_node(tracer, link, making->value);
  } else if (making->kind == EVENT_DERIVED) {
    add_inputs(tracer, enter_line(tracer->heap, link, making->site), making->value);
  } else {
    describe_node(tracer, link, making->key);
    link->site = NO_ORIGIN;
    follow_span(tracer, link, making->value, 0, making->value->string.length);
  }
}

/* Each default is weaker than the one before, so these go oldest first. */
static void add_outranked(Tracer *tracer, Link *link, const Event *latest) {
  Buffer losers = buffer_new(tracer->heap);
  for (const Event *event = latest; event; event = event->earlier) {
    if (event->kind == EVENT_OUTRANKED) append(&losers, trace(tracer, event->value));
  }
  for (size_t i = losers.length / sizeof(Link *); i-- > 0;)
    append(&link->replaced, ((Link **)buffer_items(&losers))[i]);
}

static void describe(Tracer *tracer, Link *link, Origin origin) {
  if (!descend(tracer, link)) return;
  for (const Event *event = history_of(origin); event; event = event->earlier) {
    if (event->kind == EVENT_REPLACED) append(&link->replaced, trace(tracer, event->value));
  }
  describe_making(tracer, link, origin);
  add_outranked(tracer, link, history_of(origin));
  tracer->depth--;
}

Link *trace_value(Heap *heap, const Node *value) {
  return trace(&(Tracer){.heap = heap}, value);
}

Link *trace_site(Heap *heap, Origin site, const Node *input) {
  Link *link = enter_line(heap, link_new(heap, NULL), site);
  add_input(&(Tracer){.heap = heap}, link, input, TEXT_NOT_FOUND);
  return link;
}
