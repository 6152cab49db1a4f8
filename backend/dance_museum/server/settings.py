"""Settings, read from DANCE_MUSEUM_* variables."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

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
    pose_models: Path | None = None
    model_preset: Literal["museum", "paper"] = "museum"
    model_seed: int = Field(0, ge=0, lt=2**31)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _database(cls, address: str | None) -> str | None:
        if address is None:
            return None
        with suppress(ArgumentError, ValueError):
            url = make_url(address)
            # Hosting services, and PostgreSQL's own programs, write it both ways.
            if url.get_backend_name() in ("postgresql", "postgres"):
                return url.set(drivername="postgresql+psycopg").render_as_string(hide_password=False)
            if url.drivername == "sqlite" and url.database not in (None, "", ":memory:") and not url.host:
                return address
        raise ValueError("It should look like postgresql://user:password@host/database")

    @field_validator("broker_url")
    @classmethod
    def _broker(cls, address: str | None) -> str | None:
        if address is None:
            return None
        with suppress(ValueError):
            url = urlsplit(address)
            on_a_host = url.scheme in ("redis", "rediss") and url.port != 0 and re.fullmatch(r"/?\d*", url.path)
            if on_a_host or url.scheme == "redis+socket":
                return address
        raise ValueError("It should look like redis://host:6379/0, or begin with rediss:// for TLS")

    @field_validator("storage_url")
    @classmethod
    def _store(cls, address: str | None) -> str | None:
        if address and re.match(r"[\w+.-]+://", address) and not re.match(r"s3://[^/]|file:///", address):
            raise ValueError("It should be a folder, or look like s3://bucket/prefix")
        return address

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
