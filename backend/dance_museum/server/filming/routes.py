from fastapi import APIRouter

from dance_museum.server.filming import searching, showing

router = APIRouter()
for each in (showing.router, showing.curators, searching.router):
    router.include_router(each)
