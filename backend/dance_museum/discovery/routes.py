from fastapi import APIRouter

from dance_museum.discovery import similar

router = APIRouter()
router.include_router(similar.router)
