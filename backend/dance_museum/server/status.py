"""What the museum says about itself: its name, its health, and metrics."""

from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import REGISTRY, CollectorRegistry, Gauge, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel, Field
from sqlalchemy import func, select

from dance_museum.server.accounts.access import Curator
from dance_museum.server.catalogue.tables import Recording
from dance_museum.server.catalogue.views import public_ids
from dance_museum.server.jobs.clocks import QueueHealth, queue_health
from dance_museum.server.jobs.kinds import Queue
from dance_museum.server.jobs.tables import Job
from dance_museum.server.settings import settings
from dance_museum.server.web.dependencies import Database
from dance_museum.server.web.replies import binary

router = APIRouter(tags=["museum"])


class Health(BaseModel):
    status: Literal["ok", "stuck"] = Field(description="Stuck: a job has been due for a minute, and no worker works")
    pending_jobs: int
    queues: dict[Queue, QueueHealth]


class Museum(BaseModel):
    name: str
    institution: str
    contact: str
    public_url: str
    recordings: int


@router.get("/health")
def get_health(session: Database) -> Health:
    """Whether background work is moving, and how much of it waits."""
    queues = queue_health(session)
    return Health(
        status="stuck" if any(queue.stuck for queue in queues.values()) else "ok",
        pending_jobs=sum(queue.pending for queue in queues.values()),
        queues=queues,
    )


@router.get("/museum")
def get_museum(session: Database) -> Museum:
    """The museum's name, holder and size."""
    described = settings().model_dump(include=set(Museum.model_fields))
    return Museum(**described, recordings=len(public_ids(session)))


@router.get("/curation/metrics", **binary("text/plain"))
def get_metrics(session: Database, _: Curator) -> Response:
    """For Prometheus. It counts drafts too, so it needs a token."""
    registry = CollectorRegistry()
    for name, columns in (("recordings", (Recording.status, Recording.reading_state)), ("jobs", (Job.kind, Job.state))):
        gauge = Gauge(f"dance_museum_{name}", f"Number of {name}", [columns[0].key, "state"], registry=registry)
        for *labels, count in session.execute(select(*columns, func.count()).group_by(*columns)):
            gauge.labels(*labels).set(count)
    stuck = Gauge("dance_museum_queue_stuck", "1 while a queue is stuck", ["queue"], registry=registry)
    for queue, health in queue_health(session).items():
        stuck.labels(queue).set(health.stuck)
    return Response(generate_latest(registry) + generate_latest(REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)
