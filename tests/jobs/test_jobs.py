from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, text, update

from dance_museum.server import jobs
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.tables import Rig
from dance_museum.server.database import Notes, engine, now, open_session
from dance_museum.server.errors import NotFound, Refusal
from dance_museum.server.jobs import runner
from dance_museum.server.jobs.kinds import KINDS
from dance_museum.server.jobs.tables import Job
from tests.support.museums import both_databases

pytestmark = both_databases


@pytest.fixture
def declare(museum):
    before = set(KINDS)
    yield lambda name, handler, **options: jobs.job(name, queue="quick", **options)(handler)
    for name in KINDS.keys() - before:
        del KINDS[name]


def ask(kind, *subjects, **options):
    with open_session() as session, session.begin():
        for subject in subjects or [""]:
            jobs.enqueue(session, kind, subject, **options)


def rows(*columns):
    with open_session() as session:
        return [tuple(row) for row in session.execute(select(*columns))]


def lose_workers():
    with open_session() as session:
        session.execute(update(Job).values(lease_until=now() - timedelta(seconds=1)))
        session.commit()
        runner.sweep(session)
        session.execute(update(Job).values(run_after=now()))
        session.commit()


def test_a_job_exists_only_if_its_transaction_commits_and_waits_once(declare):
    declare("probe", print)
    with open_session() as session:
        jobs.enqueue(session, "probe", "undone")
        session.rollback()
        session.commit()
    ask("probe", "kept", delay=60)
    assert not runner.run_next(["probe"])
    ask("probe", "kept")
    assert rows(Job.subject) == [("kept",)]
    assert runner.run_next(["probe"])


def test_racing_workers_run_each_job_once(declare):
    done = []
    declare("probe", lambda session, running: done.append(running.subject))
    ask("probe", *map(str, range(30)))

    def drain(_):
        while runner.run_next(["probe"]):
            pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(drain, range(4)))
    assert sorted(done, key=int) == list(map(str, range(30)))


def test_priority_and_waiting_for_other_kinds(declare):
    done = []
    for name, options in (("low", {}), ("high", {"priority": 1}), ("last", {"priority": 2, "waits_for": ("low",)})):
        declare(name, lambda session, running, name=name: done.append(name), **options)
        ask(name)
    while runner.run_next(["low", "high", "last"]):
        pass
    assert done == ["high", "low", "last"]


def test_a_job_asked_for_while_it_runs_runs_again_afterwards(declare):
    declare("probe", print)
    ask("probe")
    with open_session() as session:
        assert runner.claim(session, ["probe"])
    ask("probe")
    assert not runner.run_next(["probe"])
    assert sorted(rows(Job.state)) == [("running",), ("waiting",)]


def test_a_job_that_loses_every_worker_fails_in_the_end(declare):
    reasons = []
    declare("probe", print, on_failure=lambda session, subject, reason: reasons.append(reason))
    ask("probe")
    for _ in range(runner.MAX_ATTEMPTS):
        with open_session() as session:
            assert runner.claim(session, ["probe"])
        lose_workers()
    assert rows(Job.state) == [("failed",)]
    assert reasons == ["Gave up after 3 attempts: its worker stopped, perhaps for lack of memory"]


def test_a_worker_that_lost_its_lease_writes_nothing(declare):
    def too_slow(session, running):
        lose_workers()
        session.add(Rig(name="late"))

    declare("probe", too_slow)
    ask("probe")
    runner.run_next(["probe"])
    assert (rows(Rig.name), rows(Job.state, Job.attempts)) == ([], [("waiting", 1)])


@pytest.mark.parametrize(("error", "attempts"), [(Refusal("No."), 1), (KeyError("bug"), 3)])
def test_a_refusal_fails_at_once_and_a_fault_after_three_attempts(museum, declare, error, attempts):
    def failing(session, running):
        session.add(Rig(name="half done"))
        session.flush()
        raise error

    declare("probe", failing)
    ask("probe")
    museum.work("probe")
    assert (rows(Rig.name), rows(Job.state, Job.attempts)) == ([], [("failed", attempts)])

    declare("probe", print)
    (failed,) = museum.curator.get("/curation/jobs").json()["items"]
    museum.curator.post(f"/curation/jobs/{failed['id']}/retry").raise_for_status()
    museum.work("probe")
    assert rows(Job.id) == []


def test_cancelling_drops_all_of_a_subjects_jobs_but_a_running_one(declare):
    def refusing(session, running):
        raise Refusal("No.")

    for name in ("failed", "running", "waiting", "asked"):
        declare(name, refusing)
    for name in ("failed", "running", "waiting"):
        ask(name, "ours")
    ask("waiting", "theirs")
    runner.run_next(["failed"])
    with open_session() as session:
        runner.claim(session, ["running"])
        jobs.enqueue(session, "asked", "ours")
        jobs.cancel(session, "ours", "failed")
        session.commit()
        assert sorted(rows(Job.kind)) == [("asked",), ("running",), ("waiting",), ("waiting",)]
        jobs.enqueue(session, "failed", "ours")
        jobs.cancel(session, "ours")
        session.commit()
    assert sorted(rows(Job.kind, Job.subject)) == [("running", "ours"), ("waiting", "theirs")]


def test_only_a_failed_job_can_be_retried(declare):
    declare("probe", print)
    ask("probe")
    ((id,),) = rows(Job.id)
    with open_session() as session:
        with pytest.raises(NotFound):
            jobs.retry(session, id)
        session.execute(update(Job).values(state="failed", attempts=3))
        assert jobs.retry(session, id).kind == "probe"
        session.commit()
    assert rows(Job.state, Job.attempts) == [("waiting", 0)]


def test_a_job_that_a_commit_hook_asks_for_is_written_whichever_came_first(declare):
    class Asking(Notes):
        def before_commit(self, session):
            jobs.enqueue(session, "probe", "at the commit")

    declare("probe", print)
    with open_session() as session, session.begin():
        jobs.enqueue(session, "probe", "before")
        Asking.of(session)
    assert sorted(rows(Job.subject)) == [("at the commit",), ("before",)]


def too_slow_or_wrong(session, running):
    session.execute(text("SET LOCAL statement_timeout = 1"))
    session.execute(text("SELECT pg_sleep(5)"))


def too_many_values(session, running):
    session.execute(select(Rig.id).where(Rig.name.in_(["name"] * 300_000)))


@pytest.mark.parametrize("handler", [too_slow_or_wrong, too_many_values])
def test_a_database_error_of_the_jobs_own_making_uses_up_its_attempts(declare, handler):
    declare("probe", handler)
    ask("probe")
    runner.run_next(["probe"])
    ((attempts, message),) = rows(Job.attempts, Job.message)
    assert (attempts, message.partition(":")[0]) == (1, "OperationalError")


def locked_out(session, running):
    impatience = {"sqlite": "PRAGMA busy_timeout = 1", "postgresql": "SET LOCAL lock_timeout = 1"}
    with open_session() as other:
        changes.lock(other)
        session.execute(text(impatience[engine().dialect.name]))
        changes.lock(session)


def cut_off_or_full(session, running):
    fault = {"sqlite": "PRAGMA max_page_count = 1", "postgresql": "SELECT pg_terminate_backend(pg_backend_pid())"}
    session.execute(text(fault[engine().dialect.name])).all()
    session.add(Rig(name="large" * 1_000_000))
    session.flush()


@pytest.mark.parametrize("handler", [locked_out, cut_off_or_full])
def test_a_database_that_is_locked_away_or_full_costs_no_attempt(declare, handler):
    declare("probe", handler)
    ask("probe")
    runner.run_next(["probe"])
    assert rows(Job.attempts, Job.message) == [(0, "Waiting for the disk or the database")]


def test_a_job_fails_even_if_its_failure_cannot_be_noted(museum, declare):
    def refuse(*_):
        raise Refusal("No")

    declare("hopeless", refuse, on_failure=lambda *_: 1 / 0)
    ask("hopeless")
    museum.work("hopeless")
    assert rows(Job.state, Job.message) == [("failed", "No")]
