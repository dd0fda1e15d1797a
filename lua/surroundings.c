#define _DEFAULT_SOURCE /* getentropy, and the zone in a struct tm */
#include "lua/surroundings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/number.h"

#define ZONE_FOLDER "/usr/share/zoneinfo/"

enum { MOST_ENTROPY_AT_ONCE = 256, START_OF_2000 = 946684800 };

static void fill_with_entropy(void *context, unsigned char *bytes, size_t count) {
  const World *world = context;
  for (size_t at = 0; at < count; at += MOST_ENTROPY_AT_ONCE) {
    size_t size = count - at < MOST_ENTROPY_AT_ONCE ? count - at : MOST_ENTROPY_AT_ONCE;
    if (getentropy(bytes + at, size) != 0)
      fail_at(world->heap, NO_ORIGIN, "the system gives no entropy: %s", strerror(errno));
  }
}

static void fill_with_pattern(void *context, unsigned char *bytes, size_t count) {
  (void)context;
  for (size_t at = 0; at < count; at++)
    bytes[at] = (unsigned char)text_hash((Text){(const char *)&at, sizeof at});
}

static Instant read_clock(void *context) {
  const World *world = context;
  if (world->surroundings.fixed_clock) return (Instant){world->fixed_seconds, 0};
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (Instant){now.tv_sec, (int32_t)now.tv_nsec};
}

/* A name without a dot cannot leave the folder, which is why the sandbox need not be asked. */
static bool find_zone(void *context, Text name, int64_t seconds, Zone *zone) {
  Heap *heap = ((const World *)context)->heap;
  const char *path = text_format(heap, ZONE_FOLDER "%.*s", TEXT_ARGS(name)).bytes;
  struct stat status;
  if (strchr(path, '.') || text_is(name, "localtime") || stat(path, &status) != 0 ||
      !S_ISREG(status.st_mode))
    return false;

  // The C library reads a zone only through the environment.
  const char *outer = getenv("TZ");
  if (outer) outer = text_copy(heap, text_of(outer)).bytes;
  struct tm fields;
  bool found = setenv("TZ", path, true) == 0 && (tzset(), localtime_r(&(time_t){seconds}, &fields));
  if (found) {
    zone->offset = (int32_t)fields.tm_gmtoff;
    (void)snprintf(zone->abbreviation, sizeof zone->abbreviation, "%s", fields.tm_zone);
  }
  if ((outer ? setenv("TZ", outer, true) : unsetenv("TZ")) != 0) fail_out_of_memory(heap);
  return found;
}

void world_open(World *world, Heap *heap) {
  *world = (World){.heap = heap};
  world->surroundings = (Surroundings){.fill_random = fill_with_entropy,
                                       .now = read_clock,
                                       .find_zone = find_zone,
                                       .context = world};
  const char *epoch = getenv("SOURCE_DATE_EPOCH");
  if (!epoch || !epoch[0]) return;
  if (!number_parse_integer(text_of(epoch), 10, &world->fixed_seconds))
    fail_at(heap, NO_ORIGIN, "SOURCE_DATE_EPOCH must be a count of seconds, not '%s'", epoch);
  world->surroundings.fixed_clock = true;
}

void world_fix(World *world, bool heeds_epoch) {
  if (!heeds_epoch || !world->surroundings.fixed_clock) world->fixed_seconds = START_OF_2000;
  world->surroundings.fill_random = fill_with_pattern;
  world->surroundings.fixed_clock = world->surroundings.fixed_random = true;
}
