import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dance_museum.server.caching import kept, kept_by_updating


def version(source):
    return source["version"]


def test_a_result_serves_only_its_own_version_and_arguments():
    made = kept(version)(lambda source, name: [source["text"], name])
    first = made({"version": 2, "text": "old"}, "a")
    assert made({"version": 2, "text": "unread"}, "a") is first
    assert made({"version": 2, "text": "old"}, "b") == ["old", "b"]
    assert made({"version": 3, "text": "new"}, "a") == ["new", "a"]
    assert made({"version": 1, "text": "restored"}, "a") == ["restored", "a"]


def test_the_result_that_was_asked_for_least_lately_makes_room():
    built = []
    made = kept(None, most=2)(built.append)
    for name in "abacab":
        made(name)
    assert built == list("abcb")


def test_a_builder_is_handed_the_last_result_that_was_finished():
    made = kept_by_updating(version)(lambda source, previous: [*(previous or []), 1 / source["version"]])
    assert made({"version": 1}) == made({"version": 1}) == [1]
    with pytest.raises(ZeroDivisionError):
        made({"version": 0})
    assert made({"version": 2}) == [1, 0.5]


def test_a_result_is_built_once_and_holds_up_no_other():
    begun, finish, built = threading.Event(), threading.Event(), []

    @kept(None)
    def made(name):
        built.append(name)
        if name == "slow":
            begun.set()
            assert finish.wait(30)
        return name

    with ThreadPoolExecutor(4) as pool:
        slow = [pool.submit(made, "slow") for _ in range(4)]
        assert begun.wait(30)
        assert made("quick") == "quick"
        finish.set()
    assert ([each.result() for each in slow], built) == (["slow"] * 4, ["slow", "quick"])
