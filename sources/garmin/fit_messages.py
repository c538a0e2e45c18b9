"""The few messages of a FIT file that are wanted.

An activity is nearly all track points, and decoding those takes most of a second a file. So the
file is first cut down by its framing alone, and fitdecode decodes what is left.
"""

import io
import struct
from collections.abc import Collection, Iterator
from contextlib import suppress

from sources.errors import InputError
from sources.mappings import Item

_FILE_ID = 0
_COMPRESSED, _DEFINITION, _HAS_DEVELOPER_FIELDS = 0x80, 0x40, 0x20
_DEVELOPER_MESSAGES = ("developer_data_id", "field_description")
_MAX_KEPT_BYTES = 1 << 20
_MAX_CHAINED = 50
_CRC_PERIOD_BITS = 32_767


def is_fit(head: bytes) -> bool:
    return head[8:12] == b".FIT" and head[0] in (12, 14)


def file_type(head: bytes) -> int | None:
    """Reads the file's type from its first message, if that states one."""
    with suppress(LookupError, StopIteration, ValueError):
        frames = _frames(head, len(head))
        (number, definition), (_, data) = next(frames), next(frames)
        offset = 1
        for n in range(definition[5] if number == _FILE_ID else 0):
            field, size = definition[6 + 3 * n : 8 + 3 * n]
            if field == 0:
                return data[offset]
            offset += size
    return None


def chained(content: bytes) -> Iterator[bytes]:
    """A FIT file can be several, end to end."""
    for _ in range(_MAX_CHAINED):
        end = content[0] + int.from_bytes(content[4:8], "little") + 2
        if not is_fit(content[end : end + 12]):
            break
        yield content[:end]
        content = content[end:]
    yield content


def holds(head: bytes, numbers: Collection[int]) -> bool:
    with suppress(LookupError):
        return any(number in numbers for number, _ in _frames(head, len(head) - 2))
    return False


def messages(content: bytes, names: Collection[str]) -> tuple[dict[str, list[Item]], str | None]:
    """The messages of each name, in the file's order, as far as any damage; and what that is."""
    from fitdecode import profile, utils

    # A watch that loses power never writes the length.
    end = content[0] + (int.from_bytes(content[4:8], "little") or len(content))
    damage = None
    if len(content) < end + 2:
        damage = "it is cut off"
    elif utils.compute_crc(_folded(content[: end + 2])) != 0:
        damage = "its checksum is wrong"
    wanted = {*names, *_DEVELOPER_MESSAGES}
    numbers = {number for number, kind in profile.MESSAGE_TYPES.items() if kind.name in wanted}
    kept = bytearray()
    try:
        for number, frame in _frames(content, min(end, len(content))):
            kept += frame if number in numbers else b""
    except LookupError:
        damage = damage or "a message is out of place"
    if len(kept) > _MAX_KEPT_BYTES:
        raise damaged(f"it has over {_MAX_KEPT_BYTES >> 20} MB of summaries")
    found: dict[str, list[Item]] = {name: [] for name in wanted}
    header = struct.pack("<B3sI4s", 12, content[1:4], len(kept), b".FIT")
    try:
        for name, message in _decoded(header + kept + b"\0\0"):
            found.setdefault(name, []).append(message)
    except Exception:  # on damage, fitdecode also raises whatever Python does
        damage = damage or "a message cannot be decoded"
    return found, damage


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
        if at + size > end:
            raise IndexError("the last message is not whole")
        yield number, content[at : at + size]
        at += size


def _decoded(content: bytes) -> Iterator[tuple[str, Item]]:
    import fitdecode

    with fitdecode.FitReader(
        io.BytesIO(content),
        processor=None,
        check_crc=fitdecode.CrcCheck.DISABLED,
        error_handling=fitdecode.ErrorHandling.IGNORE,
    ) as reader:
        for frame in reader:
            if isinstance(frame, fitdecode.FitDataMessage):
                yield frame.name, Item({field.name: field.value for field in frame.fields})


def damaged(cause: str) -> InputError:
    return InputError(f"The FIT file is damaged: {cause}. Download or copy it again.")
