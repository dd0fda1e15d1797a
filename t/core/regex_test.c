#include "core/regex.h"
#include "t/core/tap.h"

static const Regex *compiled(Heap *heap, const char *pattern) {
  const char *problem;
  return regex_compile(heap, regex_cache_new(heap), text_of(pattern), &problem);
}

static void test_matches(Heap *heap) {
  static const struct {
    const char *name, *pattern, *subject, *replacement, *want;
  } cases[] = {
      {"$ is the very end", "a$", "a\n", "<$0>", ""},
      {"(?m) anchors at lines", "(?m)^", "a\nb\n", "<>", "<><><>"},
      {"\\s has no vertical tab", "\\s", "\v\t", "<$0>", "<\t>"},
      {"a dash after a class is literal", "[\\w-.]+", "a-b.c/d", "<$0>", "<a-b.c><d>"},
      {"a bracket may open a class", "[]a]+", "a]b", "<$0>", "<a]>"},
      {"\\w is ASCII", "\\w+", "aéb", "<$0>", "<a><b>"},
      {"Unicode classes", "\\p{Greek}|\\pN", "aβ3", "<$0>", "<β><3>"},
      {"a quoted section", "\\Qa.\\E+", "ab a..", "<$0>", "<a..>"},
      {"other braces are literal", "a{,2}", "aa{,2}", "<$0>", "<a{,2}>"},
      {"an empty match may not touch a match", "a*", "baaé", "<$0>", "<><aa><>"},
      {"an invalid byte is a character", "a.b",
       "a\xff"
       "b",
       "<$0>",
       "<a\xff"
       "b>"},
      {"groups", "(?P<key>\\w)=(\\d)?", "a=1 b=", "${key}x$2$3$keyx$$;", "ax1$;bx$;"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Buffer out = buffer_new(heap);
    RegexSearch search =
        regex_search(heap, compiled(heap, cases[i].pattern), text_of(cases[i].subject), NO_ORIGIN);
    while (regex_next(&search))
      regex_expand(&out, &search, text_of(cases[i].replacement));
    is_text(buffer_text(&out), cases[i].want, cases[i].name);
  }
}

static void test_refusals(Heap *heap) {
  static const char *const patterns[] = {"(?=a)",
                                         "(?<!a)b",
                                         "(a)\\1",
                                         "a++",
                                         "*a",
                                         "a{1001}",
                                         "[a",
                                         "(a",
                                         "a)",
                                         "\\h",
                                         "[z-a]",
                                         "(?x)a",
                                         "\\",
                                         "(*UTF)",
                                         "(?P<>a)",
                                         "\\p{No such}",
                                         "[[:a](?=b)[c:]]",
                                         "[[:<:]]"};
  for (size_t i = 0; i < COUNT_OF(patterns); i++)
    ok(!compiled(heap, patterns[i]), "refuses %s", patterns[i]);
}

static void match_runaway(Heap *heap, void *context) {
  (void)context;
  regex_matches(heap, compiled(heap, "^(a+)+$"), TEXT("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"),
                NO_ORIGIN);
}

static Text long_word(Heap *heap, size_t length, char last) {
  char *bytes = memset(heap_bytes(heap, length), 'a', length);
  bytes[length - 1] = last;
  return (Text){bytes, length};
}

static void match_rereading(Heap *heap, void *context) {
  (void)context;
  regex_matches(heap, compiled(heap, "[a-z]*[0-9]"), long_word(heap, 100000, '!'), NO_ORIGIN);
}

static void test_long_subjects(Heap *heap) {
  const Regex *regex = compiled(heap, "[a-z]*[0-9]");
  RegexSearch search = regex_search(heap, regex, long_word(heap, 100000, '7'), NO_ORIGIN);
  ok(regex_next(&search) && search.start == 0 && search.end == 100000, "a long subject matches");
  fails_with(heap, match_rereading, NULL, "rereads this text past the limit");
}

static void test_cache(Heap *heap) {
  const char *problem;
  RegexCache *cache = regex_cache_new(heap);
  const Regex *first = regex_compile(heap, cache, TEXT("^b+$"), &problem);
  heap_mark(heap, cache);
  heap_sweep(heap);
  ok(regex_compile(heap, cache, TEXT("^b+$"), &problem) == first &&
         regex_matches(heap, first, TEXT("bb"), NO_ORIGIN),
     "the cache keeps a pattern through a collection");
}

void run_tests(Heap *heap) {
  test_matches(heap);
  test_refusals(heap);
  fails_with(heap, match_runaway, NULL, "backtracks past the limit");
  test_long_subjects(heap);
  test_cache(heap);
}
