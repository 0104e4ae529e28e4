# {problem}: prints part 1 and part 2, a line each.

import sys


def part1(numbers: list[int]) -> int:
    return sum(numbers)


def part2(numbers: list[int]) -> int:
    return max(numbers)


puzzle = [int(line) for line in sys.stdin]
print(part1(puzzle))
print(part2(puzzle))
