"""The `dance-museum` command. Each subcommand is imported only when it runs, so that `inspect` starts at once."""

from importlib import import_module
from typing import Any

import click

from dance_museum.server.errors import Refusal

#: For each subcommand, its module under `commands`.
COMMANDS = {
    "serve": "serve",
    "worker": "worker",
    "import": "importing",
    "inspect": "inspect",
    "account": "account",
    **dict.fromkeys(("check", "export", "restore", "rebuild", "migrate"), "preservation"),
}


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        found = vars(import_module(f"dance_museum.server.commands.{COMMANDS[name]}")).values()
        return next(command for command in found if isinstance(command, click.Command) and command.name == name)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Exception as error:
            if (message := _explanation(error)) is None:
                raise
            raise click.ClickException(message) from None


def _explanation(error: Exception) -> str | None:
    """A refusal, a database that is away, a full disk or a file that may not be opened needs no traceback."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if type(error).__module__.startswith("botocore"):
        return f"The store cannot be used: {error}"
    if isinstance(error, click.ClickException | click.exceptions.Exit):
        return None

    from sqlalchemy.exc import DBAPIError

    return f"The database cannot be used: {error.orig}" if isinstance(error, DBAPIError) else None


@click.group(cls=_Commands)
@click.version_option(package_name="dance-museum")
def main() -> None:
    """A web museum of dance. Settings are DANCE_MUSEUM_* environment variables."""
