# Prints one random input for {problem}. The arguments are a seed and a size.

import random
import sys


def main() -> None:
    seed, size = map(int, sys.argv[1:])
    random.seed(seed)

    n = random.randint(1, size)
    print(n)
    print(*(random.randint(1, 100) for _ in range(n)))


main()
