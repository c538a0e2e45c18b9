"""Running a declared command, the same way for the CLI and for MCP."""

import errno
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from health_assets.base.home import Home
from health_assets.commands.registry import Command, Reply
from health_assets.store import activity, journal
from sources.errors import Exit, HaiError, InputError

log = logging.getLogger(__name__)
_ADVICE = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.EFBIG: "Raise the limit on a file's size, or set HAI_HOME to another disk.",
    errno.EIO: "The disk may be failing: run `hai backup` with a file on another.",
    errno.EROFS: "Make it writable, or set HAI_HOME to a folder that is.",
    errno.EACCES: "Check its owner and permissions.",
}


def call(declared: Command, arguments: Mapping[str, object]) -> Reply:
    """`arguments` are by the function's own names. One that is left out takes its default."""
    home = arguments.get("home")
    if not isinstance(home, Home):
        return declared.function(**arguments)
    if declared.name != "doctor" and home.restoring_dir.exists():
        from health_assets.store.database import finish_restore

        finish_restore(home)
    exit_code = Exit.INTERNAL
    try:
        reply = _answered(declared, arguments)
        exit_code = reply.exit
        if declared.mutation == "writes-config":
            from health_assets.actions.schedule.timer import follow_settings

            follow_settings(home)
    except HaiError as error:
        exit_code = error.exit
        raise
    except OSError:
        exit_code = Exit.USER_INPUT
        raise
    finally:
        # Refused input leaves no trace at all.
        if declared.mutation != "read-only" and exit_code != Exit.USER_INPUT:
            activity.record(home, "commands", command=declared.name, exit=exit_code)
    return reply


def _answered(declared: Command, arguments: Mapping[str, object]) -> Reply:
    """Once its entry is in the journal a command has succeeded. A failure would invite a repeat."""
    with journal.watched() as appended:
        try:
            return declared.function(**arguments)
        except (HaiError, OSError) as error:
            if not appended:
                raise
            said = _saved_but(error)
    log.warning("%s", said)
    return Reply({"saved": True, "submission_id": appended[0].id, "warning": said}, "Saved.")


@contextmanager
def afterwards() -> Iterator[None]:
    """For steps that follow a change which is stored already, such as a refresh of the tables."""
    try:
        yield
    except (HaiError, OSError) as error:
        log.warning("%s", _saved_but(error))


def _saved_but(error: Exception) -> str:
    return f"That is saved, but what follows it could not be done. {explained(error).message}"


def explained(error: Exception) -> HaiError:
    """Any failure as a message and an exit code."""
    if isinstance(error, HaiError):
        return error
    if isinstance(error, OSError) and error.errno:
        advice = _ADVICE.get(error.errno, "Check the path.")
        return InputError(f"{error.strerror}: {error.filename or 'a write failed'}. {advice}")
    return HaiError(
        f"internal error ({type(error).__name__}: {error}). Run `hai doctor`; "
        "for a bug report, run the command again with HAI_DEBUG=1."
    )
