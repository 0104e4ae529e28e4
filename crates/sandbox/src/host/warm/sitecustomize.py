"""Holds a starting interpreter, and lets a fork of it go on for each run that judge asks for.

Descriptor 3 is a socket. A request is a letter, then arguments that each end in NUL, and comes with
the run's three streams. A report is a wait status, CPU microseconds, peak KiB, and 1 if the run
is sure to have done what a cold one does. The first report is of the start itself.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WeakReference = sys.modules["_weakref"].ref
# With these, the standard library only tidies its own tables.
LIBRARY_CALLBACKS = ("_destroy", "_remove", "remove", "cb")
# Importing these has no effect that a program could tell from importing them itself.
HARMLESS = (
    "argparse array bisect collections collections.abc copy dataclasses datetime decimal enum fractions "
    "functools heapq io itertools json math operator os pathlib queue random re signal statistics string sys "
    "threading time typing"
)


def leading_imports(script: str) -> "list[str]":
    """The harmless modules that the script imports before it does anything else."""
    names: list[str] = []
    in_docstring = False
    with open(script, "rb") as file:
        lines = file.read(8192).decode(errors="replace").split("\n")[:-1]
    for line in lines:
        if in_docstring or line.startswith('"""'):
            in_docstring ^= line.count('"""') == 1
            continue
        words = line.partition("#")[0].split()
        if not words or words[:2] == ["from", "__future__"]:
            continue
        if line.startswith("from "):
            wanted = words[1:2]
        elif line.startswith("import "):
            wanted = [part.strip().partition(" ")[0] for part in " ".join(words[1:]).split(",")]
        else:
            break
        if ";" in line or not set(wanted) <= set(HARMLESS.split()):
            break
        names += wanted
    return names


def preload(script: str) -> None:
    before = set(sys.modules)
    for name in leading_imports(script):
        __import__(name)
    loaded = set(sys.modules) - before
    if not loaded:
        return
    beside = {name.partition(".")[0] for name in os.listdir(os.path.dirname(os.path.realpath(script)))}
    for name in loaded:
        origin = getattr(sys.modules[name], "__file__", None) or sys.base_prefix
        if name in beside or not origin.startswith(sys.base_prefix):
            give_up(f"a file of the user's may hide the module {name}")


def give_up(why: str) -> None:
    os.write(2, why.encode())
    os._exit(1)


def leave_no_trace() -> bool:
    """Undoes what judge did to get this file run. Returns whether there is a real sitecustomize."""
    folder, _, others = os.environ.pop("PYTHONPATH").partition(":")
    if others:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    return __name__ in sys.modules


def acts_when_freed(thing: "Any") -> bool:
    """Whether something that a program could notice may happen when this object is freed."""
    kind = type(thing)
    if issubclass(kind, type):
        return "__del__" in vars(thing)
    if issubclass(kind, WeakReference):
        callback = WeakReference.__callback__.__get__(thing)
        return callback is not None and getattr(callback, "__name__", "") not in LIBRARY_CALLBACKS
    if kind.__module__ == "_io":
        return kind.__name__ not in ("BytesIO", "StringIO") and not thing.closed and thing.writable()
    if kind.__name__ == "generator":
        # Closing it runs its `finally` and `with` blocks, if it has any.
        return thing.gi_frame is not None and bool(getattr(thing.gi_code, "co_exceptiontable", True))
    return True


def finalizer_probe() -> "Callable[[], bool]":
    """A test, for a run's end, of whether the garbage collector can have had a say in what it did.

    The collector starts at other moments in a fork, and never frees what the host made. So
    finalizers, which also flush unclosed files, would run in another order, or not at all.
    """
    import gc

    if sys.implementation.name == "pypy":
        # It runs finalizers only after a major collection.
        steps: list[object] = []
        vars(gc)["hooks"].on_gc_collect_step = steps.append
        return lambda: bool(steps)

    def collected() -> int:
        return sum(generation["collected"] for generation in gc.get_stats())

    def finds_one() -> bool:
        if collected() != at_start or not gc.get_freeze_count():
            return True
        things = gc.get_objects()
        kinds = {
            kind for kind in set(map(type, things)) if hasattr(kind, "__del__") or issubclass(kind, (type, WeakReference))
        }
        return bool(kinds) and any(acts_when_freed(thing) for thing in things if type(thing) in kinds)

    # The collector would otherwise write to every object, and so copy every page.
    gc.freeze()
    at_start = collected()
    return finds_one


def serve() -> None:
    """Returns in each child, and never in the host."""
    before = set(sys.modules)
    import _socket
    import atexit
    import mmap
    import time

    own_modules: set[str] = set()
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 3)
    is_exact = mmap.mmap(-1, 1)
    has_finalizers = finalizer_probe()

    def vouch() -> None:
        is_exact[0] = not has_finalizers()

    # Being the first that is registered, it is the last to run.
    atexit.register(vouch)
    channel.sendall(b"0 %d 0 1" % (time.process_time() * 1e6))
    while True:
        # Waiting for a child imports modules too.
        if len(sys.modules) != len(before) + len(own_modules):
            own_modules = set(sys.modules) - before
        request, control, _, _ = channel.recvmsg(8192, _socket.CMSG_SPACE(12))
        if not request:
            os._exit(0)
        streams = memoryview(control[0][2]).cast("i").tolist()
        is_exact[0] = False
        child = os.fork()
        for target, stream in enumerate(streams):
            if child == 0:
                os.dup2(stream, target)
            os.close(stream)
        if child == 0:
            channel.close()
            for name in own_modules:
                del sys.modules[name]
            arguments = [os.fsdecode(word) for word in request[1:].split(b"\0")[:-1]]
            sys.argv += arguments
            getattr(sys, "orig_argv", []).extend(arguments)
            return
        _, status, usage = os.wait4(child, 0)
        microseconds = (usage.ru_utime + usage.ru_stime) * 1e6
        channel.sendall(b"%d %d %d %d" % (status, microseconds, usage.ru_maxrss, is_exact[0]))


def main() -> None:
    is_real = leave_no_trace()
    preload(sys.argv[0])
    serve()
    if not is_real:
        raise ImportError(name=__name__)


main()
