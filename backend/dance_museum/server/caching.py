"""The one way in which a process keeps what it has worked out from the database.

A result is kept under its arguments and under the version of what it was made from. Each call reads that version
first, and a result of any other version is never returned. So nothing has to be emptied or told of a change, and every
process gives the same answer, whatever it has served before. Results are shared between threads: do not change them.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from dance_museum.server.settings import per_museum

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

#: A result can take a megabyte at 10,000 recordings, and visitors choose the arguments.
MOST_KEPT = 16


@dataclass
class _Slot:
    building: threading.Lock = field(default_factory=threading.Lock)
    #: The version and the result, in one tuple so that no thread sees one without the other.
    held: tuple[Hashable, Any] | None = None


class _Shelf:
    """The results that were asked for most lately. Only those who ask for the same one wait while it is built."""

    def __init__(self, most: int) -> None:
        self.most, self.listing, self.slots = most, threading.Lock(), OrderedDict[Hashable, _Slot]()

    def get(self, key: Hashable, version: Hashable, build: Callable[[Any], T]) -> T:
        with self.listing:
            slot = self.slots[key] = self.slots.pop(key) if key in self.slots else _Slot()
            if len(self.slots) > self.most:
                self.slots.popitem(last=False)
        if (held := slot.held) and held[0] == version:
            return held[1]
        with slot.building:
            if not slot.held or slot.held[0] != version:
                slot.held = version, build(slot.held and slot.held[1])
            return slot.held[1]


def kept(
    version: Callable[[Any], Hashable] | None, most: int = MOST_KEPT
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's results. Its first argument, as a rule a session, is what `version` reads from.

    Without a `version`, all the arguments together name something that never changes.
    """

    def keep(build: Callable[P, T]) -> Callable[P, T]:
        shelf = per_museum(lambda: _Shelf(most))

        @wraps(build)
        def cached(*arguments: P.args, **named: P.kwargs) -> T:
            current, key = (version(arguments[0]), arguments[1:]) if version else (None, arguments)
            return shelf().get((key, *named.items()), current, lambda _: build(*arguments, **named))

        return cached

    return keep


def kept_by_updating(
    version: Callable[[Any], Hashable],
) -> Callable[[Callable[[S, T | None], T]], Callable[[S], T]]:
    """As `kept`, for one result whose builder is also handed the previous one, or None.

    That may only save it work: what it returns must mean the same as if it had started from nothing.
    """

    def keep(update: Callable[[S, T | None], T]) -> Callable[[S], T]:
        shelf = per_museum(lambda: _Shelf(1))
        return lambda source: shelf().get((), version(source), lambda previous: update(source, previous))

    return keep
