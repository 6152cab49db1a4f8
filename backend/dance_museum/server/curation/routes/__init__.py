from fastapi import APIRouter

from dance_museum.server.curation.routes import attachments, imports, recordings, records, upkeep, vocabulary

router = APIRouter()
for part in (imports, vocabulary, recordings, attachments, records, upkeep):
    router.include_router(part.router)
