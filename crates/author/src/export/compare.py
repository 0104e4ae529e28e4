"""Compares an output with its answer as judge does: compare.py INPUT OUTPUT ANSWER RULES

RULES is JSON. It exits with 0 if they match, and with 1 if they do not.
"""

from __future__ import annotations

import json
import math
import re
import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import zip_longest
from typing import Any

INTEGER = re.compile(rb"[+-]?\d+")
NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,9})?")
UNBOUNDED = Context(Emax=MAX_EMAX, Emin=MIN_EMIN)


def without_forgiven_spacing(text: bytes, spacing: str) -> bytes:
    if spacing == "exact":
        return text
    if spacing == "tokens":
        return b" ".join(text.split())
    text = text.replace(b"\r\n", b"\n")
    if spacing == "strict":
        return text[:-1] if text.endswith(b"\n") else text
    if spacing == "lines":
        text = b"\n".join(line.rstrip() for line in text.split(b"\n"))
    if spacing == "words":
        text = b"\n".join(b" ".join(line.split()) for line in text.split(b"\n"))
    return text.rstrip(b"\n")


def pieces(path: str, rules: Any) -> list[bytes]:
    """Its words, and the spacing between them."""
    with open(path, "rb") as file:
        text = file.read()
    if rules["skips_mark"] and text.startswith(b"\xef\xbb\xbf"):
        text = text[3:]
    text = without_forgiven_spacing(text.lower() if rules["ignore_case"] else text, rules["spacing"])
    return sorted(text.split()) if rules["unordered"] else re.split(rb"(\s+)", text)


def is_close(got: bytes, expected: bytes, tolerance: Any) -> bool:
    if not (tolerance and NUMBER.fullmatch(got) and NUMBER.fullmatch(expected)):
        return False
    if INTEGER.fullmatch(got) and INTEGER.fullmatch(expected) and not tolerance["integers_too"]:
        return Decimal(got.decode()) == Decimal(expected.decode())
    output, answer, absolute = float(got), float(expected), tolerance["absolute"]
    if math.isinf(output) or math.isinf(answer):
        if tolerance["integers_too"]:
            return False
        # Numbers that are too large for a double are divided by the answer's power of ten.
        power = Decimal(expected.decode()).adjusted()
        output, answer = (float(Decimal(number.decode()).scaleb(-power, UNBOUNDED)) for number in (got, expected))
        absolute = 0
    allowed: float = max(absolute, tolerance["relative"] * abs(answer))
    # Reading rounds both numbers, and that must not fail a difference of exactly the tolerance.
    rounding = min(2 * sys.float_info.epsilon * max(abs(answer), allowed), allowed * 1e-3)
    return abs(output - answer) <= allowed + rounding


def main() -> None:
    rules = json.loads(sys.argv[4])
    output, answer = pieces(sys.argv[2], rules), pieces(sys.argv[3], rules)
    first = {"Integer": INTEGER, "YesOrNo": re.compile(b"yes|no")}.get(rules["single_token"])
    if first and first.fullmatch(answer[0]):
        answer = answer[:1]
    for got, expected in zip_longest(output, answer, fillvalue=b""):
        if got != expected and not is_close(got, expected, rules["tolerance"]):
            wanted, given = (piece[:40].decode(errors="replace") for piece in (expected, got))
            sys.exit(f"expected {wanted!r}, got {given!r}")


if __name__ == "__main__":
    main()
