"""Settings, read from DANCE_MUSEUM_* variables."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

T = TypeVar("T")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DANCE_MUSEUM_", env_ignore_empty=True)

    data_dir: Path = user_data_path("dance-museum")
    database_url: str | None = None
    broker_url: str | None = None
    storage_url: str | None = None
    public_url: str = Field("http://127.0.0.1:8000", pattern=r"^https?://[^/\s?#]+/?$")
    name: str = "Dance Museum"
    institution: str = "Dance Museum"
    contact: str = ""
    site_dir: Path = Path(__file__).parent / "site"
    log_format: Literal["text", "json"] = "text"
    worker_threads: int = Field(1, ge=1)
    model_preset: Literal["museum", "paper"] = "museum"
    model_seed: int = Field(0, ge=0, lt=2**31)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("public_url")
    @classmethod
    def _without_slash(cls, url: str) -> str:
        return url.rstrip("/")

    def local_file(self, name: str) -> Path:
        """A path in the data folder, which only the museum's own user may read."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_dir / name


_caches: list[Any] = []


def per_museum(build: Callable[[], T]) -> Callable[[], T]:
    """Keep what `build` returns until `reload` points this process at another museum."""
    cached = cache(build)
    _caches.append(cached)
    return cached


def reload() -> None:
    for cached in _caches:
        cached.cache_clear()


@per_museum
def settings() -> Settings:
    return Settings()
