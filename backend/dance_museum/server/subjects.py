"""The modules that declare tables and kinds of job. Every process loads them all, so none may import torch."""

from importlib import import_module

MODULES = [
    "accounts.tables",
    "catalogue.tables",
    "curation.attachments",
    "curation.cleaning",
    "curation.group_posters",
    "curation.reading",
    "curation.sides",
    "discovery.jobs",
    "discovery.duplicates",
    "filming.consent",
    "filming.cuts",
    "galleries.arranging",
    "galleries.films.cutting",
    "lab.jobs",
    "preservation.erased",
    "preservation.fixity",
    "preservation.rebuilding",
]


def load() -> None:
    for module in MODULES:
        import_module(f"dance_museum.server.{module}")
