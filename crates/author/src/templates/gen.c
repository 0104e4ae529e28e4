// Prints one random input for {problem}. The arguments are a seed and a size.

#include <stdio.h>
#include <stdlib.h>

static int between(int low, int high) { return low + rand() % (high - low + 1); }

int main(int argc, char **argv) {
    if (argc < 3) return 1;
    srand(strtoull(argv[1], NULL, 10));

    int n = between(1, atoi(argv[2]));
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", between(1, 100), i < n ? ' ' : '\n');
}
