#include "core/template/format.h"

#include <math.h>

#include "core/number.h"
#include "core/template/verb.h"
#include "core/utf8.h"

enum { LARGEST_WIDTH = 1000000, NO_NUMBER = INT32_MIN };

static const Verb PLAIN_VERB = {.letter = 'v', .precision = NO_PRECISION};

/* Values */

static void write_value(Buffer *out, const Verb *verb, const Node *value, int depth);

static void write_complaint(Buffer *out, const Verb *verb, const Node *value) {
  buffer_add_string(out, "%!");
  buffer_add_character(out, verb->letter);
  buffer_format(out, "(%s", value_type(value)->name);
  if (!is_absent(value)) {
    Verb plain = *verb;
    plain.letter = 'v';
    buffer_add_byte(out, '=');
    write_value(out, &plain, value, 0);
  }
  buffer_add_byte(out, ')');
}

static void write_opening(Buffer *out, const Verb *verb, const Node *value) {
  const char *name = value_type(value)->name;
  Kind kind = value_kind(value);
  if (name[0] == '*') buffer_add_byte(out, '&');
  if (verb->go_syntax) buffer_add_string(out, name + (name[0] == '*'));
  buffer_add_string(out, verb->go_syntax || kind == KIND_STRUCT ? "{"
                         : kind == KIND_MAP                     ? "map["
                                                                : "[");
}

/* A file can have more bytes than a list can have items. */
static void write_bytes(Buffer *out, const Verb *verb, const Node *bytes, int depth) {
  Node byte = {.type = TYPE_INTEGER, .go_type = GO_UINT8};
  write_opening(out, verb, bytes);
  for (size_t i = 0; i < bytes->string.length; i++) {
    check_text_size(out, 0);
    if (i > 0) buffer_add_string(out, verb->go_syntax ? ", " : " ");
    byte.integer = (unsigned char)bytes->string.bytes[i];
    write_value(out, verb, &byte, depth + 1);
  }
  buffer_add_byte(out, verb->go_syntax ? '}' : ']');
}

static void write_collection(Buffer *out, const Verb *verb, const Node *value, int depth) {
  if (verb->go_syntax && value->go_nil) {
    buffer_format(out, "%s(nil)", value_type(value)->name);
    return;
  }
  check_depth(out->heap, value->origin, depth + 1);
  Kind kind = value_kind(value);
  const Entry *entries =
      kind == KIND_MAP ? map_sorted_entries(out->heap, value) : tree_entry(value, 0);
  write_opening(out, verb, value);
  for (size_t i = 0; i < value->count; i++) {
    check_text_size(out, 0);
    if (i > 0) buffer_add_string(out, verb->go_syntax ? ", " : " ");
    if (kind == KIND_MAP) {
      write_value(out, verb, entries[i].key, depth + 1);
      buffer_add_byte(out, ':');
    } else if (kind == KIND_STRUCT && (verb->names_fields || verb->go_syntax)) {
      buffer_format(out, "%s:", entries[i].key->string.bytes);
    }
    write_value(out, verb, value_in_map(out->heap, value, entries[i].value), depth + 1);
  }
  buffer_add_byte(out, verb->go_syntax || kind == KIND_STRUCT ? '}' : ']');
}

static bool write_nil(Buffer *out, const Verb *verb, int depth) {
  if (depth > 0) {
    buffer_add_string(out, verb->go_syntax ? "interface {}(nil)" : "<nil>");
  } else if (verb->letter == 'v') {
    verb_write_padded(out, verb, TEXT("<nil>"));
  }
  return depth > 0 || verb->letter == 'v';
}

static bool write_described(Buffer *out, const Verb *verb, const Node *value) {
  const GoTypeInfo *type = value_type(value);
  if (!type->describe || (verb->go_syntax && type->kind == KIND_INTEGER)) return false;
  Buffer description = buffer_new(out->heap);
  type->describe(&description, value);
  return verb_write_string(out, verb, buffer_text(&description));
}

/* Returns false if the verb does not apply to the value. */
static bool try_verb(Buffer *out, const Verb *verb, const Node *value, int depth) {
  if (write_described(out, verb, value)) return true;
  Kind kind = value_kind(value);
  if (kind == KIND_NIL) return write_nil(out, verb, depth);
  if (kind == KIND_STRING) return verb_write_string(out, verb, value->string);
  if (kind == KIND_INTEGER)
    return verb_write_integer(out, verb, value->integer, is_unsigned(value));
  if (kind == KIND_FLOAT) return verb_write_float(out, verb, value->real);
  if (kind == KIND_BOOLEAN) {
    bool applies = verb->letter == 'v' || verb->letter == 't';
    if (applies) verb_write_padded(out, verb, value->boolean ? TEXT("true") : TEXT("false"));
    return applies;
  }
  if (kind == KIND_BYTES && verb->letter != 'v' && verb_write_string(out, verb, value->string))
    return true;
  if (kind == KIND_STRUCT && !is_map(value)) return false;
  (kind == KIND_BYTES ? write_bytes : write_collection)(out, verb, value, depth);
  return true;
}

static void write_value(Buffer *out, const Verb *verb, const Node *value, int depth) {
  if (!try_verb(out, verb, value, depth)) write_complaint(out, verb, value);
}

/* Whole floats, which are all the numbers in Helm's values, print as integers up to a point. */
static bool prints_as_integer(double value) {
  return fabs(value) < 1e6 && value == trunc(value) && !signbit(value);
}

void format_value(Buffer *out, const Node *value) {
  Kind kind = value_kind(value);
  if (kind == KIND_STRING) {
    buffer_add(out, value->string);
  } else if (kind == KIND_FLOAT && prints_as_integer(value->real)) {
    number_write_integer(out, (int64_t)value->real);
  } else {
    write_value(out, &PLAIN_VERB, value, 0);
  }
}

void format_print(Buffer *out, Node *const *arguments, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && value_kind(arguments[i]) != KIND_STRING &&
        value_kind(arguments[i - 1]) != KIND_STRING)
      buffer_add_byte(out, ' ');
    format_value(out, arguments[i]);
    check_text_size(out, 0);
  }
}

/* Formats */

typedef struct Printer {
  Buffer *out;
  Text rest; /* of the format */
  Node *const *arguments;
  size_t count, next;
  bool is_reordered;  /* some verb chose its argument, so unused ones are no fault */
  bool has_bad_index; /* in this verb */
} Printer;

static bool take(Printer *printer, char byte) {
  bool found = printer->rest.length && printer->rest.bytes[0] == byte;
  if (found) printer->rest = text_from(printer->rest, 1);
  return found;
}

/* Go gives up on the rest of a format at a number that is too large. */
static int take_number(Printer *printer) {
  int number = NO_NUMBER;
  while (printer->rest.length && is_digit(printer->rest.bytes[0])) {
    if (number > LARGEST_WIDTH) {
      printer->rest.length = 0;
      return NO_NUMBER;
    }
    number = (number == NO_NUMBER ? 0 : number * 10) + (printer->rest.bytes[0] - '0');
    printer->rest = text_from(printer->rest, 1);
  }
  return number;
}

/* Takes [n], which chooses the next argument, and returns whether it was there. */
static bool take_index(Printer *printer) {
  if (!take(printer, '[')) return false;
  printer->is_reordered = true;
  size_t end = text_find(printer->rest, TEXT("]"), 0);
  int64_t index = 0;
  bool is_number = end != TEXT_NOT_FOUND && is_digit(printer->rest.bytes[0]) &&
                   number_parse_integer(text_slice(printer->rest, 0, end), 10, &index);
  if (end != TEXT_NOT_FOUND) printer->rest = text_from(printer->rest, end + 1);
  if (index < 1 || (uint64_t)index > printer->count) {
    printer->has_bad_index = true;
  } else {
    printer->next = (size_t)index - 1;
  }
  return is_number;
}

/* The argument that a `*` stands for. */
static int take_star_argument(Printer *printer) {
  if (printer->next >= printer->count) return NO_NUMBER;
  const Node *value = printer->arguments[printer->next++];
  bool fits = value->type == TYPE_INTEGER && value->integer >= -LARGEST_WIDTH &&
              value->integer <= LARGEST_WIDTH;
  return fits ? (int)value->integer : NO_NUMBER;
}

static void take_flags(Printer *printer, Verb *verb) {
  for (size_t before = 0; before != printer->rest.length;) {
    before = printer->rest.length;
    verb->sharp |= take(printer, '#');
    verb->zero |= take(printer, '0');
    verb->plus |= take(printer, '+');
    verb->minus |= take(printer, '-');
    verb->space |= take(printer, ' ');
  }
}

/* These two return whether an index is still waiting for the argument that it chose. */

static bool take_width(Printer *printer, Verb *verb) {
  bool is_indexed = take_index(printer);
  bool is_star = take(printer, '*');
  int width = is_star ? take_star_argument(printer) : take_number(printer);
  if (width == NO_NUMBER) {
    if (is_star) buffer_add_string(printer->out, "%!(BADWIDTH)");
    return is_indexed && !is_star;
  }
  printer->has_bad_index |= is_indexed && !is_star;
  verb->minus |= width < 0;
  verb->width = width < 0 ? -width : width;
  return is_indexed && !is_star;
}

static bool take_precision(Printer *printer, Verb *verb) {
  bool is_indexed = take_index(printer);
  bool is_star = take(printer, '*');
  int precision = is_star ? take_star_argument(printer) : take_number(printer);
  if (is_star && precision < 0) buffer_add_string(printer->out, "%!(BADPREC)");
  verb->precision = precision >= 0 ? precision : is_star ? NO_PRECISION : 0;
  return is_indexed && !is_star;
}

static void take_modifiers(Printer *printer, Verb *verb) {
  if (printer->rest.length && is_letter(printer->rest.bytes[0])) return;
  take_flags(printer, verb);
  bool is_indexed = take_width(printer, verb);
  if (printer->rest.length > 1 && take(printer, '.')) {
    printer->has_bad_index |= is_indexed;
    is_indexed = take_precision(printer, verb);
  }
  if (!is_indexed) take_index(printer);
}

static void write_argument(Buffer *out, Verb verb, const Node *value) {
  if (verb.letter == 'v') {
    verb.go_syntax = verb.sharp;
    verb.names_fields = verb.plus;
    verb.sharp = verb.plus = false;
  }
  if (verb.letter == 'T') {
    verb.letter = 's';
    verb_write_string(out, &verb, text_of(value_type(value)->name));
  } else if (verb.letter == 'w' || verb.letter == 'p') {
    write_complaint(out, &verb, value);
  } else {
    write_value(out, &verb, value, 0);
  }
}

static void print_verb(Printer *printer) {
  Buffer *out = printer->out;
  Verb verb = PLAIN_VERB;
  printer->has_bad_index = false;
  take_modifiers(printer, &verb);
  if (!printer->rest.length) {
    buffer_add_string(out, "%!(NOVERB)");
    return;
  }
  size_t length = 0;
  verb.letter = utf8_next(printer->rest, &length);
  printer->rest = text_from(printer->rest, length);
  if (verb.letter == '%') {
    buffer_add_byte(out, '%');
  } else if (printer->has_bad_index || printer->next >= printer->count) {
    buffer_add_string(out, "%!");
    buffer_add_character(out, verb.letter);
    buffer_add_string(out, printer->has_bad_index ? "(BADINDEX)" : "(MISSING)");
  } else {
    write_argument(out, verb, printer->arguments[printer->next++]);
  }
}

static void print_unused(const Printer *printer) {
  for (size_t i = printer->next; i < printer->count; i++) {
    const Node *value = printer->arguments[i];
    buffer_add_string(printer->out, i == printer->next ? "%!(EXTRA " : ", ");
    if (!is_absent(value)) buffer_format(printer->out, "%s=", value_type(value)->name);
    format_value(printer->out, value);
  }
  buffer_add_byte(printer->out, ')');
}

void format_printf(Buffer *out, Text format, Node *const *arguments, size_t count) {
  Printer printer = {.out = out, .rest = format, .arguments = arguments, .count = count};
  for (size_t at; (at = text_find(printer.rest, TEXT("%"), 0)) != TEXT_NOT_FOUND;) {
    buffer_add(out, text_slice(printer.rest, 0, at));
    printer.rest = text_from(printer.rest, at + 1);
    print_verb(&printer);
    check_text_size(out, 0);
  }
  buffer_add(out, printer.rest);
  if (!printer.is_reordered && printer.next < count) print_unused(&printer);
}
