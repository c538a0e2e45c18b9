"""The entry point: runs one command, and turns every failure into a message and an exit code."""

import errno
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

import typer

from health_assets.cli import app, registry
from health_assets.cli.output import say
from sources.errors import Exit, HaiError

_INTERRUPTED = 130
_COLLECT_AFTER_OBJECTS = 1_000_000
_ADVICE = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.EFBIG: "Raise the limit on a file's size, or set HAI_HOME to another disk.",
    errno.EIO: "The disk may be failing: run `hai backup` with a file on another.",
    errno.EROFS: "Make it writable, or set HAI_HOME to a folder that is.",
    errno.EACCES: "Check its owner and permissions.",
}


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"hai: {record.getMessage()}")


_WARNINGS = _Warnings(logging.WARNING)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Imports make objects that last. The collector would rescan them as they load, and at exit.
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    exit_code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(exit_code)


def run(arguments: Sequence[str]) -> int:
    logging.getLogger("health_assets").addHandler(_WARNINGS)
    try:
        commands = registry.load(arguments[0] if arguments else None)
        cli = typer.main.get_command(app.build(commands))
        exit_code = cli.main(list(arguments), prog_name="hai", standalone_mode=False)
        sys.stdout.flush()
        return int(exit_code or 0)
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.OK
    except Exception as error:
        return _report(error)


def _report(error: Exception) -> Exit:
    if os.environ.get("HAI_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, HaiError):
        say(f"hai: {error}")
        return error.exit
    # Typer's usage errors exit 2, which here means "try again".
    if isinstance(error, typer.TyperException):
        if isinstance(error, typer.BadParameter):
            error.message = error.message.removeprefix("Value error, ")
        error.show()  # type: ignore[attr-defined]
        return Exit.USER_INPUT
    if isinstance(error, OSError) and error.errno:
        advice = _ADVICE.get(error.errno, "Check the path.")
        say(f"hai: {error.strerror}: {error.filename or 'a write failed'}. {advice}")
        return Exit.USER_INPUT
    say(
        f"hai: internal error ({type(error).__name__}: {error}). Run `hai doctor`; "
        "for a bug report, run the command again with HAI_DEBUG=1."
    )
    return Exit.INTERNAL
