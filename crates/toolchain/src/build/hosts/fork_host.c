// Holds a native program after its libraries are loaded and before any code of its own has run, and lets
// a fork of it go on for each run that judge asks for. It is loaded through LD_PRELOAD.
//
// Descriptor 3 is a socket. A request is a letter, then arguments that each end in NUL, and comes with
// the run's three streams. A report is a wait status, CPU microseconds, peak KiB, and 1.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only glibc lets a program be started with other arguments"
#endif

enum { CHANNEL = 3, STREAMS = 3, LONGEST_REQUEST = 8192 };

typedef int Start(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end);

static char request[LONGEST_REQUEST];
static char *arguments[LONGEST_REQUEST];

static void report(int status, const struct rusage *usage) {
    struct timeval cpu = usage->ru_utime, system = usage->ru_stime;
    long microseconds = (cpu.tv_sec + system.tv_sec) * 1000000L + cpu.tv_usec + system.tv_usec;
    char text[96];
    int length = snprintf(text, sizeof text, "%d %ld %ld 1", status, microseconds, usage->ru_maxrss);
    if (write(CHANNEL, text, length) != length) _exit(1);
}

// Returns the request's length in each child, and never returns in the host.
static ssize_t serve(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    for (int status = 0;;) {
        report(status, &usage);
        int streams[STREAMS];
        _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof streams)];
        struct iovec text = {request, sizeof request};
        struct msghdr message = {.msg_iov = &text, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
        ssize_t length = recvmsg(CHANNEL, &message, 0);
        if (length <= 0 || !CMSG_FIRSTHDR(&message)) _exit(0);
        memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof streams);
        pid_t child = fork();
        for (int target = 0; target < STREAMS; target++) {
            if (child == 0) dup2(streams[target], target);
            close(streams[target]);
        }
        if (child == 0) {
            close(CHANNEL);
            return length;
        }
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) _exit(1);
    }
}

int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    ssize_t length = serve();
    memcpy(arguments, argv, argc * sizeof *argv);
    for (char *word = request + 1; word < request + length; word += strlen(word) + 1) arguments[argc++] = word;
    return start(main, argc, arguments, init, fini, loader_fini, stack_end);
}
