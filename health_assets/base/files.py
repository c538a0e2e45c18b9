"""Writing a file so that a crash leaves the old one or the new one, and reading people's files."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from sources.errors import InputError
from sources.files.text import decode

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """What is written takes the place of `path` when the block ends well."""
    path = path.resolve()  # a symlink keeps pointing at its target
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=private) as file:
            yield file
            file.flush()
            sync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, draft, str(draft)):  # whose name tells the user nothing
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache, which a power cut empties."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # network volumes do not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def sync_folder(folder: Path) -> None:
    """Make a new name durable. Windows cannot open a folder, and does not need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def read_text(path: Path) -> str:
    """A JSON or TOML document as editors and shells save it. The path `-` is standard input."""
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1)
        else:
            with path.open("rb") as file:
                content = file.read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(content) > MAX_DOCUMENT_BYTES:
        raise InputError(f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MB. Is it the right file?")
    # Nearly always plain ASCII, and loading the detector would slow every command.
    return content.decode() if content.isascii() and b"\0" not in content else decode(content)


def read_json(path: Path) -> Any:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON number")

    try:
        return json.loads(read_text(path), parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(
            f"{path} is not valid JSON: {cause}. Mend it and try again.", invariant="valid_json"
        ) from None
