/* A worker leaves by _exit or is killed, and either would lose its counts. The linker sends both
 * calls here. */
#define _XOPEN_SOURCE 700
#include <signal.h>
#include <stddef.h>

void __gcov_dump(void);
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);
int __real_kill(pid_t process, int signal_number);
int __wrap_kill(pid_t process, int signal_number);

static void write_counts(void) {
  (void)signal(SIGUSR2, SIG_IGN);
  __gcov_dump();
}

static void die_counted(int signal_number) {
  (void)signal_number;
  write_counts();
  (void)raise(SIGKILL);
}

__attribute__((constructor)) static void await_death(void) {
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = die_counted}, NULL);
}

void __wrap__exit(int status) {
  write_counts();
  __real__exit(status);
}

/* A negative number is the group of another program. */
int __wrap_kill(pid_t process, int signal_number) {
  return __real_kill(process, process > 0 && signal_number == SIGKILL ? SIGUSR2 : signal_number);
}
