"""Many sources' records, merged into one row of evidence a day."""

from sources.merge.evidence import clean

__all__ = ["clean"]
