import subprocess
import sys

import pytest
from sqlalchemy import select, update

from dance_museum.choreography import dance_bvh
from dance_museum.server import database, jobs, settings, storage
from dance_museum.server.discovery import generations
from dance_museum.server.discovery import jobs as building
from dance_museum.server.discovery.tables import Generation, Signature, Training
from dance_museum.server.jobs import runner
from dance_museum.similarity import network
from tests.support.museums import both_databases

MODELLING = (*building.SIGNING, *building.RETRAINING, "mend_body")


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(network, "_STEP_GROWTH", 0)


def similar(museum, id):
    reply = museum.visitor.get(f"/recordings/{id}/similar").raise_for_status().json()
    return [item["id"] for item in reply["items"]] if reply["state"] == "ready" else reply["state"]


def model(museum):
    return museum.curator.get("/curation/model").raise_for_status().json()


def stored(column):
    with database.open_session() as session:
        return session.scalars(select(column)).all()


def signed(museum, *dances):
    ids = [museum.publish(dance_bvh(key, seed, 3)) for seed, key in enumerate(dances)]
    museum.work(*MODELLING)
    return ids


@both_databases
def test_a_museum_grows_from_nothing(museum):
    assert model(museum) == {"current": None, "work": None, "failure": None}
    assert museum.visitor.get("/motifs").json()["items"] == []
    assert museum.visitor.post("/search", files={"file": dance_bvh("waltz", 9, 3)}).json()["items"] == []

    short = museum.publish(dance_bvh("waltz", 0, 0.5))
    museum.work(*MODELLING)
    first = museum.publish(dance_bvh("waltz", 1, 3))
    assert (similar(museum, short), similar(museum, first)) == ("too_short", "pending")
    museum.work(*MODELLING)
    assert similar(museum, first) == []
    [second] = signed(museum, "charleston")
    assert similar(museum, first) == [second]
    [third] = signed(museum, "waltz")
    assert (similar(museum, short), similar(museum, first)) == ("too_short", [third, second])
    assert (
        set(stored(Signature.generation_id)) == set(stored(Generation.id)) == {model(museum)["current"]["generation"]}
    )


@both_databases
def test_the_old_generation_serves_until_the_new_one_covers_everything(museum, monkeypatch):
    monkeypatch.setattr(building, "BATCH", 1)
    first, second = signed(museum, "waltz", "salsa")
    old = model(museum)["current"]["generation"]
    assert museum.curator.post("/curation/model").json()["work"]["stage"] == "waiting"
    assert runner.run_next(["train"])
    assert runner.run_next(["sign_collection"])
    assert model(museum)["work"] == {"stage": "signing", "progress": 0.5}

    late = museum.publish(dance_bvh("waltz", 7, 3))
    museum.work("sign")
    while model(museum)["current"]["generation"] == old:
        assert set(similar(museum, first)) == {second, late}
        assert runner.run_next(["sign_collection"])
    assert set(similar(museum, first)) == {second, late}


def test_an_upload_signed_while_the_generation_switches_is_signed_again(museum, monkeypatch):
    [first] = signed(museum, "waltz")
    museum.curator.post("/curation/model")
    museum.work("train")
    late, signature_row = museum.publish(dance_bvh("salsa", 1, 3)), generations.signature_row

    def overtaken(*arguments):
        monkeypatch.setattr(generations, "signature_row", signature_row)
        row = signature_row(*arguments)
        museum.work("sign_collection", "remove_old_models")
        return row

    monkeypatch.setattr(generations, "signature_row", overtaken)
    museum.work("sign")
    assert similar(museum, first) == [late]
    assert len(set(stored(Signature.generation_id))) == 1


@pytest.mark.parametrize("first_model", [True, False])
def test_a_retraining_asked_for_during_a_training_follows_it(museum, monkeypatch, first_model):
    museum.publish() if first_model else signed(museum, "waltz")
    train, trainings = building.training.train, []

    def interrupted(*arguments):
        trainings.append(train(*arguments))
        if len(trainings) == 1:
            museum.curator.post("/curation/model")
        return trainings[-1]

    monkeypatch.setattr(building.training, "train", interrupted)
    museum.curator.post("/curation/model")
    museum.work(*MODELLING)
    assert len(trainings) == 2


def test_small_growth_keeps_the_model_but_an_erasure_never_does(museum):
    ids = signed(museum, *["waltz", "salsa"] * 5)
    born = model(museum)["current"]["generation"]
    [added] = signed(museum, "twist")
    assert len(similar(museum, added)) == 10
    assert model(museum)["current"].items() >= {"generation": born, "changes": 1, "signed": 11}.items()

    museum.curator.post(f"/curation/recordings/{ids[0]}/erase").raise_for_status()
    assert ids[0] not in similar(museum, added)
    museum.work(*MODELLING)
    assert len(stored(Generation.id)) == 1
    assert born not in stored(Generation.id)


def test_erasing_the_last_recording_leaves_no_model(museum):
    [only] = signed(museum, "waltz")
    museum.curator.post(f"/curation/recordings/{only}/erase").raise_for_status()
    museum.work(*MODELLING)
    assert stored(Generation.id) == []


def test_a_recording_trimmed_too_short_leaves_the_index(museum):
    first, second = signed(museum, "waltz", "salsa")
    assert similar(museum, first) == [second]
    museum.edit(second, trim_end=0.4)
    museum.work("read", "sign")
    assert (similar(museum, first), similar(museum, second)) == ([], "too_short")


@pytest.mark.parametrize("model_first", [True, False])
def test_a_lost_body_stops_no_other_is_not_counted_as_signed_and_is_made_again(museum, model_first):
    first, second = signed(museum, "waltz", "salsa") if model_first else (museum.publish(), museum.publish())
    lost = museum.publish()
    storage.remove(storage.derived_key(lost))
    museum.work(*(kind for kind in MODELLING if kind != "mend_body"))
    assert (similar(museum, first), model(museum)["current"]["signed"], model(museum)["failure"]) == ([second], 2, None)
    assert ("sign", "failed") in [
        (job["kind"], job["state"]) for job in museum.curator.get("/curation/jobs").json()["items"]
    ]
    museum.work(*MODELLING)
    assert sorted(similar(museum, lost)) == sorted([first, second])


def test_a_model_of_another_format_is_never_loaded_and_is_replaced(museum):
    [first] = signed(museum, "waltz")
    with database.open_session() as session, session.begin():
        session.execute(update(Generation).values(format=0))
        session.execute(update(Training).values(model=b"of an earlier release"))
    assert similar(museum, first) == "pending"
    [second] = signed(museum, "salsa")
    assert similar(museum, first) == [second]
    assert len(stored(Generation.id)) == 1


def test_after_an_upgrade_the_old_model_serves_until_its_successor_is_trained_unasked(museum):
    first, second = signed(museum, "waltz", "salsa")
    old = model(museum)["current"]["generation"]
    with database.open_session() as session, session.begin():
        session.execute(update(Generation).values(format=generations.OLDEST_FORMAT))
        jobs.emit(session, jobs.Event.START)
    assert (similar(museum, first), model(museum)["current"]["generation"]) == ([second], old)
    museum.work(*MODELLING)
    assert (similar(museum, first), stored(Generation.format)) == ([second], [generations.FORMAT])


def test_the_papers_preset_ranks_by_emd(museum, monkeypatch):
    monkeypatch.setattr(settings.settings(), "model_preset", "paper")
    first, *_ = signed(museum, "waltz", "salsa", "twist")
    default, by_emd = (museum.visitor.get(f"/recordings/{first}/similar?ranking={by}") for by in ("default", "emd"))
    assert model(museum)["current"]["preset"] == "paper"
    assert len(default.json()["items"]) == 2
    assert default.json() == by_emd.json()


def test_the_web_process_never_imports_torch():
    program = """
import sys, numpy
from dance_museum.server.app import create_app
from dance_museum.similarity.transport import transport
create_app()
transport(*numpy.eye(2), 1 - numpy.eye(2))
print("ot" in sys.modules, "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["True", "False"]
