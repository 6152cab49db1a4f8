from fastapi import APIRouter

from dance_museum.server.discovery import advice, atlas, comparison, phrases, similar

router = APIRouter()
for subject in (similar, comparison, phrases, atlas, advice):
    router.include_router(subject.router)
