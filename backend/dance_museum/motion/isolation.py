"""Runs native code in a process of its own, so that a crash, a hang or a lack of memory fails one file only.

That process runs this file as a program. To start at once, it imports little, and nothing of the museum's.
"""

import faulthandler
import os
import pickle
import re
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import SourceFileLoader
from types import GeneratorType, ModuleType
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

#: A function at the top of a module, or a Python file with a `main`. A file starts sooner, because the packages around
#: it are not imported.
Work = Callable[..., object] | os.PathLike[str]

_INSIDE = "ISOLATED_BY_DANCE_MUSEUM"
_ENVIRONMENT = {
    _INSIDE: "1",
    # Writing a backtrace needs memory, and can hang where there is none.
    "RUST_BACKTRACE": "0",
    # Each further arena or thread reserves address space, which counts against the limit.
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_LAST_WORDS_BYTES = 20_000
_SECONDS_TO_START = 120
#: A process that has been paused cannot keep its own time limit. Its parent ends it this many seconds later.
_GRACE = 5


class Crashed(Exception):
    """The process ended without an answer. The message is the last that it printed, and is not for curators."""


class OutOfTime(Crashed):
    pass


class OutOfMemory(Crashed):
    pass


class Killed(Crashed):
    """Something else ended it, as the system does when the whole machine runs out of memory."""


def run(work: Work, *arguments: object, seconds: float, memory: int) -> Any:
    """What `work(*arguments)` returns. See `stream` for the limits and errors."""
    [result] = stream(work, *arguments, seconds=seconds, memory=memory)
    return result


def stream(work: Work, *arguments: object, seconds: float, memory: int) -> Generator[Any, None, None]:
    """What `work(*arguments)` yields, as it comes. Closing the generator ends the process.

    Each item may take `seconds`. On Linux the work may use `memory` bytes, beyond its arguments and what its module
    imports. Arguments, items and exceptions travel as pickles. Raises what the work raises, or `Crashed`.
    """
    import signal
    import subprocess
    import tempfile

    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    # Work may isolate a part of itself in turn. All of it is one process group, and ends together.
    group = 0 if sys.platform != "win32" and _INSIDE not in os.environ else None
    with (
        tempfile.TemporaryFile() as printed,
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=printed, env=os.environ | _ENVIRONMENT, process_group=group
        ) as child,
    ):
        assert child.stdin
        try:
            with _deadline(child, _SECONDS_TO_START):
                with suppress(BrokenPipeError), child.stdin:
                    pickle.dump((sys.path, seconds, memory), child.stdin)
                    pickle.dump((work if callable(work) else os.fspath(work), arguments), child.stdin)
                kind, value = _receive(child, printed)
            while kind in ("started", "item"):
                if kind == "item":
                    yield value
                with _deadline(child, seconds):
                    kind, value = _receive(child, printed)
        finally:
            if group is not None:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
    if kind == "error":
        raise OutOfMemory if isinstance(value, MemoryError) else value


@contextmanager
def _deadline(child: "Popen[bytes]", seconds: float) -> Iterator[None]:
    import threading

    passed = threading.Event()

    def end() -> None:
        passed.set()
        child.kill()

    timer = threading.Timer(seconds + _GRACE, end)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Killed:
        if passed.is_set():
            raise OutOfTime from None
        raise
    finally:
        timer.cancel()


def _receive(child: "Popen[bytes]", printed: IO[bytes]) -> tuple[str, Any]:
    import signal

    assert child.stdout
    try:
        return pickle.load(child.stdout)
    except (EOFError, pickle.UnpicklingError):
        status = child.wait()
        printed.seek(max(printed.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES, 0))
        words = printed.read().decode(errors="replace")
    if re.search(r"^Timeout \(", words, re.MULTILINE):
        raise OutOfTime(words)
    if sys.platform != "win32" and -status in (signal.SIGKILL, signal.SIGTERM):
        raise Killed(words)
    raise OutOfMemory(words) if re.search(r"MemoryError|memory allocation|bad_alloc", words) else Crashed(words)


def _serve() -> None:
    # What the work prints must not mix with its answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(kind: str, value: object) -> None:
        faulthandler.cancel_dump_traceback_later()
        pickle.dump((kind, value), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()

    # This watchdog needs neither the interpreter's lock nor a living parent.
    faulthandler.dump_traceback_later(_SECONDS_TO_START, exit=True)
    sys.path[:], seconds, memory = pickle.load(sys.stdin.buffer)
    try:
        work, arguments = pickle.load(sys.stdin.buffer)
        if isinstance(work, str):
            SourceFileLoader("program", work).exec_module(program := ModuleType("program"))
            work = program.main
        _limit_memory(memory)
        send("started", None)
        faulthandler.dump_traceback_later(seconds, exit=True)
        result = work(*arguments)
        for item in result if isinstance(result, GeneratorType) else [result]:
            send("item", item)
            faulthandler.dump_traceback_later(seconds, exit=True)
        send("end", None)
    except Exception as error:
        import traceback

        error.add_note("In the isolated process:\n" + "".join(traceback.format_tb(error.__traceback__)))
        send("error", error)
    # Some libraries crash when their objects are freed.
    os._exit(0)


def _limit_memory(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as pages:  # noqa: PTH123
            limit = int(pages.read().split()[0]) * resource.getpagesize() + memory
        inherited, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (limit if inherited < 0 else min(limit, inherited), ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    _serve()
