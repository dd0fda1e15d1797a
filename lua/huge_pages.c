#define _DEFAULT_SOURCE
#include "lua/huge_pages.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, RESERVE = 64 << 20 };

/* The stretch of malloc's memory that has been advised. There is one for the process. */
static char *start, *end;

/* Only advice: where any step is refused, malloc works as usual. */
void prefer_huge_pages(void) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  start = sbrk(0);
  mallopt(M_MMAP_THRESHOLD, RESERVE / 4);
  mallopt(M_TOP_PAD, RESERVE);
  void *volatile first = malloc(HUGE_PAGE / 8);
  free(first);

  // A small run stays below the first huge page, and so does not pay for clearing one.
  start += HUGE_PAGE / 2;
  start += HUGE_PAGE - (uintptr_t)start % HUGE_PAGE;
  extend_huge_pages();
#endif
}

void extend_huge_pages(void) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  if (!start || sbrk(0) == end) return;
  end = sbrk(0);
  if (end > start) madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
#endif
}
