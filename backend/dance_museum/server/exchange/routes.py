from fastapi import APIRouter

from dance_museum.server.exchange import citations, downloads, feed, oai, oembed, research, sitemap

router = APIRouter()
for part in (downloads, research, feed, citations):
    router.include_router(part.router)

#: The protocols that have their own addresses, outside the REST API.
protocols = APIRouter()
for part in (oai, oembed, sitemap):
    protocols.include_router(part.router)
