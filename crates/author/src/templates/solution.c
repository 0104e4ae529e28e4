// {problem}: reads a count and that many numbers, and prints their sum.

#include <stdio.h>

int main(void) {
    int n;
    long long value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n && scanf("%lld", &value) == 1; i++) sum += value;
    printf("%lld\n", sum);
}
