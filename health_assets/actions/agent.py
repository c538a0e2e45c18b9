"""An agent may add caution, and never remove it.

Each write is tried out before it is made, whichever tool makes it, and refused if a plan would
come out less cautious than when the tool was called.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ledger.agent import AGENT, OVER_MCP
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from health_assets.store.vetting import VETTER, as_if_added
from sources.errors import Exit, HaiError
from sources.feeds import Feed
from sources.status import STATUSES

if TYPE_CHECKING:
    import polars as pl

    _Brought = tuple[Feed, pl.DataFrame]

# No rule reads these. A kind that is added later is tried out until it is listed here.
_INERT = {"plan", "note", "memory", "outcome", "review_event", "session_suggestion"}
# No baseline reaches further back, so older readings are left out of the trial to keep it quick.
_WINDOW_DAYS = 400


class LessCautionError(HaiError):
    """Not an `InputError`, which an import would put down to one file and pass over."""

    exit = Exit.USER_INPUT


@contextmanager
def as_agent(home: Home) -> Iterator[None]:
    """For one call of a tool."""
    over_mcp, vetter = OVER_MCP.set(True), VETTER.set(_Vetter(home))
    try:
        yield
    finally:
        VETTER.reset(vetter)
        OVER_MCP.reset(over_mcp)


@dataclass
class _Vetter:
    home: Home
    _before: "dict[date, dict[str, pl.DataFrame]]" = field(default_factory=dict)

    def entries(self, home: Home, entries: Sequence[Entry]) -> Sequence[Entry]:
        if home != self.home:  # `demo` writes a home of its own
            return entries
        if read := [entry for entry in entries if entry.kind not in _INERT]:
            self._refuse_less(read, None)
        return [replace(entry, actor=AGENT) for entry in entries]

    def records(self, home: Home, feed: Feed, records: "pl.DataFrame") -> None:
        self._refuse_less((), (feed, records))

    def _refuse_less(self, entries: Sequence[Entry], brought: "_Brought | None") -> None:
        from health_assets.actions.caution import first_loss

        today, days = clock.today(self.home), {entry.date for entry in entries}
        first = min({today, *days}) - timedelta(_WINDOW_DAYS)
        if first not in self._before:
            self._before[first] = _tables(self.home, first, (), None)
        kinds = {(entry.kind, entry.supersedes) for entry in entries}
        lost = first_loss(
            self._before[first],
            _tables(self.home, first, entries, brought),
            days,
            today,
            names_session=kinds == {("readiness", None)},
        )
        if lost:
            raise LessCautionError(
                f"This would {lost.loss} for {lost.day}, and an agent may only add caution. "
                "It was not stored.",
                invariant="users_alone",
            )


def _tables(
    home: Home, first: date, entries: Sequence[Entry], brought: "_Brought | None"
) -> "dict[str, pl.DataFrame]":
    """The plans through tomorrow, as they would be with these entries and that feed."""
    import polars as pl

    from health_assets.actions.caution import TABLES
    from health_assets.pipeline.loop import run_stages
    from health_assets.pipeline.model import Run
    from health_assets.pipeline.roots import ROOTS
    from health_assets.settings.load import load_settings
    from health_assets.store import raw
    from sources.merge.agents import admitted

    today = clock.today(home)
    run = Run(load_settings(home), today, today + timedelta(1))
    fields = run.settings.evidence_fields()
    with open_store(home) as store, as_if_added(store.db, entries):
        given = {name: root.read(store, run) for name, root in ROOTS.items()}
    if brought:
        (feed, records), held = brought, raw.read(home, fields)
        others = held.remove(source=feed.source, feed=feed.name)
        joined = pl.concat([others, records], how="diagonal_relaxed").select(held.columns)
        given["pull"] = admitted(joined.sort("date", maintain_order=True), fields)
    recent = (pl.col("date") >= first) | pl.col("kind").is_in([*STATUSES, "status", "exercise"])
    given |= {name: given[name].filter(recent) for name in ("pull", "intake")}
    return run_stages(home, run, *TABLES, given=given)
