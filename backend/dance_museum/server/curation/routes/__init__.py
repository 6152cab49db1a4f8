from fastapi import APIRouter

from dance_museum.server.curation.routes import attachments, imports, markers, recordings, records, upkeep, vocabulary

router = APIRouter()
for part in (imports, vocabulary, recordings, markers, attachments, records, upkeep):
    router.include_router(part.router)
