"""What the model tells curators: its own state, likely duplicates, and which dance a recording may be."""

from collections import Counter
from datetime import datetime
from typing import Literal

from pydantic import Field
from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from dance_museum.server.accounts.access import curators_router
from dance_museum.server.catalogue import changes
from dance_museum.server.catalogue.views import DanceBrief, RecordingSummary, View, load_summaries
from dance_museum.server.catalogue.visibility import Viewer, find_recording
from dance_museum.server.curation.tables import Dismissal
from dance_museum.server.discovery import generations
from dance_museum.server.discovery.index import current_index
from dance_museum.server.discovery.jobs import (
    changes_before_retraining,
    changes_since,
    comparable_bodies,
    known_bodies,
    retrain,
)
from dance_museum.server.discovery.similar import Neighbour, State, neighbours, state_of
from dance_museum.server.discovery.tables import Duplicate, DuplicateCheck, Generation, Signature
from dance_museum.server.errors import NotFound
from dance_museum.server.jobs.tables import Job
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.paging import Page, Paging

_CURATOR = Viewer(curator=True)
_VOTERS = 7

router = curators_router()


class LikelyDuplicate(View):
    first: RecordingSummary
    second: RecordingSummary
    agreement: float = Field(description="How closely the two move frame by frame, up to 1")
    offset: float = Field(description="The first begins this many seconds into the second; it may be negative")


class SuggestedDance(View):
    dance: DanceBrief
    share: float = Field(description="Of the neighbours' votes, which are weighted by nearness")
    neighbours: int


class Suggestions(View):
    state: State
    duplicates: list[LikelyDuplicate] = Field(description="In each, this recording is the first")
    dances: list[SuggestedDance] = Field(description="The likeliest first")
    neighbours: list[Neighbour] = Field(description="The public recordings that voted")


class CurrentModel(View):
    generation: int
    created_at: datetime
    preset: str
    seed: int
    training_seconds: float
    trained_on: int = Field(description="Recordings in the museum when it was trained")
    signed: int
    motion_motifs: int
    style_motifs: int
    changes: int = Field(description="Performances added, removed or changed since")
    changes_before_retraining: int


class ModelWork(View):
    stage: Literal["waiting", "training", "signing"]
    progress: float = Field(description="Of this stage, 0 to 1")


class ModelState(View):
    current: CurrentModel | None
    work: ModelWork | None = Field(description="On the next generation")
    failure: str | None = Field(description="Why the last attempt to build one failed")


def _described(session: Session, pairs: list[Duplicate], first: str | None = None) -> list[LikelyDuplicate]:
    shown = load_summaries(session, {id for pair in pairs for id in (pair.first_id, pair.second_id)}, _CURATOR)
    described = []
    for pair in pairs:
        if pair.first_id in shown and pair.second_id in shown:
            one, other, offset = shown[pair.first_id], shown[pair.second_id], pair.offset
            if other.id == first:
                one, other, offset = other, one, -offset
            described.append(LikelyDuplicate(first=one, second=other, agreement=pair.agreement, offset=offset))
    return described


@router.get("/duplicates")
def list_duplicates(session: Database, paging: Paging) -> Page[LikelyDuplicate]:
    """Pairs of recordings, drafts too, that seem to hold the same take."""
    key = (Duplicate.agreement, Duplicate.first_id, Duplicate.second_id)
    return paging.page(_described(session, paging.rows(session, select(Duplicate), key, descending=True)))


@router.delete("/duplicates/{first}/{second}", status_code=204)
def dismiss_duplicate(session: Database, first: str, second: str) -> None:
    """Stop reporting two recordings as one take, until the file of either is replaced."""
    changes.lock(session)
    pair = session.get(Duplicate, tuple(sorted((first, second))))
    if pair is None:
        raise NotFound("These two recordings are not reported as duplicates.")
    session.merge(Dismissal(first_id=pair.first_id, second_id=pair.second_id))
    session.delete(pair)
    session.commit()


@router.get("/recordings/{id}/suggestions")
def get_suggestions(session: Database, id: str) -> Suggestions:
    """Whether this take is in the museum already, and which dance its nearest public recordings are."""
    recording, index = find_recording(session, id, _CURATOR), current_index(session)
    state = state_of(index, recording)
    if state != "ready":
        return Suggestions(state=state, duplicates=[], dances=[], neighbours=[])
    check = session.get(DuplicateCheck, id)
    pairs = select(Duplicate).where(or_(Duplicate.first_id == id, Duplicate.second_id == id))
    voters = neighbours(session, index.nearest(index.fingerprint(id), index.among(without=recording), _VOTERS))
    dances = {voter.dance.id: voter.dance for voter in voters if voter.dance}
    votes, counts = dict.fromkeys(dances, 0.0), Counter[str]()
    for voter in voters:
        if voter.dance:
            votes[voter.dance.id] += 1 / (voter.distance + 0.05) ** 2
            counts[voter.dance.id] += 1
    return Suggestions(
        state="ready" if check and check.body_hash == recording.body_hash else "pending",
        duplicates=_described(session, list(session.scalars(pairs.order_by(Duplicate.agreement.desc()))), id),
        dances=[
            SuggestedDance(dance=dances[dance], share=votes[dance] / sum(votes.values()), neighbours=counts[dance])
            for dance in sorted(votes, key=lambda dance: -votes[dance])
        ],
        neighbours=voters,
    )


def _current_model(session: Session, generation: Generation) -> CurrentModel:
    model, known = generations.model_of(generation.id), known_bodies(session, generation)
    signed = select(func.count()).where(Signature.generation_id == generation.id)
    return CurrentModel(
        **{name: getattr(generation, name) for name in ("created_at", "preset", "seed", "training_seconds")},
        generation=generation.id,
        trained_on=sum(len(bodies.split()) for bodies in known),
        signed=session.execute(signed).scalar_one(),
        motion_motifs=len(model.motion.vocabulary),
        style_motifs=len(model.style.vocabulary),
        changes=changes_since(known, set(comparable_bodies(session))),
        changes_before_retraining=changes_before_retraining(len(known)),
    )


@router.get("/model")
def get_model(session: Database) -> ModelState:
    """The model in use, and how far the next has come."""
    rows = session.scalars(select(Job).where(Job.kind.in_(("train", "sign_collection")))).all()
    active = {(job.kind, job.state): job for job in rows}
    current, newest, work = generations.current(session), generations.newest(session), None
    if training := active.get(("train", "running")):
        work = ModelWork(stage="training", progress=training.progress or 0)
    elif newest and active.keys() & {("sign_collection", "running"), ("sign_collection", "waiting")}:
        work = ModelWork(stage="signing", progress=generations.coverage(session, newest))
    elif ("train", "waiting") in active:
        work = ModelWork(stage="waiting", progress=0)
    return ModelState(
        current=_current_model(session, current) if current else None,
        work=work,
        failure=next((job.message for job in rows if job.state == "failed"), None),
    )


@router.post("/model", status_code=202)
def retrain_model(session: Database) -> ModelState:
    """Train a new generation now. The current one serves until the new one is ready."""
    retrain(session)
    session.commit()
    return get_model(session)
