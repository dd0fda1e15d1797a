/* The input is a tar archive. Its checksums are mended and it is gzipped here, since no mutation
 * would get past either check. */
#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

#include "core/archive.h"
#include "t/fuzz/fuzz.h"

enum { BLOCK = 512, SIZE_AT = 124, CHECKSUM_AT = 148, CHECKSUM_SIZE = 8, TYPE_AT = 156 };

static const ArchiveLimits LIMITS = {.file = 1500, .total = 6000};

typedef struct Unpacking {
  Text gzip;
  ArchiveLimits limits;
  Node *files;
} Unpacking;

static void unpack(Heap *heap, void *context) {
  Unpacking *unpacking = context;
  unpacking->files = archive_read(heap, NO_ORIGIN, unpacking->gzip, &unpacking->limits);
}

static Unpacking try_archive(Heap *heap, Text gzip) {
  Unpacking unpacking = {gzip, LIMITS, NULL};
  accepts(heap, unpack, &unpacking);
  return unpacking;
}

static void add_gzip_member(Buffer *out, Text bytes) {
  size_t room = bytes.length + BLOCK;
  z_stream stream = {.next_in = (const Bytef *)bytes.bytes, .avail_in = (uInt)bytes.length};
  stream.next_out = (Bytef *)buffer_extend(out, room);
  stream.avail_out = (uInt)room;
  deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY);
  expect(deflate(&stream, Z_FINISH) == Z_STREAM_END, "the gzip fits its buffer");
  out->length -= stream.avail_out;
  deflateEnd(&stream);
}

/* With a `split` other than 0, it has two members. */
static Text gzipped(Heap *heap, Text tar, size_t split) {
  Buffer out = buffer_new(heap);
  if (split) add_gzip_member(&out, text_slice(tar, 0, split));
  add_gzip_member(&out, text_from(tar, split));
  return buffer_text(&out);
}

static void mend_checksum(char *header) {
  memset(header + CHECKSUM_AT, ' ', CHECKSUM_SIZE);
  unsigned sum = 0;
  for (size_t i = 0; i < BLOCK; i++)
    sum += (unsigned char)header[i];
  (void)snprintf(header + CHECKSUM_AT, CHECKSUM_SIZE, "%06o", sum);
}

static Text with_checksums(Heap *heap, Text input) {
  Buffer tar = buffer_new(heap);
  buffer_add(&tar, input);
  for (size_t at = 0; at + BLOCK <= tar.length; at += BLOCK) {
    if (tar.bytes[at + CHECKSUM_AT]) mend_checksum(tar.bytes + at);
  }
  return buffer_text(&tar);
}

static void add_member(Buffer *tar, char type, Text content) {
  char header[BLOCK] = "short";
  (void)snprintf(header + SIZE_AT, CHECKSUM_AT - SIZE_AT, "%o", (unsigned)content.length);
  header[TYPE_AT] = type;
  mend_checksum(header);
  buffer_push(tar, header, BLOCK);
  buffer_add(tar, content);
  buffer_repeat(tar, '\0', (BLOCK - content.length % BLOCK) % BLOCK);
}

static void check_own_archive(Heap *heap, Text name, Text content) {
  if (text_ends_with(name, TEXT("/")) || name.length > BLOCK) return;
  Buffer tar = buffer_new(heap);
  add_member(
      &tar, 'x',
      text_format(heap, "%04zu path=%s\n", name.length + strlen("0000 path=\n"), name.bytes));
  add_member(&tar, '0', content);
  const Node *files = try_archive(heap, gzipped(heap, buffer_text(&tar), 0)).files;
  expect(!files == (content.length > LIMITS.file), "a file is refused exactly if it is too large");
  if (!files) return;
  expect(files->count == 1, "one member is one file");
  expect_tree(heap, map_get(files, name), string_new(heap, NO_ORIGIN, content),
              "a member comes back under its name");
}

void fuzz(Heap *heap, Text input) {
  Text content = input;
  Text name = take_part(&content);
  check_own_archive(heap, name, content);
  try_archive(heap, input);

  Text tar = with_checksums(heap, input);
  Unpacking whole = try_archive(heap, gzipped(heap, tar, 0));
  size_t cut = text_hash(input) % (tar.length + 1);
  expect_tree(heap, try_archive(heap, gzipped(heap, tar, cut)).files, whole.files,
              "gzip members join into one archive");
  expect(!try_archive(heap, text_slice(whole.gzip, 0, cut)).files, "a cut archive is refused");
  if (!whole.files) return;
  expect(whole.limits.total + tar.length == LIMITS.total, "each byte counts against the limit");
  for (size_t i = 0; i < whole.files->count; i++)
    expect(tree_value(whole.files, i)->string.length <= LIMITS.file, "no file is past the limit");
}
