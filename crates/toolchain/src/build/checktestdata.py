"""Runs a program in the checktestdata language on standard input. Judge adds the call at the end.

The program is translated into Python. It exits with 42 if the input is valid, 43 if it is not, and 2
if the program is at fault.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

TOKEN = re.compile(
    r"""\s+|\#[^\n]*|("(?:\\.|[^"\\])*"|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?|[A-Z]+|[a-z][a-z0-9]*|[<>=!]=|&&|\|\||\S)""",
    re.DOTALL,
)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", '"': '"', "\\": "\\", "\n": ""}
INTEGER = re.compile(r"-?[0-9]+")
FLOAT = re.compile(r"-?([0-9]+)(?:\.([0-9]+))?([eE][+-]?(?:0|[1-9][0-9]*))?(?![0-9])")
COMMANDS = ("INT", "FLOAT", "FLOATP", "STRING", "REGEX", "ASSERT", "SET", "UNSET", "REP", "REPI", "WHILE", "WHILEI", "IF")
CLASSES = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z", "xdigit": "0-9a-fA-F",
    "space": r" \t-\r", "blank": r" \t", "print": " -~", "graph": "!-~", "punct": r"!-/:-@\[-`{-~",
}  # fmt: skip


class Mistake(Exception):
    """In the program."""


class Invalid(Exception):
    """In the input."""


class Array:
    def __init__(self, name: str) -> None:
        self.name = name
        self.values: dict[tuple[int, ...], Any] = {}
        self.counts: Counter[Any] | None = None

    def get(self, *place: int) -> Any:
        try:
            return self.values[place]
        except KeyError:
            raise Mistake(f"{self.name}{list(place) or ''} has no value") from None

    def set(self, value: Any, *place: int) -> None:
        if self.counts is not None:
            if place in self.values:
                self.counts[self.values[place]] -= 1
            self.counts[value] += 1
        self.values[place] = value

    def unset(self) -> None:
        self.values, self.counts = {}, None

    def has(self, value: Any) -> bool:
        if self.counts is None:
            self.counts = Counter(self.values.values())
        return self.counts[value] > 0


def are_unique(*arrays: Array) -> bool:
    places = arrays[0].values.keys()
    if any(array.values.keys() != places for array in arrays):
        return False
    return len({tuple(array.values[place] for array in arrays) for place in places}) == len(places)


def number(value: Any) -> Any:
    if isinstance(value, str):
        raise Mistake("a string stands where a number must")
    return value


def whole(value: Any, most: int = 2**32 - 1) -> int:
    if not isinstance(value, int) or not 0 <= value <= most:
        raise Mistake(f"{value} stands where an integer from 0 to {most} must")
    return value


def divide(left: Any, right: Any) -> Any:
    quotient = Fraction(number(left)) / number(right)
    return int(quotient) if isinstance(left, int) and isinstance(right, int) else quotient


def remainder(left: Any, right: Any) -> Any:
    if not isinstance(left, int) or not isinstance(right, int):
        raise Mistake("% is only for integers")
    return left - right * divide(left, right)


def comparable(left: Any, right: Any) -> int:
    """Below, at or above zero, as `left` is to `right`."""
    return int(left > right) - int(left < right)


class Input:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.patterns: dict[str, re.Pattern[str]] = {}

    def expected(self, what: str) -> NoReturn:
        found = self.text[self.at : self.at + 20]
        raise Invalid(f"expected {what}, found {repr(found) if found else 'the end of the input'}")

    def is_at_end(self) -> bool:
        return self.at == len(self.text)

    def is_at_one_of(self, letters: str) -> bool:
        return self.at < len(self.text) and self.text[self.at] in letters

    def end(self) -> None:
        if not self.is_at_end():
            self.expected("the end of the input")

    def string(self, text: str) -> None:
        if not self.text.startswith(text, self.at):
            self.expected(repr(text))
        self.at += len(text)

    def integer(self, low: Any, high: Any) -> int:
        if not isinstance(low, int) or not isinstance(high, int):
            raise Mistake("the bounds of INT must be integers")
        found = INTEGER.match(self.text, self.at)
        value = int(found[0]) if found else 0
        if not found or str(value) != found[0] or not low <= value <= high:
            self.expected(f"an integer from {low} to {high}")
        self.at = found.end()
        return value

    def real(self, low: Any, high: Any, places: tuple[Any, Any] | None, notation: str) -> Fraction:
        found = FLOAT.match(self.text, self.at)
        if not found or (len(found[1]) > 1 and found[1][0] == "0") or len(found[3] or "") > 8:
            self.expected("a number")
        if notation == ("FIXED" if found[3] else "SCIENTIFIC"):
            self.expected(f"a number in {notation.lower()} notation")
        if places and not whole(places[0]) <= len(found[2] or "") <= whole(places[1]):
            self.expected(f"a number with {places[0]} to {places[1]} decimals")
        if places and found[3] and (len(found[1]) > 1 or found[1] == "0"):
            self.expected("one digit other than 0 before the point")
        value = Fraction(found[0])
        if not number(low) <= value <= number(high):
            self.expected(f"a number from {low} to {high}")
        self.at = found.end()
        return value

    def regex(self, pattern: str) -> str:
        if pattern not in self.patterns:
            plain = re.sub(r"\[:(\w+):\]", lambda name: CLASSES[name[1]], pattern)
            self.patterns[pattern] = re.compile(plain, re.DOTALL)
        found = self.patterns[pattern].match(self.text, self.at)
        if not found:
            self.expected(f"text that matches {pattern!r}")
        self.at = found.end()
        return found[0]


def unescape(found: re.Match[str]) -> str:
    text = found[1]
    return chr(int(text, 8) % 256) if text[0] in "01234567" else ESCAPES.get(text, found[0])


class Translator:
    """Each method takes some tokens, and returns the Python for them."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.tokens = [(found[1], found.start()) for found in TOKEN.finditer(program) if found[1]] + [("", len(program))]
        self.at = 0
        self.names: set[str] = set()

    def line(self) -> int:
        return self.program.count("\n", 0, self.tokens[self.at][1]) + 1

    def peek(self) -> str:
        return self.tokens[self.at][0]

    def accept(self, *wanted: str) -> str:
        token = self.peek()
        if not token or token not in wanted:
            return ""
        self.at += 1
        return token

    def fail(self, what: str) -> NoReturn:
        raise Mistake(f"line {self.line()}: expected {what}, found {self.peek() or 'the end'}")

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(token)

    def then(self, part: Callable[[], Any], after: str = ",") -> Any:
        found = part()
        self.expect(after)
        return found

    def several(self, part: Callable[[], str]) -> list[str]:
        parts = [part()]
        while self.accept(","):
            parts.append(part())
        return parts

    def name(self) -> str:
        if not self.peek()[:1].islower():
            self.fail("a variable")
        self.names.add(self.peek())
        return "v_" + self.accept(self.peek())

    def variable(self) -> tuple[str, str]:
        name = self.name()
        return name, ", ".join(self.then(lambda: self.several(self.sum), "]")) if self.accept("[") else ""

    def setter(self) -> str:
        """A call with `{}` in place of the value."""
        name, place = self.variable()
        return f"{name}.set({{}}, {place.replace('{', '{{').replace('}', '}}')})"

    def atom(self) -> str:
        token = self.peek()
        if self.accept("-"):
            return f"(-{self.power()})"
        if self.accept("("):
            return f"({self.then(self.sum, ')')})"
        if self.accept("STRLEN"):
            self.expect("(")
            return f"len({self.then(self.sum, ')')})"
        if len(token) > 1 and token[0] == '"':
            return repr(re.sub(r"\\([0-7]{1,3}|.)", unescape, self.accept(token)[1:-1], flags=re.DOTALL))
        if token[:1].isdigit() and not (token.isdigit() and token != str(int(token))):
            return self.accept(token) if token.isdigit() else f"Fraction({self.accept(token)!r})"
        return "{}.get({})".format(*self.variable())

    def power(self) -> str:
        code = self.atom()
        while self.accept("^"):
            code = f"({code} ** whole({self.atom()}, 2**64 - 1))"
        return code

    def product(self) -> str:
        code = self.power()
        while sign := self.accept("*", "/", "%"):
            shape = {"*": "(number({}) * number({}))", "/": "divide({}, {})", "%": "remainder({}, {})"}[sign]
            code = shape.format(code, self.power())
        return code

    def sum(self) -> str:
        code = self.product()
        while sign := self.accept("+", "-"):
            code = f"(number({code}) {sign} {self.product()})"
        return code

    def simple_test(self) -> str:
        if self.accept("!"):
            return f"(not {self.simple_test()})"
        if self.accept("ISEOF"):
            return "data.is_at_end()"
        if word := self.accept("MATCH", "UNIQUE", "INARRAY"):
            self.expect("(")
            if word == "MATCH":
                return f"data.is_at_one_of({self.then(self.sum, ')')})"
            if word == "UNIQUE":
                return f"are_unique({', '.join(self.then(lambda: self.several(self.name), ')'))})"
            value = self.then(self.sum)
            return f"{self.then(self.name, ')')}.has({value})"
        start = self.at
        try:
            left = self.sum()
            sign = self.accept("<", ">", "<=", ">=", "==", "!=") or self.fail("a comparison")
            return f"(comparable({left}, {self.sum()}) {sign} 0)"
        except Mistake:
            # A bracket may open a test, and not a number.
            if self.tokens[start][0] != "(":
                raise
            self.at = start + 1
            return f"({self.then(self.test, ')')})"

    def test(self) -> str:
        """`&&` and `||` bind equally, from the left."""
        code = self.simple_test()
        while sign := self.accept("&&", "||"):
            code = f"({code} {'and' if sign == '&&' else 'or'} {self.simple_test()})"
        return code

    def reading(self, word: str) -> str:
        first = self.sum()
        if word == "STRING":
            return f"data.string({first})"
        if word == "REGEX":
            return (self.setter() if self.accept(",") else "{}").format(f"data.regex({first})")
        self.expect(",")
        bounds = f"{first}, {self.sum()}"
        places = "None"
        if word == "FLOATP":
            self.expect(",")
            places = f"({self.then(self.sum)}, {self.sum()})"
        setter = self.setter() if self.accept(",") else "{}"
        if word == "INT":
            return setter.format(f"data.integer({bounds})")
        notation = (self.accept("FIXED", "SCIENTIFIC") or self.fail("FIXED or SCIENTIFIC")) if self.accept(",") else ""
        return setter.format(f"data.real({bounds}, {places}, {notation!r})")

    def loop(self, word: str) -> list[str]:
        rounds = f"rounds{self.at}"
        note = [self.then(self.setter).format(rounds)] if word.endswith("I") else []
        start = [f"{rounds} = 0"]
        if word.startswith("REP"):
            start.append(f"most_{rounds} = whole({self.sum()})")
            goes_on = f"{rounds} < most_{rounds}"
        else:
            goes_on = self.test()
        separator = [f"if {rounds}:", *indented(self.command())] if self.accept(",") else []
        self.expect(")")
        body = [*separator, *self.then(self.block, "END"), f"{rounds} += 1", *note]
        return [*start, *note, f"while {goes_on}:", *indented(body)]

    def command(self) -> list[str]:
        if word := self.accept("SPACE", "NEWLINE", "EOF"):
            return [{"SPACE": "data.string(' ')", "NEWLINE": "data.string('\\n')", "EOF": "data.end()"}[word]]
        line = self.line()
        word = self.accept(*COMMANDS)
        if not word:
            self.fail("a command")
        self.expect("(")
        if word.startswith(("REP", "WHILE")):
            return self.loop(word)
        if word == "IF":
            lines = [f"if {self.then(self.test, ')')}:", *indented(self.block())]
            lines += ["else:", *indented(self.block())] if self.accept("ELSE") else []
            self.expect("END")
            return lines
        if word == "ASSERT":
            lines = [f"if not {self.test()}: raise Invalid('the assertion on line {line} of the validator fails')"]
        elif word == "SET":
            lines = self.several(lambda: str(self.then(self.setter, "=").format(self.sum())))
        elif word == "UNSET":
            lines = [f"{name}.unset()" for name in self.several(self.name)]
        else:
            lines = [self.reading(word)]
        self.expect(")")
        return lines

    def block(self) -> list[str]:
        lines = ["pass"]
        while self.peek() not in ("", "END", "ELSE"):
            lines += self.command()
        return lines

    def whole_program(self) -> str:
        body = self.block()
        if self.peek():
            self.fail("a command")
        arrays = [f"v_{name} = Array({name!r})" for name in sorted(self.names)]
        return "\n".join(["def check(data):", *indented([*arrays, *body, "data.end()"])])


def indented(lines: list[str]) -> list[str]:
    return [" " + line for line in lines]


def main(program: bytes) -> None:
    getattr(sys, "set_int_max_str_digits", id)(0)
    data = Input(sys.stdin.buffer.read().decode("latin-1"))
    scope = dict(globals())
    try:
        exec(Translator(program.decode("latin-1")).whole_program(), scope)  # noqa: S102
        scope["check"](data)
    except Invalid as why:
        print(f"line {data.text.count(chr(10), 0, data.at) + 1}: {why}", file=sys.stderr)
        sys.exit(43)
    except (Mistake, TypeError, ZeroDivisionError, KeyError, SyntaxError, RecursionError, re.error) as why:
        print(f"the validator is at fault: {why}", file=sys.stderr)
        sys.exit(2)
    sys.exit(42)
