"""Keeping a site process quick and small."""

import ctypes
import gc
import platform
from importlib import import_module

from dance_museum.server.commands.startup import limit_threads
from dance_museum.server.database import open_session
from dance_museum.server.galleries.collection import current_collection
from dance_museum.server.galleries.trees import tree_json

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def tune_for_serving() -> None:
    # Requests already run side by side, and idle BLAS threads spin.
    limit_threads(1)
    # With Python's own thresholds, a busy site stops about once a second to walk through all that it has cached.
    gc.set_threshold(50_000, 20, 100)
    # glibc would keep, in a pool for each thread, the largest arrays that the thread has ever freed.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def warm_up() -> None:
    """Load what the first visitor of the tree, or of a comparison, would otherwise wait for."""
    with open_session() as session:
        tree_json(current_collection(session), "both", "quartets", "performances")
    import_module("ot")
