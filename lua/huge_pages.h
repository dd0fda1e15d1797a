#ifndef LUA_HUGE_PAGES_H
#define LUA_HUGE_PAGES_H

/* Asks for the memory that malloc hands out to come in huge pages. Page faults are otherwise a
 * fifth of the time to edit a large file. Call it before anything else allocates. */
void prefer_huge_pages(void);

/* Asks the same for what malloc has since taken from the system. Cheap if that is nothing. */
void extend_huge_pages(void);

#endif
