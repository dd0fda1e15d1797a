/* URLs, as Go's net/url takes them apart and puts them together. */
#include "core/number.h"
#include "core/template/library/library.h"

/* What each part may hold unescaped, beside letters, digits and "-_.~". */
#define IN_USER "$&+,;="
#define IN_PATH "$&+,/:;=@"
#define IN_FRAGMENT "$&+,/:;=?@!()*"
#define IN_HOST "!$&'()*+,;=:[]<>\""

typedef struct Url {
  Text scheme, opaque, userinfo, host, path, query, fragment;
} Url;

static bool is_allowed(char byte, const char *allowed) {
  return is_letter(byte) || is_digit(byte) || is_one_of(byte, "-_.~") || is_one_of(byte, allowed);
}

static void write_escaped(Buffer *out, Text text, const char *allowed) {
  for (size_t i = 0; i < text.length; i++) {
    if (is_allowed(text.bytes[i], allowed)) {
      buffer_add_byte(out, text.bytes[i]);
    } else {
      buffer_format(out, "%%%02X", (unsigned char)text.bytes[i]);
    }
  }
}

void write_query_escaped(Buffer *out, Text text) {
  size_t start = out->length;
  write_escaped(out, text, " ");
  for (size_t i = start; i < out->length; i++) {
    if (out->bytes[i] == ' ') out->bytes[i] = '+';
  }
}

static _Noreturn void refuse(Call *call, const char *problem) {
  call_fail(call, "unable to parse url: %s", problem);
}

static Text unescaped(Call *call, Text text) {
  Buffer out = buffer_new(call->heap);
  for (size_t i = 0; i < text.length; i++) {
    int64_t byte = (unsigned char)text.bytes[i];
    if (byte == '%') {
      if (i + 2 >= text.length || is_one_of(text.bytes[i + 1], "+-") ||
          !number_parse_integer(text_slice(text, i + 1, i + 3), 16, &byte))
        refuse(call, "invalid URL escape");
      i += 2;
    }
    buffer_add_byte(&out, (char)byte);
  }
  return buffer_text(&out);
}

/* Shortens `text` to what comes before the first `mark`, and returns what came after it. */
static Text cut_at(Text *text, const char *mark) {
  size_t at = text_find(*text, text_of(mark), 0);
  if (at == TEXT_NOT_FOUND) return TEXT("");
  Text after = text_from(*text, at + 1);
  text->length = at;
  return after;
}

static size_t find_last(Text text, char byte) {
  for (size_t at = text.length; at-- > 0;) {
    if (text.bytes[at] == byte) return at;
  }
  return TEXT_NOT_FOUND;
}

static bool first_segment_has_colon(Text path) {
  cut_at(&path, "/");
  return text_contains(path, TEXT(":"));
}

/* Parsing */

static Text take_scheme(Call *call, Text *rest) {
  Buffer scheme = buffer_new(call->heap);
  for (size_t i = 0; i < rest->length; i++) {
    char byte = rest->bytes[i];
    if (byte == ':') {
      if (i == 0) refuse(call, "missing protocol scheme");
      *rest = text_from(*rest, i + 1);
      return buffer_text(&scheme);
    }
    if (!is_letter(byte) && (i == 0 || (!is_digit(byte) && !is_one_of(byte, "+-.")))) break;
    buffer_add_byte(&scheme, (char)(byte | (is_letter(byte) ? 0x20 : 0)));
  }
  return TEXT("");
}

static Text normal_userinfo(Call *call, Text userinfo) {
  for (size_t i = 0; i < userinfo.length; i++) {
    if (!is_allowed(userinfo.bytes[i], ":!$&'()*+,;=%@")) refuse(call, "invalid userinfo");
  }
  Text user = userinfo;
  Text password = cut_at(&user, ":");
  Buffer out = buffer_new(call->heap);
  write_escaped(&out, unescaped(call, user), IN_USER);
  if (user.length < userinfo.length) buffer_add_byte(&out, ':');
  write_escaped(&out, unescaped(call, password), IN_USER);
  return buffer_text(&out);
}

/* Schemes other than HTTP's may list several hosts and ports. */
static Text hostname_of(Call *call, const Url *url) {
  Text host = url->host;
  bool is_bracketed = text_starts_with(host, TEXT("["));
  size_t end = find_last(host, is_bracketed ? ']' : ':');
  if (!is_bracketed && (text_is(url->scheme, "http") || text_is(url->scheme, "https")))
    end = text_find(host, TEXT(":"), 0);
  if (end == TEXT_NOT_FOUND && is_bracketed) refuse(call, "missing ']' in host");
  if (end == TEXT_NOT_FOUND) return host;
  Text port = text_from(host, end + is_bracketed);
  if (port.length && (!text_starts_with(port, TEXT(":")) ||
                      text_span(text_from(port, 1), DIGITS) < port.length - 1))
    refuse(call, "invalid port after host");
  return text_slice(host, is_bracketed, end);
}

static void parse_authority(Call *call, Text authority, Url *url) {
  size_t at = find_last(authority, '@');
  if (at != TEXT_NOT_FOUND) {
    url->userinfo = normal_userinfo(call, text_slice(authority, 0, at));
    authority = text_from(authority, at + 1);
  }
  for (size_t i = 0; i < authority.length; i++) {
    if ((unsigned char)authority.bytes[i] < 0x80 && !is_allowed(authority.bytes[i], IN_HOST "%"))
      refuse(call, "invalid character in host name");
  }
  url->host = unescaped(call, authority);
}

static Url parse_url(Call *call, Text rest) {
  Url url = {.host = TEXT(""), .fragment = unescaped(call, cut_at(&rest, "#"))};
  for (size_t i = 0; i < rest.length; i++) {
    if ((unsigned char)rest.bytes[i] < ' ' || rest.bytes[i] == 0x7F)
      refuse(call, "invalid control character in URL");
  }
  url.scheme = take_scheme(call, &rest);
  url.query = cut_at(&rest, "?");
  if (url.scheme.length && !text_starts_with(rest, TEXT("/"))) {
    url.opaque = rest;
    return url;
  }
  if (first_segment_has_colon(rest)) refuse(call, "first path segment in URL cannot contain colon");
  if (text_starts_with(rest, TEXT("//")) &&
      (url.scheme.length || !text_starts_with(rest, TEXT("///")))) {
    Text authority = text_from(rest, 2);
    cut_at(&authority, "/");
    parse_authority(call, authority, &url);
    rest = text_from(rest, 2 + authority.length);
  }
  url.path = unescaped(call, rest);
  return url;
}

static Node *function_url_parse(Call *call) {
  Url url = parse_url(call, text_at(call, 0));
  const struct {
    const char *key;
    Text text;
  } parts[] = {{"scheme", url.scheme}, {"userinfo", url.userinfo},
               {"host", url.host},     {"hostname", hostname_of(call, &url)},
               {"path", url.path},     {"query", url.query},
               {"opaque", url.opaque}, {"fragment", url.fragment}};
  Node *map = result_map(call, GO_PLAIN, COUNT_OF(parts));
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    map_set(call->heap, map, text_of(parts[i].key), result_text(call, parts[i].text));
  return map;
}

/* Joining */

static Text part_named(Call *call, const char *key) {
  const Node *part = map_field(call->arguments[0], key);
  if (part && value_kind(part) != KIND_STRING)
    fail(call->heap, part, "the %s must be a string, not %s", key, value_type(part)->name);
  return part ? part->string : TEXT("");
}

static void write_location(Buffer *out, const Url *url) {
  bool has_authority = url->host.length || url->userinfo.length;
  if (has_authority || (url->scheme.length && url->path.length)) buffer_add_string(out, "//");
  if (url->userinfo.length) buffer_format(out, "%.*s@", TEXT_ARGS(url->userinfo));
  write_escaped(out, url->host, IN_HOST);
  if (url->host.length && url->path.length && url->path.bytes[0] != '/') buffer_add_byte(out, '/');
  if (!has_authority && !url->scheme.length && first_segment_has_colon(url->path))
    buffer_add_string(out, "./");
  write_escaped(out, url->path, text_is(url->path, "*") ? "*" : IN_PATH);
}

static Node *function_url_join(Call *call) {
  Url url = {.scheme = part_named(call, "scheme"),
             .opaque = part_named(call, "opaque"),
             .userinfo = normal_userinfo(call, part_named(call, "userinfo")),
             .host = part_named(call, "host"),
             .path = part_named(call, "path"),
             .query = part_named(call, "query"),
             .fragment = part_named(call, "fragment")};
  Buffer *out = call->out;
  if (url.scheme.length) buffer_format(out, "%.*s:", TEXT_ARGS(url.scheme));
  buffer_add(out, url.opaque);
  if (!url.opaque.length) write_location(out, &url);
  if (url.query.length) buffer_format(out, "?%.*s", TEXT_ARGS(url.query));
  if (url.fragment.length) buffer_add_byte(out, '#');
  write_escaped(out, url.fragment, IN_FRAGMENT);
  return result_written(call);
}

const Function URL_FUNCTIONS[] = {
    {"urlParse", "s", function_url_parse, 0},
    {"urlJoin", "m", function_url_join, 0},
    {0},
};
