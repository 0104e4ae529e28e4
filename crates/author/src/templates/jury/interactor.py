# Plays the jury of {problem}. The case's input, which the solution never sees, is in the file that the
# first argument names. What you print goes to the solution, and what it prints is your standard input.
# Exit with 0 to accept it, and with 1 to reject it. What you print on stderr is shown beside the verdict.

import sys
from pathlib import Path


def main() -> None:
    _secret: list[str] = Path(sys.argv[1]).read_text().split()
    # Tell the solution something: print(_secret[0], flush=True)
    # Hear its next line: sys.stdin.readline().split()
    print("it is still the template; write the jury's side in it", file=sys.stderr)
    sys.exit(3)


main()
