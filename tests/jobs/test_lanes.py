import sys

from sqlalchemy import insert, select

from dance_museum.server import database
from dance_museum.server.jobs.tables import Job
from tests.support.museums import opened
from tests.support.servers import Command, eventually

PROGRAM = """
import time
from dance_museum.server import jobs
jobs.job("endless film", queue="film")(lambda session, running: time.sleep(3600))
jobs.job("training", queue="slow")(lambda session, running: None)
import dance_museum.__main__
"""


def ask_for(kind):
    with database.open_session() as session, session.begin():
        session.execute(insert(Job).values(kind=kind, subject="", run_after=database.now()))


def jobs_of(kind):
    with database.open_session() as session:
        return session.execute(select(Job.state, Job.attempts).filter_by(kind=kind)).all()


def test_a_slow_worker_trains_during_a_film_and_hands_the_film_back_when_stopped(tmp_path):
    with opened(data_dir=tmp_path):
        with Command("worker", "--queue", "slow", program=(sys.executable, "-c", PROGRAM), data_dir=tmp_path) as worker:
            ask_for("endless film")
            eventually(lambda: jobs_of("endless film") == [("running", 1)])
            ask_for("training")
            eventually(lambda: jobs_of("training") == [])
            assert jobs_of("endless film") == [("running", 1)]
        assert (worker.process.returncode, jobs_of("endless film")) == (0, [("waiting", 0)])
