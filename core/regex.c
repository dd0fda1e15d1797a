#include "core/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/limits.h"
#include "core/number.h"
#include "core/regex_syntax.h"
#include "core/utf8.h"

enum { CACHE_SIZE = 256, BACKTRACKING_KIBIBYTES = 256 << 10, STAND_IN = 0x1A };

/* Metering slows a search, and a short subject is soon done with even in quadratic time. Entering
 * an item of the pattern takes about as long as passing over ITEM_COST bytes. */
enum { LONGEST_UNMETERED = 8 << 10, ITEM_COST = 8 };

struct Regex {
  RegexCache *cache;
  Text pattern;
  const Node *names;
  uint32_t group_count;
  pcre2_code *code;
  pcre2_code *metered_code; /* made for the first long subject; it calls `meter` at each item */
};

/* A pattern has one place, which it takes from whatever was there. The patterns share the match
 * data, because it also holds PCRE2's backtracking stack. */
struct RegexCache {
  const Regex *regexes[CACHE_SIZE];
  pcre2_match_context *limits;
  pcre2_match_data *match;
};

static void trace_regex(Heap *heap, const void *object) {
  const Regex *regex = object;
  heap_mark(heap, regex->cache);
  heap_mark(heap, regex->pattern.bytes);
  heap_mark(heap, regex->names);
}

static void finalize_regex(void *object) {
  Regex *regex = object;
  pcre2_code_free(regex->code);
  pcre2_code_free(regex->metered_code);
}

static void trace_cache(Heap *heap, const void *object) {
  const RegexCache *cache = object;
  for (size_t i = 0; i < CACHE_SIZE; i++)
    heap_mark(heap, cache->regexes[i]);
}

static void finalize_cache(void *object) {
  RegexCache *cache = object;
  pcre2_match_context_free(cache->limits);
  pcre2_match_data_free(cache->match);
}

static const ObjectType REGEX_TYPE = {.trace = trace_regex, .finalize = finalize_regex};
static const ObjectType CACHE_TYPE = {.trace = trace_cache, .finalize = finalize_cache};

RegexCache *regex_cache_new(Heap *heap) {
  RegexCache *cache = heap_new(heap, &CACHE_TYPE, sizeof *cache);
  cache->limits = pcre2_match_context_create(NULL);
  if (!cache->limits) fail_out_of_memory(heap);
  pcre2_set_match_limit(cache->limits, LIMIT_REGEX_STEPS);
  pcre2_set_heap_limit(cache->limits, BACKTRACKING_KIBIBYTES);
  return cache;
}

static _Noreturn void fail_with_code(Heap *heap, Origin origin, int code) {
  if (code == PCRE2_ERROR_HEAP_FAILED || code == PCRE2_ERROR_NOMEMORY) fail_out_of_memory(heap);
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(code, message, sizeof message);
  fail_at(heap, origin, "%s", (const char *)message);
}

static pcre2_code *compile_translation(Text pattern, uint32_t options, int *error) {
  size_t offset;
  options |= PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_CIRCUMFLEX;
  return pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length, options, error, &offset, NULL);
}

static void compile(Heap *heap, void *context) {
  Regex *regex = context;
  Translation translation = regex_translate(heap, regex->pattern);
  regex->names = translation.names;
  regex->group_count = translation.group_count;
  int error;
  regex->code = compile_translation(translation.pattern, 0, &error);
  if (!regex->code) fail_with_code(heap, NO_ORIGIN, error);
}

const Regex *regex_compile(Heap *heap, RegexCache *cache, Text pattern, const char **problem) {
  const Regex **place = &cache->regexes[text_hash(pattern) % CACHE_SIZE];
  if (*place && text_equal((*place)->pattern, pattern)) return *place;

  Regex *regex = heap_new(heap, &REGEX_TYPE, sizeof *regex);
  regex->cache = cache;
  regex->pattern = text_copy(heap, pattern);
  if (attempt(heap, compile, regex)) return *place = regex;
  *problem = heap->failure.message;
  return NULL;
}

static Text with_stand_ins(Heap *heap, Text subject) {
  size_t at = utf8_valid_length(subject);
  if (at == subject.length) return subject.length ? subject : TEXT("");
  char *bytes = memcpy(heap_bytes(heap, subject.length), subject.bytes, subject.length);
  for (; at < subject.length; at += 1 + utf8_valid_length(text_from(subject, at + 1)))
    bytes[at] = STAND_IN;
  return (Text){bytes, subject.length};
}

RegexSearch regex_search(Heap *heap, const Regex *regex, Text subject, Origin origin) {
  return (RegexSearch){.end = TEXT_NOT_FOUND,
                       .heap = heap,
                       .regex = regex,
                       .origin = origin,
                       .subject = subject,
                       .valid = with_stand_ins(heap, subject)};
}

static pcre2_match_data *match_data(Heap *heap, const Regex *regex) {
  RegexCache *cache = regex->cache;
  if (cache->match && pcre2_get_ovector_count(cache->match) > regex->group_count)
    return cache->match;
  pcre2_match_data_free(cache->match);
  cache->match = pcre2_match_data_create(regex->group_count + 1, NULL);
  if (!cache->match) fail_out_of_memory(heap);
  return cache->match;
}

/* PCRE2's own limit starts afresh at each position, and leaves out the bytes that a repetition
 * passes over. So `[a-z]*[0-9]` would read a long word once for each of its letters. */
static int meter(pcre2_callout_block *item, void *context) {
  RegexSearch *search = context;
  size_t position = item->current_position;
  search->cost += ITEM_COST + (position > search->position ? position - search->position : 0);
  search->position = position;
  uint64_t most = LIMIT_REGEX_READS + (uint64_t)LIMIT_REGEX_READS_PER_BYTE * search->valid.length;
  return search->cost > most ? PCRE2_ERROR_CALLOUT : 0;
}

/* A pattern that is too large for PCRE2 with the calls added goes without them. */
static const pcre2_code *code_for(const RegexSearch *search) {
  Regex *regex = (Regex *)search->regex; // The second code is a cache.
  if (search->valid.length <= LONGEST_UNMETERED) return regex->code;
  if (!regex->metered_code) {
    Text pattern = regex_translate(search->heap, regex->pattern).pattern;
    regex->metered_code = compile_translation(pattern, PCRE2_AUTO_CALLOUT, &(int){0});
  }
  if (!regex->metered_code) regex->metered_code = pcre2_code_copy(regex->code);
  if (!regex->metered_code) fail_out_of_memory(search->heap);
  return regex->metered_code;
}

/* The offsets of the first match from `search->next` on, or NULL. */
static const size_t *find_match(RegexSearch *search) {
  const Regex *regex = search->regex;
  pcre2_match_data *match = match_data(search->heap, regex);
  pcre2_set_callout(regex->cache->limits, meter, search);
  int status = pcre2_match(code_for(search), (PCRE2_SPTR)search->valid.bytes, search->valid.length,
                           search->next, PCRE2_NO_UTF_CHECK, match, regex->cache->limits);
  if (status == PCRE2_ERROR_NOMATCH) return NULL;
  if (status == PCRE2_ERROR_CALLOUT)
    fail_at(search->heap, search->origin,
            "the regular expression `%s` rereads this text past the limit; start it with ^, \\b or "
            "fixed text",
            regex->pattern.bytes);
  if (status == PCRE2_ERROR_MATCHLIMIT || status == PCRE2_ERROR_HEAPLIMIT ||
      status == PCRE2_ERROR_DEPTHLIMIT)
    fail_at(search->heap, search->origin,
            "the regular expression `%s` backtracks past the limit; avoid a repetition inside "
            "another",
            regex->pattern.bytes);
  if (status < 0) fail_with_code(search->heap, search->origin, status);
  return pcre2_get_ovector_pointer(match);
}

bool regex_next(RegexSearch *search) {
  while (search->next <= search->valid.length) {
    const size_t *offsets = find_match(search);
    if (!offsets) return false;
    search->next = offsets[1];
    if (offsets[0] == offsets[1]) {
      do {
        search->next++;
      } while (search->next < search->valid.length &&
               utf8_is_continuation(search->valid.bytes[search->next]));
      // Go passes over an empty match that touches the match before it.
      if (offsets[0] == search->end) continue;
    }
    search->start = offsets[0];
    search->end = offsets[1];
    return true;
  }
  return false;
}

bool regex_matches(Heap *heap, const Regex *regex, Text subject, Origin origin) {
  RegexSearch search = regex_search(heap, regex, subject, origin);
  return regex_next(&search);
}

static Text group_text(const RegexSearch *search, Text name) {
  const Regex *regex = search->regex;
  const Node *named = map_get(regex->names, name);
  int64_t number = named ? named->integer : -1;
  if (name.length == 1 || name.bytes[0] != '0') number_parse_integer(name, 10, &number);
  if (number < 0 || number > regex->group_count) return TEXT("");
  const size_t *offsets = pcre2_get_ovector_pointer(regex->cache->match) + 2 * number;
  return offsets[0] == PCRE2_UNSET ? TEXT("") : text_slice(search->subject, offsets[0], offsets[1]);
}

/* Takes `name` or `{name}` from the start of `rest`. The result is empty if neither is there. */
static Text take_reference(Text *rest) {
  size_t start = text_starts_with(*rest, TEXT("{"));
  size_t end = start;
  while (end < rest->length &&
         (is_letter(rest->bytes[end]) || is_digit(rest->bytes[end]) || rest->bytes[end] == '_'))
    end++;
  if (end == start || (start && !text_starts_with(text_from(*rest, end), TEXT("}"))))
    return TEXT("");
  Text name = text_slice(*rest, start, end);
  *rest = text_from(*rest, end + start);
  return name;
}

void regex_expand(Buffer *out, const RegexSearch *search, Text replacement) {
  size_t dollar;
  while ((dollar = text_find(replacement, TEXT("$"), 0)) != TEXT_NOT_FOUND) {
    buffer_add(out, text_slice(replacement, 0, dollar));
    replacement = text_from(replacement, dollar + 1);
    Text name = take_reference(&replacement);
    buffer_add(out, name.length ? group_text(search, name) : TEXT("$"));
    if (!name.length) text_take(&replacement, "$");
  }
  buffer_add(out, replacement);
}

void regex_quote(Buffer *out, Text text) {
  for (size_t i = 0; i < text.length; i++) {
    if (is_one_of(text.bytes[i], "\\.+*?()|[]{}^$")) buffer_add_byte(out, '\\');
    buffer_add_byte(out, text.bytes[i]);
  }
}
