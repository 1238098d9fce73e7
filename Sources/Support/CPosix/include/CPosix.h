// Linux calls that Swift cannot import: macros, variadic functions and GNU extensions.
// Each returns -1 and sets errno on failure.
#pragma once
#include <stddef.h>
#include <sys/types.h>

extern const int FLIPD_O_PATH;
extern const int FLIPD_O_TMPFILE;
extern const int FLIPD_AT_EMPTY_PATH;

int flipd_memfd(const char *name);
int flipd_eventfd(void);
int flipd_pipe(int ends[2]);
int flipd_resize_pipe(int fd, int bytes);
int flipd_syncfs(int fd);
int flipd_is_in_memory(int fd);
/// Allocates a file's first `length` bytes on its disk.
int flipd_reserve(int fd, off_t length);
/// How many processors this thread may run on.
int flipd_affinity_count(void);
int flipd_peer_uid(int socket, uid_t *uid);
int flipd_terminal_columns(int fd);

/// The most descriptors that go with one packet.
enum { FLIPD_MOST_ATTACHED = 2 };

/// Sends one packet with `count` descriptors attached.
ssize_t flipd_send(int socket, const void *bytes, size_t length, const int *fds, int count);
/// Receives one packet. Descriptors that did not come are set to -1.
ssize_t flipd_receive(int socket, void *bytes, size_t capacity, int fds[FLIPD_MOST_ATTACHED], int flags);

/// Starts a program that is killed when the calling thread ends. `fds[i]` becomes its descriptor i.
pid_t flipd_spawn(const char *path, char *const argv[], char *const envp[], const int *fds, int count);

/// Keeps malloc to few arenas and large blocks in mmap, so that a long-lived process gives memory back.
void flipd_keep_heap_small(void);
/// Makes malloc reuse blocks of up to a frame's size, which saves faulting their pages in again.
void flipd_keep_heap_warm(void);
void flipd_trim_heap(void);
