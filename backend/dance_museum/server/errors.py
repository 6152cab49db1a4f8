"""Refusals whose message is written for the user. `status` is how HTTP says the same."""

import errno


class Refusal(Exception):
    """`members` are further facts for programs, which an HTTP problem document carries."""

    status = 422

    def __init__(self, *message: object, **members: str) -> None:
        super().__init__(*message)
        self.members = members


class SignInNeeded(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class Gone(Refusal):
    status = 410


class TooLarge(Refusal):
    status = 413


class MissingFile(Refusal, FileNotFoundError):
    status = 503


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
