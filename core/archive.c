/* Reads ustar, with the long names of pax and of GNU tar. Sizes are checked before unpacking. */
#include "core/archive.h"

#define ZLIB_CONST
#include <zlib.h>

#include "core/buffer.h"
#include "core/number.h"

enum { BLOCK = 512, GZIP_ONLY = 16 + MAX_WBITS };

typedef struct Header {
  char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8];
  char type;
  char link[100], magic[6], version[2], user_name[32], group_name[32], device[16];
  char prefix[155], padding[12];
} Header;

_Static_assert(sizeof(Header) == BLOCK, "a header is one block");

typedef struct Reader {
  Heap *heap;
  Origin origin;
  ArchiveLimits *limits;
  z_stream stream;
  Text next_name; /* from an extended header; `bytes` is NULL if there was none */
} Reader;

static _Noreturn void fail_as_damaged(const Reader *reader, const char *cause) {
  fail_at(reader->heap, reader->origin, "this is no whole .tgz archive (%s); get it again", cause);
}

/* Gzip */

static void close_stream(void *stream) {
  inflateEnd(stream);
}

static void check_total(const Reader *reader, size_t size) {
  if (size > reader->limits->total)
    fail_at(reader->heap, reader->origin, "this archive unpacks to more than the size limit");
}

/* Returns how many bytes there were, which is less than `size` only at the end. */
static size_t unpack(Reader *reader, void *bytes, size_t size) {
  z_stream *stream = &reader->stream;
  stream->next_out = bytes;
  stream->avail_out = (uInt)size;
  while (stream->avail_out) {
    int status = inflate(stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) fail_out_of_memory(reader->heap);
    if (status == Z_STREAM_END) {
      // Another gzip member may follow. Tapes are padded with zeros instead.
      if (!stream->avail_in || !*stream->next_in) break;
      inflateReset(stream);
    } else if (status != Z_OK) {
      fail_as_damaged(reader, stream->msg ? stream->msg : "it is cut short");
    }
  }
  size -= stream->avail_out;
  check_total(reader, size);
  reader->limits->total -= size;
  return size;
}

static void unpack_exactly(Reader *reader, void *bytes, size_t size) {
  if (unpack(reader, bytes, size) < size) fail_as_damaged(reader, "it is cut short");
}

/* Tar */

static Text field_text(const char *field, size_t size) {
  const char *end = memchr(field, '\0', size);
  return (Text){field, end ? (size_t)(end - field) : size};
}

static size_t octal_field(const Reader *reader, const char *field, size_t size) {
  Text digits = field_text(field, size);
  digits = text_from(digits, text_span(digits, " "));
  size_t count = text_span(digits, "01234567");
  if (count + text_span(text_from(digits, count), " ") != digits.length)
    fail_as_damaged(reader, "a tar header is invalid");
  size_t value = 0;
  for (size_t i = 0; i < count; i++)
    value = value * 8 + (size_t)(digits.bytes[i] - '0');
  return value;
}

/* Returns false at the end, which is an empty block or none. */
static bool read_header(Reader *reader, Header *header) {
  static const Header empty;
  size_t size = unpack(reader, header, BLOCK);
  if (size && size < BLOCK) fail_as_damaged(reader, "it is cut short");
  if (!size || memcmp(header, &empty, BLOCK) == 0) return false;

  size_t stated = octal_field(reader, header->checksum, sizeof header->checksum);
  memset(header->checksum, ' ', sizeof header->checksum);
  size_t sum = 0;
  for (size_t i = 0; i < BLOCK; i++)
    sum += ((const unsigned char *)header)[i];
  if (sum != stated) fail_as_damaged(reader, "a tar header is invalid");
  return true;
}

static Text name_of(const Reader *reader, const Header *header) {
  if (reader->next_name.bytes) return reader->next_name;
  Text name = field_text(header->name, sizeof header->name);
  Text prefix = field_text(header->prefix, sizeof header->prefix);
  // GNU tar has another magic, and keeps times where the prefix would be.
  if (!prefix.length || memcmp(header->magic, "ustar", sizeof header->magic) != 0) return name;
  return text_format(reader->heap, "%.*s/%.*s", TEXT_ARGS(prefix), TEXT_ARGS(name));
}

static Text read_content(Reader *reader, const Header *header, Text name) {
  // Links, devices, folders and pipes have no content, whatever their size says.
  if (is_one_of(header->type, "123456")) return TEXT("");
  size_t size = octal_field(reader, header->size, sizeof header->size);
  if (size > reader->limits->file)
    fail_at(reader->heap, reader->origin, "%.*s is larger than the limit of %zu MiB for one file",
            TEXT_ARGS(name), reader->limits->file >> 20);
  check_total(reader, size);
  size_t padded = (size + BLOCK - 1) / BLOCK * BLOCK;
  char *bytes = heap_bytes(reader->heap, padded);
  unpack_exactly(reader, bytes, padded);
  return (Text){bytes, size};
}

/* Each record is "LENGTH key=value\n", where the length counts all of it. */
static void read_pax_records(Reader *reader, Text records) {
  while (records.length) {
    size_t digits = text_span(records, DIGITS);
    int64_t length;
    if (!number_parse_integer(text_slice(records, 0, digits), 10, &length) ||
        (size_t)length < digits + 2 || (size_t)length > records.length)
      fail_as_damaged(reader, "a pax header is invalid");
    Text record = text_slice(records, digits + 1, (size_t)length - 1);
    if (text_take(&record, "path=")) reader->next_name = record;
    records = text_from(records, (size_t)length);
  }
}

static void read_entry(Reader *reader, const Header *header, Node *files) {
  Heap *heap = reader->heap;
  Text name = name_of(reader, header);
  Text content = read_content(reader, header, name);
  if (header->type == 'x') {
    read_pax_records(reader, content);
  } else if (header->type == 'L') {
    reader->next_name = field_text(content.bytes, content.length);
  } else if (!is_one_of(header->type, "gK")) {
    if (header->type != '5' && !text_ends_with(name, TEXT("/")))
      map_set(heap, files, name, string_new(heap, reader->origin, content));
    reader->next_name = (Text){0};
  }
}

Node *archive_read(Heap *heap, Origin origin, Text gzip, ArchiveLimits *limits) {
  Reader reader = {.heap = heap, .origin = origin, .limits = limits};
  reader.stream.next_in = (const Bytef *)gzip.bytes;
  reader.stream.avail_in = (uInt)gzip.length;
  if (inflateInit2(&reader.stream, GZIP_ONLY) != Z_OK) fail_out_of_memory(heap);
  Cleanup cleanup;
  defer(heap, &cleanup, close_stream, &reader.stream);

  Node *files = map_new(heap, origin);
  Header header;
  while (read_header(&reader, &header))
    read_entry(&reader, &header, files);
  // Gzip's checksum comes last.
  while (unpack(&reader, &header, BLOCK))
    ;
  cleanup_run(heap);
  return files;
}
