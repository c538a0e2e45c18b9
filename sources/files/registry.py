"""Every format that `hai import` reads. The first reader that detects a file gets it."""

from sources.files.reader import GroupReader, Member, Reader

READERS: tuple[Reader | GroupReader, ...] = (
    # Formats that a few bytes give away come before the tables.
)


def reader_of(member: Member) -> Reader | GroupReader | None:
    return next((reader for reader in READERS if reader.detect(member)), None)
