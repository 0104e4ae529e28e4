"""An input validator that judge wrote from an input format. The format's own steps are at the end.

It is strict: one space between values, a line feed after each line, and no other blanks.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from math import gcd
from typing import Any

Block = Callable[[], None]
Rows = list[tuple[Any, ...]]

# So many zeros at the end of a long decimal are padding.
MOST_PADDED_PLACES = 9
# A decimal and its bounds are compared as whole numbers of this many parts.
DECIMAL_UNIT = 10**9


class Invalid(Exception):
    pass


class Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.end = text, 0, len(text)
        self.values: dict[str, Any] = {}
        self.columns: dict[str, list[Any]] = defaultdict(list)
        self.rows: dict[str, list[Any]] = {}
        self.rounds: dict[int, int] = {}
        self.totals: dict[int, Any] = {}
        self.checked: dict[int, int] = defaultdict(int)

    def take(self, pattern: str | re.Pattern[str], what: str) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        if not found:
            raise Invalid(f"expected {what}")
        self.at = found.end()
        return found[0]

    def keep(self, name: str, value: Any, low: int, high: int, entry: Any) -> None:
        if not low <= value <= high:
            raise Invalid(f"{name} is out of bounds")
        self.values[name] = value
        self.columns[name].append(entry)
        if name in self.rows:
            self.rows[name].append(value)

    def integer(self, name: str, low: int, high: int, digits: int) -> None:
        pattern = rf"(?!-0(?![0-9]))-?([1-9][0-9]{{{digits},36}}|[0-9]{{{digits}}})(?![0-9])"
        value = int(self.take(pattern, name))
        self.keep(name, value, low, high, value)

    def decimal(self, name: str, low: int, high: int, places: range) -> None:
        text = self.take(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", name)
        digits = text.partition(".")[2]
        is_padded = len(digits) > max(MOST_PADDED_PLACES, places.start) and digits.endswith("0" * MOST_PADDED_PLACES)
        if len(digits) not in places or is_padded:
            raise Invalid(f"{name} has too many digits after its point, or too few")
        value = Decimal(text) * DECIMAL_UNIT
        self.keep(name, value, low, high, value)

    def choice(self, name: str, words: list[str]) -> None:
        pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        index = words.index(self.take(pattern, name))
        self.keep(name, index, 0, index, index)

    def word(self, name: str, low: int, high: int, first: str, alphabet: str) -> None:
        pattern = f"{first}{alphabet}{{0,{min(max(high, 0), 2**31)}}}"
        word = self.take(pattern, name)
        self.keep(name, len(word) - bool(first), low, high, word)

    def is_at_line_end(self) -> bool:
        return self.text.startswith("\n", self.at)

    def space(self) -> None:
        # An empty row or word at either end of a line has no space beside it.
        if self.text[self.at - 1 : self.at] not in ("", "\n", " ") and not self.is_at_line_end():
            self.take(" (?!\n)", "a space, and a value after it")

    def end_line(self) -> None:
        self.take("\n", "the end of the line")

    def literal(self, text: str) -> None:
        for index, piece in enumerate(text.split(" ")):
            if index > 0:
                self.space()
            self.take(re.escape(piece), f"`{piece}`")

    def row(self, loop: int, low: int, high: int, separator: str, value: Block) -> None:
        length = 0
        while length < high and not self.is_at_line_end():
            if length >= max(low, 1) and not self.text.startswith(separator.rstrip(), self.at):
                break
            if length > 0:
                self.literal(separator)
            self.rounds[loop] = length = length + 1
            value()
        if not low <= length <= high:
            raise Invalid(f"a row has {length} values")

    def attempt(self, block: Block) -> bool:
        """Reads `block`, or else leaves everything as it was."""
        before = self.at, self.totals.copy(), self.checked.copy()
        lengths = {name: len(column) for name, column in self.columns.items()}
        try:
            block()
        except Invalid:
            self.at, self.totals, self.checked = before
            for name, column in self.columns.items():
                del column[lengths.get(name, 0) :]
            return False
        return True

    def repeat(self, loop: int, low: int, high: int, body: Block) -> None:
        if high < max(low, 0):
            raise Invalid("a count is below zero")
        for index in range(1, high + 1):
            self.rounds[loop], start = index, self.at
            if index <= low:
                body()
            elif start >= self.end or not self.attempt(body):
                break
            if self.at == start:
                break

    def either(self, *branches: Block) -> None:
        if not any(self.attempt(branch) for branch in branches):
            raise Invalid("no branch of `either` fits")

    def new_rows(self, requirement: int, *names: str) -> Rows:
        start, self.checked[requirement] = self.checked[requirement], len(self.columns[names[0]])
        return list(zip(*(self.columns[name][start:] for name in names)))

    def require(self, holds: bool, text: str, sums: list[int]) -> None:
        if not holds:
            raise Invalid(f"`{text}` does not hold")
        for done in sums:
            self.totals.pop(done, None)

    def at_each_place(self, places: Callable[[int], list[tuple[str, int]]], holds: Callable[[int], bool]) -> bool:
        """Whether it holds for each i for which all the places are there."""
        longest = max(len(self.rows[name]) for name, _ in places(1))
        return all(
            holds(i) for i in range(1, longest + 1) if all(1 <= at <= len(self.rows[name]) for name, at in places(i))
        )


def is_in_group(groups: list[str]) -> bool:
    return any(group in sys.argv[1:] for group in groups)


def is_prime(number: int) -> int:
    """Miller and Rabin's test, with bases that make it exact within 64 bits."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if not 1 < number < 2**64 or any(gcd(number, base) > 1 for base in bases):
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1 or any(pow(base, odd << step, number) == number - 1 for step in range(twos))
        for base in bases
    )


def quotient(dividend: int, divisor: int) -> int:
    return (dividend - dividend % abs(divisor)) // divisor


def is_distinct(rows: Rows) -> bool:
    return len(set(rows)) == len(rows)


def is_sorted(rows: Rows) -> bool:
    return rows == sorted(rows)


def is_permutation(rows: Rows, first: int) -> bool:
    return sorted(value for (value,) in rows) == list(range(first, first + len(rows)))


def has_once(rows: Rows, letters: str) -> bool:
    return all(sum(word.count(letter) for (word,) in rows) == 1 for letter in letters)


def has_letters(rows: Rows, letters: str) -> bool:
    return all(any(letter in word for (word,) in rows) for letter in letters)


def is_graph(test: Callable[[Rows, int], bool], edges: Rows, first: int, vertices: int) -> bool:
    return all(first <= end < first + vertices for edge in edges for end in edge) and test(edges, vertices)


def is_simple(edges: Rows, _vertices: int) -> bool:
    return all(u != v for u, v in edges) and is_distinct([tuple(sorted(edge)) for edge in edges])


def is_connected(edges: Rows, vertices: int) -> bool:
    neighbours = defaultdict(list)
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    reached = list(neighbours)[:1]
    for vertex in reached:
        reached += neighbours.pop(vertex, [])
    return max(len(set(reached)), 1) >= vertices


def is_tree(edges: Rows, vertices: int) -> bool:
    return len(edges) == max(vertices - 1, 0) and is_connected(edges, vertices)


def is_acyclic(edges: Rows, _vertices: int) -> bool:
    targets, incoming = defaultdict(list), defaultdict[int, int](int)
    for u, v in edges:
        targets[u].append(v)
        incoming[v] += 1
    free = [vertex for vertex in targets if not incoming[vertex]]
    for vertex in free:
        for target in targets[vertex]:
            incoming[target] -= 1
            if not incoming[target]:
                free.append(target)
    return not any(incoming.values())


def validate(read: Callable[[Reader], None]) -> None:
    reader = Reader(sys.stdin.buffer.read().decode(errors="replace"))
    try:
        read(reader)
        if reader.at < reader.end:
            raise Invalid("expected the end of the input")
    except (Invalid, ZeroDivisionError) as why:
        line = reader.text.count("\n", 0, reader.at) + 1
        print(f"line {line}: {why}", file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
