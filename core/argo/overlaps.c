#include "core/argo/argo.h"
#include "core/buffer.h"
#include "core/path.h"

static void find(Buffer *found, const Node *base, const Node *patch, Text opaque, const Trail *up) {
  for (size_t i = 0; i < patch->count; i++) {
    const Entry *entry = tree_entry(patch, i);
    const Node *old = map_get(base, entry->key->string);
    if (!is_collection(old) || old->type != entry->value->type) continue;
    if (map_field(entry->value, "$patch")) continue;

    Trail trail = {up, entry->key, 0};
    if (is_map(old) && !text_equal(entry->key->string, opaque)) {
      // A decoded base is only as deep as its structs.
      find(found, old, entry->value, opaque, &trail);
    } else {
      Overlap overlap = {trail_text(found->heap, &trail), old, entry->value};
      buffer_push(found, &overlap, sizeof overlap);
    }
  }
}

Overlaps argo_overlaps(Heap *heap, const Node *base, const Node *patch, Text opaque) {
  Buffer found = buffer_new(heap);
  if (is_map(patch) && !map_field(patch, "$patch")) find(&found, base, patch, opaque, NULL);
  return (Overlaps){buffer_items(&found), found.length / sizeof(Overlap)};
}
