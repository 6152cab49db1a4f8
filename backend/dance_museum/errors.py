"""Refusals whose message is written for the user. `status` is how HTTP says the same."""


class Refusal(Exception):
    status = 422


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
