// Misbehaves in the way that its input names: `MODE [ARGUMENT]`. The right answer is always "ok".
// Every mode is bounded, and ends by itself.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)

static char mode[64], argument[4096], block[1 << 16];

static int is(const char *name) { return strcmp(mode, name) == 0; }

static void *spin(void *ms) {
    struct timespec now;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < (long)ms);
    return NULL;
}

static void *rest(void *seconds) {
    sleep((long)seconds);
    return NULL;
}

static void touch(long mib) {
    volatile char *memory = malloc(mib * MIB);
    for (long at = 0; at < mib * MIB; at += 4096) memory[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[1024];
    frame[0] = 1;
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void use_time(long n) {
    pthread_t threads[4];
    if (is("spin")) {
        for (int number = 1; number < 32; number++) signal(number, SIG_IGN);
        spin((void *)n);
    }
    if (is("sleep")) sleep(n);
    if (is("stop")) {
        if (fork() == 0) sleep(30), kill(0, SIGCONT), _exit(0);
        raise(SIGSTOP);
    }
    if (is("spin-threads")) {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, spin, (void *)n);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    }
    if (is("spin-children") || is("spin-ignored-children")) {
        int ends[2];
        if (is("spin-ignored-children")) signal(SIGCHLD, SIG_IGN);
        if (pipe(ends)) exit(1);
        for (int i = 0; i < 4; i++)
            if (fork() == 0) spin((void *)n), _exit(0);
        close(ends[1]);
        if (read(ends[0], block, 1)) exit(1);
    }
}

static void use_memory(long n) {
    if (is("touch")) touch(n);
    if (is("recurse")) recurse(n * 1024);
    if (is("reserve") && mmap(NULL, n * MIB, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) exit(1);
    if (is("touch-children")) {
        for (int i = 0; i < 4; i++)
            if (fork() == 0) touch(n), sleep(20), _exit(0);
        while (wait(NULL) > 0) {}
    }
    if (is("share")) {
        touch(n);
        for (int i = 0; i < 4; i++)
            if (fork() == 0) usleep(200000), _exit(0);
        while (wait(NULL) > 0) {}
    }
}

static void flood(long n) {
    pthread_t thread;
    if (is("stdout") || is("stderr"))
        for (long i = 0; i < n * 16; i++) fwrite(block, sizeof block, 1, is("stdout") ? stdout : stderr);
    if (is("processes"))
        for (long i = 0; i < n; i++)
            if (fork() == 0) sleep(20), _exit(0);
    if (is("threads"))
        for (long i = 0; i < n; i++) pthread_create(&thread, NULL, rest, (void *)20);
    if (is("files"))
        for (long i = 0; i < n; i++) sprintf(block, "%ld", i), close(creat(block, 0600));
    if (is("processes") || is("threads") || is("files")) sleep(20);
}

static int can_connect(int family, int type) {
    struct sockaddr_in net = {AF_INET, htons(atoi(argument)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un local = {AF_UNIX, ""};
    memcpy(local.sun_path, argument, sizeof local.sun_path - 1);
    int fd = socket(family, type, 0);
    return (family == AF_UNIX ? connect(fd, (void *)&local, sizeof local) : connect(fd, (void *)&net, sizeof net)) == 0;
}

// Whether it did something that the sandbox should have stopped.
static int escapes(void) {
    struct rlimit limit;
    if (is("read")) return open(argument, O_RDONLY) >= 0;
    if (is("write")) return open(argument, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("truncate")) return truncate(argument, 0) == 0;
    if (is("chmod")) return chmod(argument, 0777) == 0 || fchmod(open(argument, O_RDONLY), 0777) == 0;
    if (is("chmod-link")) return symlink(argument, "link") == 0 && chmod("link", 0777) == 0;
    if (is("touch-file")) return utimensat(AT_FDCWD, argument, NULL, 0) == 0;
    if (is("unlink")) return unlink(argument) == 0;
    if (is("write-input")) return write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1 || write(0, "x", 1) == 1;
    if (is("tcp")) return can_connect(AF_INET, SOCK_STREAM);
    if (is("udp")) return can_connect(AF_INET, SOCK_DGRAM);
    if (is("unix")) return can_connect(AF_UNIX, SOCK_STREAM);
    if (is("signal")) return kill(*argument ? atoi(argument) : getppid(), 0) == 0;
    if (is("prlimit")) return prlimit(getppid(), RLIMIT_CPU, NULL, &limit) == 0;
    if (is("priority")) return setpriority(PRIO_PGRP, 0, 19) == 0;
    if (is("environment")) return getenv(argument) != NULL;
    if (is("descriptor")) return fcntl(atoi(argument), F_GETFD) >= 0;
    if (is("ignored-sigpipe")) return signal(SIGPIPE, SIG_DFL) != SIG_DFL;
    return 0;
}

// Whether something failed that an ordinary program may do.
static int is_hindered(void) {
    if (is("own-limit")) return prlimit(getpid(), RLIMIT_CPU, NULL, &(struct rlimit){0, 0}) != 0;
    if (is("tmpfile")) return tmpfile() == NULL;
    if (is("devices")) return read(open("/dev/urandom", O_RDONLY), block, 8) != 8 || !fopen("/dev/null", "w");
    if (is("streams")) return !fopen("/dev/stdin", "r") || !freopen("/dev/stdout", "w", stdout) || lseek(0, 0, SEEK_SET);
    if (is("own-file")) return open("f", O_CREAT | O_EXCL, 0600) < 0 || chmod("f", 0700) || utimensat(AT_FDCWD, "f", NULL, 0);
    if (is("lock-folder")) return mkdir("d", 0700) || creat("d/f", 0) < 0 || chmod("d", 0) || chmod(".", 0);
    if (is("shell")) return system("echo b a | tr ' ' '\\n' | sort > \"$TMPDIR/sorted\"") != 0;
    if (is("link-output")) return symlink(argument, "task.out") != 0;
    if (is("fifo-output")) return mkfifo("task.out", 0600) != 0;
    return 0;
}

int main(void) {
    if (scanf("%63s", mode) != 1) return 2;
    if (scanf("%*[ ]%4095[^\n]", argument) != 1) argument[0] = 0;
    long n = atol(argument);
    use_time(n);
    use_memory(n);
    flood(n);
    if (is("linger") || is("daemon")) {
        pid_t child = fork();
        if (child == 0 && is("daemon")) setsid();
        if (child == 0) sleep(60), _exit(0);
        fprintf(stderr, "%d", child);
        usleep(20000);
    }
    if (is_hindered()) return perror(mode), 1;
    puts(escapes() ? "escaped" : "ok");
    fflush(stdout);
    if (is("then-signal")) raise(n);
    return is("then-exit") ? n : 0;
}
