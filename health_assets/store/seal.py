"""A checksum inside a Parquet file, which stays one that any tool reads.

Without it a flipped bit can change a reading unseen, or make the reader abort the process.
"""

import hashlib
import io

import polars as pl

_PREFIX = b"hai-sha256:"
_BLANK = b"0" * 64


def sealed(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, metadata={"checksum": (_PREFIX + _BLANK).decode()})
    before, _, after = _split(buffer.getvalue())
    return before + _digest(before, after) + after


def verified(content: bytes) -> bytes:
    """A file that another tool wrote has no checksum, and passes."""
    if _PREFIX in content:
        before, stored, after = _split(content)
        if stored != _digest(before, after):
            raise pl.exceptions.ComputeError("it does not match its checksum")
    return content


def _split(content: bytes) -> tuple[bytes, bytes, bytes]:
    start = content.rindex(_PREFIX) + len(_PREFIX)
    end = start + len(_BLANK)
    return content[:start], content[start:end], content[end:]


def _digest(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + after).hexdigest().encode()
