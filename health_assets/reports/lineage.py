"""A column's trail back to the evidence, for people and for programs."""

import re
import textwrap
from dataclasses import asdict, dataclass, replace

from health_assets.pipeline import lineage
from health_assets.pipeline.schema import of
from health_assets.settings.model import Settings


@dataclass(frozen=True)
class Trail:
    column: str
    upstream: dict[str, str]
    catalogue: lineage.Catalogue

    def data(self) -> dict[str, object]:
        own, *others = (
            {"column": key, **asdict(self.catalogue[key])} for key in (self.column, *self.upstream)
        )
        return own | {"upstream": others}

    def text(self, width: int | None) -> str:
        own = self.catalogue[self.column]
        inputs = lineage.by_table(lineage.inputs_of(self.column, self.catalogue))
        ways = [self._through(table, names) for table, names in inputs.items()]
        sections = {
            "It is made from": [f"{table}: {', '.join(names)}" for table, names in inputs.items()],
            "The readings behind it, each through the first of those tables that it reaches": [
                " → ".join(self._way(key, next(way for way in ways if key in way)))
                for key in self.catalogue
                if any(key in way for way in ways) and re.match(r"clean\.(?!_|date$)", key)
            ],
        }
        wrap = textwrap.TextWrapper(width or 1000, "  ", "      ", break_long_words=False).fill
        blocks = ["\n".join((head, *map(wrap, lines))) for head, lines in sections.items() if lines]
        closing = "--json describes every column on the way."
        said = [*blocks, closing] if self.upstream else ["It is made from no other column."]
        return "\n\n".join((f"{self.column} ({own.dtype}): {own.description}", *said))

    def _through(self, table: str, names: list[str]) -> dict[str, str]:
        only = replace(self.catalogue[self.column], reads=of(table, names))
        return lineage.upstream(self.column, {**self.catalogue, self.column: only})

    def _way(self, key: str, upstream: dict[str, str]) -> list[str]:
        """A step for each table: the column by which the trail leaves it."""
        steps = {}
        while key != self.column:
            steps[key.partition(".")[0]] = key
            key = upstream[key]
        return list((steps | {key.partition(".")[0]: key}).values())


def trail(name: str, settings: Settings) -> Trail:
    catalogue = lineage.catalogue(settings)
    column = lineage.resolve(name, catalogue)
    return Trail(column, lineage.upstream(column, catalogue), catalogue)
