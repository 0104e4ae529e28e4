"""Runs the programs in programs.json as one validator of the problem package format.

They may speak the protocol of testlib, CMS, Library Checker or Kattis.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from typing import IO, Any, NamedTuple

ACCEPTED, REJECTED = 42, 43
HERE = os.path.dirname(os.path.abspath(__file__))
# BAPCtools adds these when it validates an answer. A checker of another protocol would take them for files.
DEFAULT_FLAGS = ("case_sensitive", "space_change_sensitive")


class Case(NamedTuple):
    input: str
    answer: str
    feedback: str
    output: str
    arguments: list[str]
    # The case's points, if a part of them can be earned.
    worth: float | None
    points_are: str | None


def run(
    program: Any, files: list[str], more: list[str], stdin: IO[bytes] | None, stdout: int | None
) -> subprocess.CompletedProcess[bytes]:
    command = [word.replace("{here}", HERE) for word in program["command"]]
    command += files + program["arguments"] + more
    # An interactor must outlive a solution that stops reading.
    return subprocess.run(
        command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, restore_signals=False, check=False
    )


def validate_input(validator: Any) -> int:
    arguments = [word.replace("{input}", "input.txt") for word in sys.argv[1:]]
    with open("input.txt", "w+b") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        done = run(validator, [], arguments, copy, None)
    sys.stderr.buffer.write(done.stderr)
    valid = ACCEPTED if validator["protocol"] == "kattis" else 0
    return ACCEPTED if done.returncode == valid else REJECTED


def share_of_points(number: float, case: Case) -> float:
    if case.points_are == "percent":
        return number / 100
    if case.points_are == "points" or (case.points_are is None and number > 1):
        return number / case.worth if case.worth else float(number > 0)
    return number


def share_earned(protocol: str, done: subprocess.CompletedProcess[bytes], case: Case) -> float:
    """From 0 to 1. It exits, with a judge error, if the program gave no verdict."""
    said, code = done.stderr.decode(errors="replace"), done.returncode
    with open(os.path.join(case.feedback, "judgemessage.txt"), "ab") as message:
        message.write(done.stderr)
    if protocol == "kattis" and code in (ACCEPTED, REJECTED):
        return float(code == ACCEPTED)
    if protocol == "cms" and code == 0:
        return float(done.stdout.split()[0])
    if protocol == "librarychecker" and code >= 0:
        return float(code == 0)
    if protocol == "testlib":
        if percent := re.match(r"partially correct \(([\d.]+)", said):
            return float(percent[1]) / 100
        if code in (0, 7) and (points := re.search(r"^points (\S+)", said, re.MULTILINE)):
            return share_of_points(float(points[1]), case)
        if code == 7:
            return share_of_points(float(said.split()[0]), case)
        crashed = "Traceback (most recent call last)" in said or 'Exception in thread "' in said
        if code in (0, 1, 2, 4, 8) and (not crashed or "AssertionError" in said):
            return float(code == 0)
    sys.exit(f"a program of the jury exited with code {code}: {said}")


def interact(interactor: Any, case: Case) -> float:
    open(case.output, "wb").close()
    if interactor["protocol"] == "kattis":
        done = run(interactor, [case.input, case.answer, case.feedback], case.arguments, None, None)
    else:
        done = run(interactor, [case.input, case.output, case.answer], [], None, None)
    return share_earned(interactor["protocol"], done, case)


def check(checker: Any, case: Case) -> float:
    files = {
        "kattis": [case.input, case.answer, case.feedback],
        "cms": [case.input, case.answer, case.output],
    }.get(checker["protocol"], [case.input, case.output, case.answer])
    with open(case.output, "rb") as output:
        arguments = [word for word in case.arguments if checker["protocol"] == "kattis" or word not in DEFAULT_FLAGS]
        done = run(checker, files, arguments, output, subprocess.PIPE)
    return share_earned(checker["protocol"], done, case)


def validate_output(programs: Any, files: list[str]) -> int:
    arguments = sys.argv[4:]
    # The case's points come as `worth=N` if a part of them can be earned, and else as `whole=N`.
    told = arguments.pop(0) if arguments and arguments[0].startswith(("worth=", "whole=")) else ""
    points = float(told.partition("=")[2]) if told else None
    worth = points if told.startswith("worth=") else None
    case = Case(files[0], files[1], files[2] + "/", "output", arguments, worth, programs["points_are"])
    # A checker that is not told of this folder looks for it here.
    os.symlink(case.feedback, "feedback")
    if programs["interactor"]:
        share = interact(programs["interactor"], case)
    else:
        share = 1.0
        with open(case.output, "wb") as output:
            shutil.copyfileobj(sys.stdin.buffer, output)
    for checker in programs["checkers"]:
        if share >= 1:
            share = check(checker, case)
    if share >= 1 - 1e-9:
        share = 1
    elif share <= 0 or worth is None:
        return REJECTED
    if points is not None and programs["gives_points"]:
        with open(os.path.join(case.feedback, "score.txt"), "w") as score:
            print(share * points, file=score)
    elif share < 1:
        with open(os.path.join(case.feedback, "score_multiplier.txt"), "w") as score:
            print(share, file=score)
    return ACCEPTED


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    with open(os.path.join(HERE, "programs.json")) as file:
        programs = json.load(file)
    files = [os.path.abspath(path) for path in sys.argv[1:4]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if "validator" in programs:
            for name, text in programs["files"]:
                with open(name, "w") as file:
                    file.write(text)
            return validate_input(programs["validator"])
        return validate_output(programs, files)


if __name__ == "__main__":
    sys.exit(main())
