/* Tries one thing, named by its first argument, and exits with 0 if it was allowed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/capability.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

#define MIB (1L << 20)
#define TRY(name, allowed) if (!strcmp(argv[1], name)) return !(allowed)

static void *rest(void *unused) { for (;;) pause(); }

static int connects_tcp(int port) {
  struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  return !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);
}

static int connects_unix(const char *path) {
  struct sockaddr_un to = {AF_UNIX};
  strncpy(to.sun_path, path, sizeof to.sun_path - 1);
  return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to);
}

static int has_capabilities(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct data[2] = {0};
  syscall(SYS_capget, &header, data);
  return data[0].permitted || data[1].permitted;
}

static int maps(long size, int flags) {
  return mmap(0, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static int forks(void) {
  int child = fork();
  if (!child) _exit(0);
  return child > 0;
}

static int leaves_its_group(void) {
  int status = 1;
  if (!fork()) _exit(setsid() < 0);
  return syscall(SYS_wait4, -1, &status, 0, 0) > 0 && !status;
}

static int raises_a_limit(void) {
  struct rlimit none = {RLIM_INFINITY, RLIM_INFINITY};
  return !setrlimit(RLIMIT_DATA, &none);
}

static int opens(int count) {
  while (count--) if (dup(0) < 0) return 0;
  return 1;
}

static int writes(int files, long each) {
  char name[32], *block = calloc(1, each + 1);
  while (files--) {
    sprintf(name, "file%d", files);
    int file = creat(name, 0600);
    if (write(file, block, each) != each) return 0;
    close(file);
  }
  return 1;
}

static int recurses(int kib) {
  volatile char frame[1024] = {1};
  return kib ? recurses(kib - 1) && frame[0] : 1;
}

int main(int argc, char **argv) {
  const char *target = argc > 2 ? argv[2] : "0";
  int number = atoi(target), pair[2];
  TRY("nothing", 1);
  TRY("read", open(target, O_RDONLY) >= 0);
  TRY("write", open(target, O_WRONLY) >= 0);
  TRY("truncate", !truncate(target, 0) || open(target, O_RDONLY | O_TRUNC) >= 0);
  TRY("remove", !unlink(target));
  TRY("create", creat("new", 0600) >= 0 || open("new", O_CREAT | O_WRONLY, 0600) >= 0);
  TRY("link", !link(target, "link") || !symlink(target, "link"));
  TRY("fifo", !mkfifo("fifo", 0600));
  TRY("chmod", !chmod(target, 0777));
  TRY("chown", !chown(target, -1, getgid()));
  TRY("utime", !utime(target, &(struct utimbuf){1, 1}));
  TRY("tcp", connects_tcp(number));
  TRY("udp", socket(AF_INET, SOCK_DGRAM, 0) >= 0);
  TRY("unix", connects_unix(target));
  TRY("datagram-pair", !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
  TRY("signal", !kill(number, 0) || !syscall(SYS_tgkill, number, number, 0));
  TRY("signal-owner", !fcntl(0, F_SETOWN, number));
  TRY("limit-another", !prlimit(number, RLIMIT_CORE, 0, &(struct rlimit){0}));
  TRY("trace", !ptrace(PTRACE_TRACEME, 0, 0, 0));
  TRY("outlive", !prctl(PR_SET_PDEATHSIG, 0));
  TRY("leave-group", leaves_its_group());
  TRY("environment", getenv(target));
  TRY("descriptor", fcntl(4, F_GETFD) >= 0 || fcntl(5, F_GETFD) >= 0);
  TRY("capabilities", has_capabilities());
  TRY("fork", forks());
  TRY("shared-memory", maps(MIB, MAP_SHARED));
  TRY("stack-mapping", maps(MIB, MAP_PRIVATE | MAP_GROWSDOWN));
  TRY("memfd", memfd_create("x", 0) >= 0);
  TRY("raise-limit", raises_a_limit());
  TRY("memory", maps(number * MIB, MAP_PRIVATE));
  TRY("stack", recurses(number * 1024));
  TRY("open-files", opens(number));
  TRY("one-file", writes(1, number * MIB));

  /* These wait to be stopped by the supervisor. */
  pthread_t thread;
  if (!strcmp(argv[1], "threads")) while (number--) pthread_create(&thread, 0, rest, 0);
  if (!strcmp(argv[1], "processes")) while (number-- && fork()) {}
  if (!strcmp(argv[1], "memory-together")) {
    if (!fork()) fork();
    memset(malloc(number * MIB), 1, number * MIB);
  }
  if (!strcmp(argv[1], "many-files")) writes(number, MIB);
  if (!strcmp(argv[1], "empty-files")) writes(number, 0);
  if (!strcmp(argv[1], "output")) for (char block[4096];;) write(number, block, 4096);
  if (!strcmp(argv[1], "spin")) for (;;) {}
  if (!strcmp(argv[1], "spin-in-child") && !fork()) for (;;) {}
  rest(0);
}
