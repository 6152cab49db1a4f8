from datetime import timedelta

from sqlalchemy import update

from dance_museum.server import storage
from dance_museum.server.database import now, open_session
from dance_museum.server.jobs import clocks
from dance_museum.server.jobs.tables import Clock
from dance_museum.server.settings import settings
from tests.support.servers import run


def test_check_finds_each_kind_of_fault_and_rebuild_mends_what_is_derived(museum):
    changed, lost, posterless = (museum.record(museum.publish()) for _ in range(3))
    files = settings().data_dir / "files"
    assert run("check", data_dir=settings().data_dir).returncode == 0

    flipped = files / storage.original_key(changed["sha256"])
    sound = flipped.read_bytes()
    flipped.write_bytes(sound.replace(b"1", b"2", 1))
    (files / storage.original_key(lost["sha256"])).rename(files / "originals/stray")
    (poster,) = files.glob(f"derived/{posterless['id']}/bodies/*.jpg")
    poster.unlink()
    storage.write(storage.derived_key("nobody", "left.npz"), b"x")
    done = run("check", data_dir=settings().data_dir)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        f"changed\t{storage.original_key(changed['sha256'])}",
        f"missing\t{poster.relative_to(files)}",
        f"missing\t{storage.original_key(lost['sha256'])}",
        "orphaned\tderived/nobody/left.npz",
        "orphaned\toriginals/stray",
    ]
    assert museum.visitor.get(f"/recordings/{posterless['id']}/poster").status_code == 503

    flipped.write_bytes(sound)
    (files / "originals/stray").rename(files / storage.original_key(lost["sha256"]))
    storage.remove("derived")
    assert run("rebuild", "--no-wait", data_dir=settings().data_dir).returncode == 0
    museum.work()
    assert run("check", data_dir=settings().data_dir).stdout == ""
    assert len(museum.visitor.get(f"/recordings/{posterless['id']}/similar").json()["items"]) == 2


def test_the_weekly_check_shows_damage_to_curators(museum):
    storage.remove(storage.original_key(museum.record(museum.publish())["sha256"]))

    def failures_after(days):
        with open_session() as session:
            clocks.start_scheduled(session)
            session.execute(update(Clock).values(at=now() - timedelta(days=days)))
            clocks.start_scheduled(session)
        museum.work("check")
        return [
            job["message"] for job in museum.curator.get("/curation/jobs").json()["items"] if job["kind"] == "check"
        ]

    assert failures_after(6) == []
    (message,) = failures_after(8)
    assert "is missing" in message
    assert 'dance_museum_jobs{kind="check",state="failed"} 1.0' in museum.curator.get("/curation/metrics").text
