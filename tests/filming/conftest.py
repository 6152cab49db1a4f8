import pytest

from dance_museum import video
from tests.filming.films import Watcher


@pytest.fixture
def watcher(monkeypatch):
    monkeypatch.setattr(video, "watch", counting := Watcher(video.watch))
    return counting
