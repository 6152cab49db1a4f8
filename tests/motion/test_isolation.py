import contextlib

import psutil
import pytest

from dance_museum.motion import CaptureError, isolation
from dance_museum.motion.limits import check_frame_rate

LIMITS = {"seconds": 30, "memory": 100_000_000}


@pytest.fixture
def program(tmp_path):
    def write(*lines):
        path = tmp_path / "program.py"
        path.write_text("import ctypes, itertools, os, re, signal\ndef main(*given):\n    " + "\n    ".join(lines))
        return path

    return write


def test_what_the_work_prints_does_not_spoil_its_answer(program):
    work = program("os.write(1, b'noise' * 100_000)", "return given[0][::-1]")
    assert isolation.run(work, b"ab" * 500_000, **LIMITS) == b"ba" * 500_000


def test_a_function_raises_its_own_error():
    with pytest.raises(CaptureError, match="frame rate must be above 0"):
        isolation.run(check_frame_rate, -1, **LIMITS)


@pytest.mark.parametrize(
    ("line", "seconds", "failure"),
    [
        ("ctypes.string_at(0)", 30, isolation.Crashed),
        ("os._exit(0)", 30, isolation.Crashed),
        ("os.kill(os.getpid(), signal.SIGKILL)", 30, isolation.Killed),
        ("os.kill(os.getpid(), signal.SIGSTOP)", 0.2, isolation.OutOfTime),
        ("re.match('(a+)+$', 'a' * 99 + 'b')", 0.2, isolation.OutOfTime),
        ("bytearray(300_000_000)", 30, isolation.OutOfMemory),
    ],
)
def test_a_failure_is_named_and_comes_after_the_items_before_it(program, monkeypatch, line, seconds, failure):
    monkeypatch.setattr(isolation, "_GRACE", 0.5)
    items = isolation.stream(program("yield 1", line), **LIMITS | {"seconds": seconds})
    assert next(items) == 1
    with pytest.raises(isolation.Crashed) as raised:
        next(items)
    assert raised.type is failure


def test_closing_a_stream_ends_its_process(program):
    with contextlib.closing(isolation.stream(program("while True: yield os.getpid()"), **LIMITS)) as items:
        child = next(items)
        assert psutil.pid_exists(child)
    assert not psutil.pid_exists(child)


def test_work_that_isolates_a_part_of_itself_keeps_its_limits_and_ends_whole(program, tmp_path):
    inner = tmp_path / "inner.py"
    inner.write_text("import os, time\ndef main(size):\n    bytearray(size)\n    yield os.getpid()\n    time.sleep(60)")
    outer = program(
        "from dance_museum.motion import isolation",
        "yield from isolation.stream(*given, seconds=60, memory=10**10)",
    )
    limits = {"seconds": 30, "memory": 400_000_000}
    with pytest.raises(isolation.OutOfMemory):
        next(isolation.stream(outer, inner, 600_000_000, **limits))
    with contextlib.closing(isolation.stream(outer, inner, 0, **limits)) as items:
        grandchild = psutil.Process(next(items))
    alive = psutil.wait_procs([grandchild], timeout=0.5)[1]
    assert [process.status() for process in alive] in ([], [psutil.STATUS_ZOMBIE])
