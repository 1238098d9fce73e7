#define _GNU_SOURCE
#include "CPosix.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

const int FLIPD_O_PATH = O_PATH;
const int FLIPD_O_TMPFILE = O_TMPFILE;
const int FLIPD_AT_EMPTY_PATH = AT_EMPTY_PATH;

int flipd_memfd(const char *name) { return memfd_create(name, MFD_CLOEXEC); }
int flipd_eventfd(void) { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }
int flipd_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }
int flipd_resize_pipe(int fd, int bytes) { return fcntl(fd, F_SETPIPE_SZ, bytes); }
int flipd_syncfs(int fd) { return syncfs(fd); }
int flipd_reserve(int fd, off_t length) { return fallocate(fd, 0, 0, length); }

int flipd_is_in_memory(int fd) {
  struct statfs info;
  return fstatfs(fd, &info) < 0 ? -1 : info.f_type == TMPFS_MAGIC || info.f_type == RAMFS_MAGIC;
}

int flipd_affinity_count(void) {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) < 0 ? -1 : CPU_COUNT(&set);
}

int flipd_peer_uid(int socket, uid_t *uid) {
  struct ucred peer;
  socklen_t length = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) < 0) return -1;
  *uid = peer.uid;
  return 0;
}

int flipd_terminal_columns(int fd) {
  struct winsize size;
  return ioctl(fd, TIOCGWINSZ, &size) < 0 ? -1 : size.ws_col;
}

/// Room for a packet's descriptors, aligned as its header must be.
typedef union {
  struct cmsghdr header;
  char space[CMSG_SPACE(FLIPD_MOST_ATTACHED * sizeof(int))];
} Rights;

ssize_t flipd_send(int socket, const void *bytes, size_t length, const int *fds, int count) {
  struct iovec data = {(void *)bytes, length};
  struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
  Rights rights = {.space = {0}};
  if (count > 0) {
    message.msg_control = &rights;
    message.msg_controllen = CMSG_SPACE(count * sizeof(int));
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    rights.header.cmsg_len = CMSG_LEN(count * sizeof(int));
    memcpy(CMSG_DATA(&rights.header), fds, count * sizeof(int));
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL);
}

ssize_t flipd_receive(int socket, void *bytes, size_t capacity, int fds[FLIPD_MOST_ATTACHED], int flags) {
  struct iovec data = {bytes, capacity};
  Rights rights;
  struct msghdr message = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
  for (int i = 0; i < FLIPD_MOST_ATTACHED; i++) fds[i] = -1;
  ssize_t length = recvmsg(socket, &message, flags | MSG_CMSG_CLOEXEC);
  struct cmsghdr *header = length < 0 ? NULL : CMSG_FIRSTHDR(&message);
  if (header && header->cmsg_type == SCM_RIGHTS) memcpy(fds, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
  return length;
}

/// As a shell gives it for a program that could not be run.
enum { STATUS_NOT_STARTED = 127 };

// posix_spawn cannot set the parent-death signal, which a child such as ffmpeg would not set itself.
pid_t flipd_spawn(const char *path, char *const argv[], char *const envp[], const int *fds, int count) {
  // The child shares this memory until it has called execve, and so can report its errno here.
  volatile int failure = 0;
  pid_t parent = getpid();
  pid_t child = vfork();
  if (child == 0) {
    int copies[count];
    sigset_t none;
    sigemptyset(&none);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The parent may have died before the signal was asked for.
    if (getppid() != parent) _exit(STATUS_NOT_STARTED);
    // Its own group, so that Ctrl-C reaches only the parent, which then stops it in good order.
    setpgid(0, 0);
    // That group is in the background, where writing to the terminal could stop it.
    signal(SIGTTOU, SIG_IGN);
    // Copies above `count` come first, so that no dup2 replaces a descriptor that is still to be placed.
    for (int i = 0; i < count; i++) copies[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, count);
    for (int i = 0; i < count; i++) dup2(copies[i], i);
    // A worker's socket, and the files that libraries have opened, are no business of a decoder's.
    syscall(SYS_close_range, count, ~0U, 0);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execve(path, argv, envp);
    failure = errno;
    _exit(STATUS_NOT_STARTED);
  }
  if (child > 0 && failure) {
    waitpid(child, NULL, 0);
    errno = failure;
    return -1;
  }
  return child;
}

enum { KIB = 1 << 10, MIB = 1 << 20 };

void flipd_keep_heap_small(void) {
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_MMAP_THRESHOLD, 256 * KIB);
}

void flipd_keep_heap_warm(void) {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 4 * MIB);
  mallopt(M_TRIM_THRESHOLD, 16 * MIB);
}

void flipd_trim_heap(void) { malloc_trim(0); }
