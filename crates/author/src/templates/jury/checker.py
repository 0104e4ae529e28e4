# Decides whether an output of {problem} is right. Exit with 0 to accept it, and with 1 to reject it.
# What you print on stderr is shown beside the verdict.

import sys
from pathlib import Path


def main() -> None:
    _given, output, answer = (Path(path).read_text(errors="replace").split() for path in sys.argv[1:4])
    if output != answer:
        sys.exit("the output is not the answer")


main()
