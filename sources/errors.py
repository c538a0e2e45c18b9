"""Errors that reach a user. Each message names the cause and the next step."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    USER_INPUT = 1
    TRANSIENT = 2
    NOT_FOUND = 3
    INTERNAL = 4


class HaiError(Exception):
    """`invariant` is the stable name of what was broken, for programs."""

    exit = Exit.INTERNAL

    def __init__(self, message: str, *, invariant: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.invariant = invariant

    def __str__(self) -> str:
        return f"{self.invariant}: {self.message}" if self.invariant else self.message


class InputError(HaiError):
    """The user can mend it."""

    exit = Exit.USER_INPUT


class TransientError(HaiError):
    """The same request may work later."""

    exit = Exit.TRANSIENT


class NotFoundError(HaiError):
    exit = Exit.NOT_FOUND
