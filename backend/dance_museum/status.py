"""What the museum says about itself."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from dance_museum import jobs
from dance_museum.catalogue.views import public_ids
from dance_museum.settings import settings
from dance_museum.web.dependencies import Database

router = APIRouter(tags=["museum"])


class Health(BaseModel):
    status: Literal["ok"]
    pending_jobs: int


class Museum(BaseModel):
    name: str
    institution: str
    contact: str
    public_url: str
    recordings: int


@router.get("/health")
def get_health(session: Database) -> Health:
    return Health(status="ok", pending_jobs=jobs.pending(session))


@router.get("/museum")
def get_museum(session: Database) -> Museum:
    described = settings().model_dump(include=set(Museum.model_fields))
    return Museum(**described, recordings=len(public_ids(session)))
