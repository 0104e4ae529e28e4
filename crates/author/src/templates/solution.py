# {problem}: reads a count and that many numbers, and prints their sum.

import sys


def main() -> None:
    n, *values = map(int, sys.stdin.read().split())
    print(sum(values[:n]))


main()
