/* Regular expressions. The pattern comes first, and then the subject. */
#include "core/template/library/library.h"

enum { EXPANDS, IS_LITERAL };

static const Regex *compile(Call *call, const char **problem) {
  return regex_compile(call->heap, call->run->engine->regexes, text_at(call, 0), problem);
}

static RegexSearch start_search(Call *call) {
  const char *problem;
  const Regex *regex = compile(call, &problem);
  if (!regex)
    fail(call->heap, call->arguments[0], "error parsing regexp `%s`: %s", text_at(call, 0).bytes,
         problem);
  return regex_search(call->heap, regex, text_at(call, 1), call->origin);
}

static Node *matched_text(const Call *call, const RegexSearch *search) {
  return result_text(call, text_slice(search->subject, search->start, search->end));
}

/* In Sprig, a bad pattern matches nothing. */
static Node *function_match(Call *call) {
  const char *problem;
  bool hides_faults = call->variant != MUST && call->run->dialect != DIALECT_DEFAULT;
  if (hides_faults && !compile(call, &problem)) return result_boolean(call, false);
  RegexSearch search = start_search(call);
  return result_boolean(call, regex_next(&search));
}

static Node *function_find(Call *call) {
  RegexSearch search = start_search(call);
  return regex_next(&search) ? matched_text(call, &search) : result_text(call, TEXT(""));
}

static Node *function_find_all(Call *call) {
  RegexSearch search = start_search(call);
  Node *matches = result_list(call, GO_STRINGS, 0);
  while (matches->count != integer_at(call, 2) && regex_next(&search)) {
    list_append(call->heap, matches, matched_text(call, &search));
    check_item_count(call->heap, matches->count);
  }
  matches->go_nil = !matches->count && call->run->dialect != DIALECT_DEFAULT;
  return matches;
}

static Node *function_replace(Call *call) {
  RegexSearch search = start_search(call);
  size_t copied = 0;
  for (; regex_next(&search); copied = search.end) {
    buffer_add(call->out, text_slice(search.subject, copied, search.start));
    if (call->variant == IS_LITERAL) {
      buffer_add(call->out, text_at(call, 2));
    } else {
      regex_expand(call->out, &search, text_at(call, 2));
    }
    check_text_size(call->out, 0);
  }
  buffer_add(call->out, text_from(search.subject, copied));
  return result_written(call);
}

/* An empty match at either end of the subject splits nothing off. */
static Node *function_split(Call *call) {
  RegexSearch search = start_search(call);
  Text subject = search.subject;
  int64_t most = integer_at(call, 2);
  Node *parts = result_list(call, GO_STRINGS, 0);
  parts->go_nil = most == 0;
  if (most == 0) return parts;
  size_t start = 0;
  size_t end = 0;
  while (parts->count + 1 != most && regex_next(&search)) {
    end = search.start;
    if (search.end > 0)
      list_append(call->heap, parts, result_text(call, text_slice(subject, start, end)));
    check_item_count(call->heap, parts->count);
    start = search.end;
  }
  if (end < subject.length || (!subject.length && text_at(call, 0).length))
    list_append(call->heap, parts, result_text(call, text_from(subject, start)));
  return parts;
}

static Node *function_quote_meta(Call *call) {
  regex_quote(call->out, text_at(call, 0));
  return result_written(call);
}

const Function REGEX_FUNCTIONS[] = {
    {"regexMatch", "ss", function_match, 0},
    {"mustRegexMatch", "ss", function_match, MUST},
    {"regexFind", "ss", function_find, 0},
    {"mustRegexFind", "ss", function_find, 0},
    {"regexFindAll", "ssi", function_find_all, 0},
    {"mustRegexFindAll", "ssi", function_find_all, 0},
    {"regexReplaceAll", "sss", function_replace, EXPANDS},
    {"mustRegexReplaceAll", "sss", function_replace, EXPANDS},
    {"regexReplaceAllLiteral", "sss", function_replace, IS_LITERAL},
    {"mustRegexReplaceAllLiteral", "sss", function_replace, IS_LITERAL},
    {"regexSplit", "ssi", function_split, 0},
    {"mustRegexSplit", "ssi", function_split, 0},
    {"regexQuoteMeta", "s", function_quote_meta, 0},
    {0},
};
