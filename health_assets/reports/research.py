"""The published evidence behind the rules, from the bundled bibliography."""

import re
import tomllib
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, Literal

from health_assets.base.bundled import DATA
from sources.errors import NotFoundError

_FILE = "bibliography.toml"
_SEEN = {
    "abstract": "abstract seen",
    "opening text": "opening text seen",
    "record": "only its bibliographic record seen",
}


@dataclass(frozen=True)
class Reference:
    key: str
    authors: str
    year: int
    title: str
    venue: str
    seen: Literal["abstract", "opening text", "record"]
    doi: str | None = None
    pmid: str | None = None

    @property
    def url(self) -> str | None:
        if self.doi:
            return f"https://doi.org/{self.doi}"
        return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/" if self.pmid else None

    def __str__(self) -> str:
        title = self.title if self.title.endswith("?") else f"{self.title}."
        parts = (f"{self.authors} {self.year}.", title, f"{self.venue}.", self.url)
        return f"{' '.join(filter(None, parts))} ({_SEEN[self.seen]})"


@dataclass(frozen=True)
class Topic:
    """`second_hand` figures are attributed to the references, but were not seen in them."""

    name: str
    title: str
    aliases: list[str]
    finding: str
    strength: str
    limits: str
    references: list[Reference]
    second_hand: list[str] = field(default_factory=list)
    see_also: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        return [
            self.finding,
            f"Strength: {self.strength}.",
            f"Limits: {self.limits}",
            *(f"Second-hand, not checked in the source: {text}" for text in self.second_hand),
        ]

    def as_source(self) -> dict[str, object]:
        """The first five keys are those that health-agent-infra gives a source."""
        return {
            "source_id": self.name,
            "title": self.title,
            "source_class": "published_research" if self.references else "product_default",
            "origin_path": f"data/{_FILE}",
            "excerpt": " ".join(self.summary()),
            "finding": self.finding,
            "strength": self.strength,
            "limits": self.limits,
            "second_hand": self.second_hand,
            "references": [asdict(cited) for cited in self.references],
        }


def topics() -> list[Topic]:
    return [
        Topic(name, **table | {"references": [reference(key) for key in table["references"]]})
        for name, table in _bibliography()["topics"].items()
    ]


def search(topic: str) -> list[Topic]:
    """The topics of that name or alias; failing that, those whose names hold all its words."""
    asked = _words(topic)
    known = {found.name: found for found in topics()}
    names = {t.name: [_words(n) for n in (t.name, t.title, *t.aliases)] for t in known.values()}
    hits = [name for name, its in names.items() if asked in its] or [
        name for name, its in names.items() if asked and any(asked <= words for words in its)
    ]
    nearby = [other for name in hits for other in known[name].see_also]
    return [known[name] for name in dict.fromkeys(hits + nearby)]


def reference(key: str) -> Reference:
    """A key is the first author and the year, as plews_2013."""
    table = _bibliography()["references"].get(key)
    if table is None:
        raise NotFoundError(f"The bibliography has no {key!r}. See `hai research topics`.")
    return Reference(key, **table)


def product_defaults() -> list[str]:
    """Thresholds that look like findings, and that none of the cited works gives."""
    return list(_bibliography()["product_defaults"])


@cache
def _bibliography() -> dict[str, Any]:
    return tomllib.loads((DATA / _FILE).read_text(encoding="utf-8"))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
