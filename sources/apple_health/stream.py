"""Feeds an export to the XML parser, without the faults that iOS writes into it."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO
from xml.parsers import expat

from sources.errors import InputError

ROOT = b"<HealthData"
CHUNK_BYTES = 1 << 20
MAX_TAG_BYTES = 4 << 20
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# XML allows no control character but these three, yet apps write others into their metadata.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*1?[0-9a-fA-F]|0*(?:[12]?[0-9]|3[01]));")
_SECOND_START = re.compile(rb'(<WorkoutStatistics [^<>]{0,200}?startDate="[^"<]*"\s+)startDate=')
_AGAIN = "Export it again from the Health app."


def is_export(head: bytes) -> bool:
    if head.startswith(_UTF16_MARKS):
        head = head.decode("utf-16", "replace").encode()
    is_xml = head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")
    return is_xml and (ROOT in head or b"<!DOCTYPE HealthData" in head)


def parse(
    file: IO[bytes],
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None],
    progress: Callable[[int], None],
) -> None:
    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    chunks = _utf8_chunks(file, progress)
    prolog, root, pending = next(chunks, b"").partition(ROOT)
    # The DTD is skipped: iOS 16 writes a broken one, and without one no entity can be defined.
    if b"<!ENTITY" in prolog:
        raise InputError(f"It declares XML entities, which no Apple Health export does. {_AGAIN}")
    pending, fed = root + pending, 0
    try:
        for chunk in chunks:
            whole, mark, rest = (pending + chunk).rpartition(b"<")
            pending, whole = mark + rest, _mended(whole)
            parser.Parse(whole)
            fed += len(whole)
            if len(pending) + fed - parser.CurrentByteIndex > MAX_TAG_BYTES:
                raise InputError(f"One XML tag is over {MAX_TAG_BYTES >> 20} MB long. {_AGAIN}")
        parser.Parse(_mended(pending), True)
    except expat.ExpatError as error:
        line = error.lineno + prolog.count(b"\n")
        raise InputError(
            f"The XML is cut off or damaged at line {line} ({expat.ErrorString(error.code)}). "
            f"{_AGAIN}"
        ) from None


def _utf8_chunks(file: IO[bytes], progress: Callable[[int], None]) -> Iterator[bytes]:
    decoder = None
    for chunk in iter(partial(file.read, CHUNK_BYTES), b""):
        if decoder is None:
            encoding = "utf-16" if chunk.startswith(_UTF16_MARKS) else "utf-8"
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        progress(len(chunk))
        yield decoder.decode(chunk).encode()


def _mended(tags: bytes) -> bytes:
    tags = _CONTROL_REFERENCE.sub(b"", tags.translate(None, _CONTROLS))
    return _SECOND_START.sub(rb"\1endDate=", tags)
