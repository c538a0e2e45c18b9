"""The few messages of a FIT file that are wanted.

An activity is nearly all track points, and decoding those takes most of a second a file. So the
file is first cut down by its framing alone, and fitdecode decodes what is left.
"""

import io
import struct
from collections.abc import Collection, Iterator
from typing import Any

from sources.errors import InputError

Message = dict[str, Any]

_FILE_ID = 0
_ACTIVITY_FILE = 4
_COMPRESSED, _DEFINITION, _HAS_DEVELOPER_FIELDS = 0x80, 0x40, 0x20
_DEVELOPER_MESSAGES = ("developer_data_id", "field_description")
_MAX_KEPT_BYTES = 1 << 20
_CRC_PERIOD_BITS = 32_767


def is_fit(head: bytes) -> bool:
    return head[8:12] == b".FIT" and head[0] in (12, 14)


def may_be_activity(head: bytes) -> bool:
    """False only if the file's first message says that it is something else."""
    try:
        frames = _frames(head, len(head))
        (number, definition), (_, data) = next(frames), next(frames)
        offset = 1
        for n in range(definition[5] if number == _FILE_ID else 0):
            field, size = definition[6 + 3 * n : 8 + 3 * n]
            if field == 0:
                return data[offset] == _ACTIVITY_FILE
            offset += size
    except (LookupError, StopIteration, ValueError):
        pass
    return True


def messages(content: bytes, names: Collection[str]) -> dict[str, list[Message]]:
    """The messages of each name, in the file's order."""
    from fitdecode import profile, utils

    end = content[0] + int.from_bytes(content[4:8], "little")
    if len(content) < end + 2:
        raise _damaged("it is cut off")
    if utils.compute_crc(_folded(content[: end + 2])) != 0:
        raise _damaged("its checksum is wrong")
    wanted = {*names, *_DEVELOPER_MESSAGES}
    numbers = {number for number, kind in profile.MESSAGE_TYPES.items() if kind.name in wanted}
    try:
        kept = b"".join(frame for number, frame in _frames(content, end) if number in numbers)
    except LookupError:
        raise _damaged("a message is out of place") from None
    if len(kept) > _MAX_KEPT_BYTES:
        raise _damaged(f"it has over {_MAX_KEPT_BYTES >> 20} MB of summaries")
    found: dict[str, list[Message]] = {name: [] for name in wanted}
    header = struct.pack("<B3sI4s", 12, content[1:4], len(kept), b".FIT")
    for name, message in _decoded(header + kept + b"\0\0"):
        found.setdefault(name, []).append(message)
    return found


def _folded(content: bytes) -> bytes:
    """At most 4 KB, whose CRC is 0 just when the content's is: fitdecode takes 0.1 s a megabyte.

    To this CRC, bits that lie a whole period apart are alike, so they can be XORed together.
    """
    bits = int.from_bytes(content, "little")
    while bits.bit_length() > _CRC_PERIOD_BITS:
        cut = max(1, bits.bit_length() // _CRC_PERIOD_BITS // 2) * _CRC_PERIOD_BITS
        bits = (bits >> cut) ^ (bits & ((1 << cut) - 1))
    return bits.to_bytes(bits.bit_length() // 8 + 1, "little")


def _frames(content: bytes, end: int) -> Iterator[tuple[int, bytes]]:
    """Each definition and data message, with its global message number."""
    defined: dict[int, tuple[int, int]] = {}
    at = content[0]
    while at < end:
        header = content[at]
        if header & _COMPRESSED:
            number, size = defined[header >> 5 & 3]
        elif header & _DEFINITION:
            number = int.from_bytes(
                content[at + 3 : at + 5], "big" if content[at + 2] else "little"
            )
            size = 6 + 3 * content[at + 5]
            data_size = 1 + sum(content[at + 7 : at + size : 3])
            if header & _HAS_DEVELOPER_FIELDS:
                more = 1 + 3 * content[at + size]
                data_size += sum(content[at + size + 2 : at + size + more : 3])
                size += more
            defined[header & 15] = number, data_size
        else:
            number, size = defined[header & 15]
        yield number, content[at : at + size]
        at += size


def _decoded(content: bytes) -> list[tuple[str, Message]]:
    import fitdecode

    try:
        with fitdecode.FitReader(
            io.BytesIO(content),
            processor=None,
            check_crc=fitdecode.CrcCheck.DISABLED,
            error_handling=fitdecode.ErrorHandling.IGNORE,
        ) as reader:
            return [
                (frame.name, {field.name: field.value for field in frame.fields})
                for frame in reader
                if isinstance(frame, fitdecode.FitDataMessage)
            ]
    except Exception as error:  # on damage, fitdecode also raises whatever Python does
        raise _damaged("a message cannot be decoded") from error


def _damaged(cause: str) -> InputError:
    return InputError(f"The FIT file is damaged: {cause}. Download or copy it again.")
